/** A bank in memory, one thing at a time and in exact fractions. It shares no code with the engine. */

import { RULES, type Account, type Ledger } from './accounts.js';
import { Fraction, pence } from './fraction.js';
import { Rates } from './rates.js';
import { DAY_MS, type Act, type Book, type Opening, type Payment } from './terms.js';

/** The order within an instant. Commands come after all of these. */
const TURN = { day: 0, publication: 1, continuation: 2, payment: 3 };

interface Due {
  readonly at: number;
  readonly turn: number;
  readonly account: string;
  readonly step: () => void;
}

export class Model implements Ledger {
  now: number;
  readonly rates: Rates;
  readonly liveUntil: number;
  readonly accounts = new Map<string, Account>();
  readonly #book: Book;
  /** In order. */
  readonly #agenda: Due[] = [];

  constructor(book: Book, liveUntil: number) {
    this.liveUntil = liveUntil;
    this.#book = book;
    this.now = Date.parse(book.start);
    this.rates = new Rates(book);
    for (const [date, rate] of Object.entries(book.market.base)) {
      const at = Date.parse(`${date}T12:00Z`);
      if (at < this.now) this.rates.publish(at, rate);
      else this.#schedule(at, TURN.publication, () => this.apply({ kind: 'publish', rate }));
    }
    for (const opening of book.accounts) this.#open(opening);
    for (const row of book.payments) this.#schedule(Date.parse(row.at), TURN.payment, () => this.#pay(row));
    this.#awaitMidnight();
  }

  find(name: string | undefined): Account | undefined {
    return name === undefined ? undefined : this.accounts.get(name);
  }

  later(at: number, account: string, step: () => void): void {
    this.#schedule(at, TURN.continuation, step, account);
  }

  /** Does all that is due by then. */
  runTo(until: number): void {
    for (let due = this.#agenda[0]; due && due.at <= until; due = this.#agenda[0]) {
      this.#agenda.shift();
      this.now = due.at;
      due.step();
    }
    this.now = until;
  }

  /** False, with nothing done, where the bank should have refused. */
  apply(act: Act): boolean {
    if (act.kind === 'pay') return this.#pay(act);
    if (act.kind === 'open') return this.#open(act);
    if (act.kind === 'publish' || act.kind === 'set_rate') {
      if (act.kind === 'publish') this.rates.publish(this.now, act.rate);
      else this.rates.set(act.product, act.rate);
      for (const account of this.accounts.values()) account.ratesChanged();
      return true;
    }
    const account = this.find(act.account);
    if (!account?.isOpen) return false;
    if (act.kind === 'close') account.close(this.find(act.to));
    else if (this.now < account.promotion.ends) return false;
    else account.promotion = { bonus: Fraction.of(act.bonus), ends: this.#midnightIn(act.days) };
    return true;
  }

  #open(opening: Opening): boolean {
    const terms = this.#book.products[opening.product];
    if (!terms || this.accounts.has(opening.account)) return false;
    const account = new RULES[terms.rules](this, opening, terms);
    this.accounts.set(opening.account, account);
    account.begin();
    return true;
  }

  #pay({ from, to, amount: pounds }: Payment): boolean {
    const [payer, payee, amount] = [this.find(from), this.find(to), pence(pounds)];
    if (from === to || (from && !payer?.canPay(amount)) || (to && !payee?.isOpen)) return false;
    if (payer) payer.pay(amount, payee);
    else payee?.receive(amount);
    return true;
  }

  #midnightIn(days: number): number {
    return (Math.floor(this.now / DAY_MS) + days) * DAY_MS;
  }

  #awaitMidnight(): void {
    this.#schedule(this.#midnightIn(1), TURN.day, () => {
      for (const account of this.accounts.values()) if (account.isOpen) account.endDay();
      this.#awaitMidnight();
    });
  }

  #schedule(at: number, turn: number, step: () => void, account = ''): void {
    const before = this.#agenda.findLastIndex(
      (due) => (due.at - at || due.turn - turn || (due.account > account ? 1 : 0)) <= 0,
    );
    this.#agenda.splice(before + 1, 0, { at, turn, account, step });
  }
}
