/** A bank in memory, one thing at a time and in exact fractions. It shares no code with the engine. */

import { Account, type Ledger } from './account.js';
import { Calendar, dateOf, DAY_MS } from './calendar.js';
import { Notice, TermDeposit } from './deposits.js';
import { Fraction, pence } from './fraction.js';
import { Loan } from './loan.js';
import { Orders } from './orders.js';
import { Payments } from './payments.js';
import { Rates } from './rates.js';
import type { Act, Book, Opening } from './terms.js';

const RULES = { savings: Account, current: Account, notice: Notice, term_deposit: TermDeposit, loan: Loan };

/** The order within an instant. Clients' commands come after all of these. */
const TURN = { day: 0, publication: 1, expiry: 2, continuation: 3, order: 4, payment: 5, command: 6 };

/** The types of change that it foresees. */
export const CHANGES_TOLD = /^(account\.closed|payment\.|hold\.|deposit\.matured|standing_order\.)/;

interface Due {
  readonly at: number;
  readonly turn: number;
  /** The order within a turn. A continuation's is its account. */
  readonly rank: string;
  readonly step: () => void;
}

export class Model implements Ledger {
  now: number;
  today: number;
  readonly calendar: Calendar;
  readonly rates: Rates;
  readonly liveUntil: number;
  readonly accounts = new Map<string, Account>();
  /** Each is a date and a type. */
  readonly changes: string[] = [];
  readonly #book: Book;
  readonly #payments = new Payments(this, (at, step) => this.#schedule(at, TURN.expiry, step));
  readonly #orders = new Orders(this, this.#payments, (at, rank, step) =>
    this.#schedule(at, TURN.order, step, rank),
  );
  /** In order. */
  readonly #agenda: Due[] = [];

  constructor(book: Book, liveUntil: number) {
    this.liveUntil = liveUntil;
    this.#book = book;
    this.calendar = new Calendar(book.time_zone);
    this.today = Date.parse(book.start);
    this.now = this.calendar.instantOf(this.today);
    this.rates = new Rates(book, this.calendar);
    for (const [date, rate] of Object.entries(book.market.base)) {
      const at = this.calendar.instantOf(Date.parse(`${date}T12:00Z`));
      if (at < this.now) this.rates.publish(at, rate);
      else this.#schedule(at, TURN.publication, () => this.apply({ kind: 'publish', rate }));
    }
    for (const opening of book.accounts) this.#open(opening);
    for (const row of book.payments)
      this.#schedule(Date.parse(row.at), TURN.payment, () => this.#payments.pay('', { legs: [row] }));
    for (const { at, account, amount } of book.commands)
      this.#schedule(Date.parse(at), TURN.command, () =>
        this.apply({ kind: 'hold', hold: '', account, amount }),
      );
    this.#awaitMidnight();
  }

  find(name: string | undefined): Account | undefined {
    return name === undefined ? undefined : this.accounts.get(name);
  }

  later(at: number, account: string, step: () => void): void {
    this.#schedule(at, TURN.continuation, step, account);
  }

  tell(type: string): void {
    this.changes.push(`${dateOf(this.today)} ${type}`);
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

  /** False where the bank should have refused. */
  apply(act: Act): boolean {
    if ('hold' in act) return this.#payments.hold(act);
    if ('order' in act) return this.#orders.apply(act);
    if (act.kind === 'pay') return this.#payments.pay(act.payment, act);
    if (act.kind === 'reverse') return this.#payments.reverse(act.payment, act.amount);
    if (act.kind === 'open') return this.#open(act);
    if (act.kind === 'lend') return this.#lend(act);
    if (act.kind === 'publish' || act.kind === 'set_rate') {
      if (act.kind === 'publish') this.rates.publish(this.now, act.rate);
      else this.rates.set(act.product, act.rate);
      for (const account of this.accounts.values()) account.ratesChanged();
      return true;
    }
    const account = this.find(act.account);
    if (!account?.isOpen) return false;
    if (act.kind === 'action') return account.act(act.action);
    if (act.kind === 'adjust') {
      account.receive(pence(act.amount), act.value_date ? Date.parse(act.value_date) : undefined);
      account.correct();
    } else if (act.kind === 'close') account.close(this.find(act.to));
    else if (this.now < account.promotion.ends) return false;
    else
      account.promotion = {
        bonus: Fraction.of(act.bonus),
        ends: this.calendar.midnightAfter(this.now, act.days),
      };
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

  #lend({ approvedAt, days, ...loan }: Act & { kind: 'lend' }): true {
    if (approvedAt === undefined) return true;
    this.later(this.calendar.daysAfter(approvedAt, days), loan.account, () => {
      this.#open({ ...loan, opened: dateOf(this.today) });
      this.find(loan.linked_account)?.receive(pence(loan.balance ?? '0'));
    });
    return true;
  }

  #awaitMidnight(): void {
    this.#schedule(this.calendar.midnightAfter(this.now), TURN.day, () => {
      this.today += DAY_MS;
      for (const account of this.accounts.values()) if (account.isOpen) account.endDay();
      this.#awaitMidnight();
    });
  }

  #schedule(at: number, turn: number, step: () => void, rank = ''): void {
    const before = this.#agenda.findLastIndex(
      (due) => (due.at - at || due.turn - turn || (due.rank > rank ? 1 : 0)) <= 0,
    );
    this.#agenda.splice(before + 1, 0, { at, turn, rank, step });
  }
}
