/** A savings or a current account, from its description in docs/products.md. Amounts are pence. */

import { dateOf, DAY_MS, monthsAfter, type Calendar } from './calendar.js';
import { beyond, Fraction, least, pence } from './fraction.js';
import type { Rates } from './rates.js';
import type { Action, Opening, Product } from './terms.js';

/** What an account needs of its bank. */
export interface Ledger {
  readonly now: number;
  readonly today: number;
  readonly calendar: Calendar;
  readonly rates: Rates;
  /** The last instant at which the bank is live, and so awaits the instalments of loans with no linked account. */
  readonly liveUntil: number;
  /** Undefined is outside the bank. */
  find(name: string | undefined): Account | undefined;
  later(at: number, account: string, step: () => void): void;
  /** Notes a change that the feed should give. */
  tell(type: string): void;
}

/** A day that has ended, with what it takes to run it again. */
interface PastDay {
  readonly day: number;
  readonly rate: Fraction;
  readonly bonus: Fraction;
}

/** The other products say how they differ. */
export class Account {
  balance = 0n;
  held = 0n;
  isOpen = true;
  promotion = { bonus: Fraction.ZERO, ends: 0 };
  readonly postings: { readonly day: number; readonly amount: bigint }[] = [];
  protected credit = Fraction.ZERO;
  protected debit = Fraction.ZERO;
  readonly #past: PastDay[] = [];
  /** All but interest, by value date. */
  readonly #moved = new Map<number, bigint>();
  #allowanceUsed = 0n;

  constructor(
    protected readonly ledger: Ledger,
    readonly opening: Opening,
    protected readonly terms: Product,
  ) {}

  get accrued(): Fraction {
    return this.credit.plus(this.debit);
  }

  begin(): void {
    this.post(pence(this.opening.balance ?? '0'));
    this.#allowanceUsed = pence(this.opening.allowance_used ?? '0');
  }

  post(amount: bigint, valueDay = this.ledger.today): void {
    this.#moved.set(valueDay, (this.#moved.get(valueDay) ?? 0n) + amount);
    this.#book(amount);
  }

  canPay(amount: bigint): boolean {
    return this.isOpen && amount <= this.balance - this.held + pence(this.terms.overdraft_limit ?? '0');
  }

  canReceive(amount: bigint): boolean {
    const { allowance } = this.terms;
    return this.isOpen && (!allowance || this.#allowanceUsed + amount <= pence(allowance));
  }

  /** False if the money is to move later. */
  pay(amount: bigint, payee: Account | undefined, valueDay?: number): boolean {
    this.post(-amount, valueDay);
    payee?.receive(amount, valueDay);
    return true;
  }

  receive(amount: bigint, valueDay?: number): void {
    this.post(amount, valueDay);
    this.#allowanceUsed += amount;
  }

  /** Becomes what a twin is that had each payment on its value date. */
  correct(): void {
    const twin = new Account(this.ledger, this.opening, this.terms);
    for (const past of this.#past) {
      twin.balance += this.#moved.get(past.day) ?? 0n;
      twin.#earn(past);
    }
    this.#book(twin.balance + (this.#moved.get(this.ledger.today) ?? 0n) - this.balance);
    [this.credit, this.debit] = [twin.credit, twin.debit];
  }

  chargeUnpaid(): void {
    this.post(-least(pence(this.terms.unpaid_fee ?? '0'), beyond(this.balance, this.held)));
  }

  /** At midnight, for the day that has ended. */
  endDay(): void {
    const { now, today } = this.ledger;
    const { bonus, ends } = this.promotion;
    const ended = {
      day: today - DAY_MS,
      rate: this.rate(now - 1),
      bonus: now <= ends ? bonus : Fraction.ZERO,
    };
    this.#past.push(ended);
    this.#earn(ended);
    if (dateOf(today).slice(5) === this.terms.tax_year_starts) this.#allowanceUsed = 0n;
  }

  ratesChanged(): void {}

  /** False where the bank should have refused. */
  act(_action: Action): boolean {
    return false;
  }

  close(payee: Account | undefined): void {
    this.applyInterest();
    this.pay(this.balance, payee);
    this.credit = this.debit = Fraction.ZERO;
    this.isOpen = false;
    this.ledger.tell('account.closed');
  }

  protected rate(at: number): Fraction {
    return this.ledger.rates.of(this.opening.product, at);
  }

  /** What the balance would earn in a year, in hundredths of a penny. */
  protected yearly(rate: Fraction, bonus: Fraction): Fraction {
    const { balance, terms } = this;
    if (balance < 0n) return Fraction.of(terms.overdraft_rate ?? '0').times(balance);
    let [earned, below] = [rate.plus(bonus).times(balance), rate];
    for (const tier of (terms.tiers ?? []).filter(({ from }) => pence(from) <= balance)) {
      const reached = terms.tiering === 'banded' ? beyond(balance, pence(tier.from)) : balance;
      earned = earned.plus(Fraction.of(tier.rate).plus(below.times(-1n)).times(reached));
      below = Fraction.of(tier.rate);
    }
    return earned;
  }

  protected forDays(yearly: Fraction, days: number): Fraction {
    return yearly.times(BigInt(days), this.terms.day_count ? 36_000n : 36_500n);
  }

  protected applyInterest(): void {
    const [earned, charged] = [this.credit.towardZero(), this.debit.towardZero()];
    this.credit = this.credit.plus(new Fraction(-earned));
    this.debit = this.debit.plus(new Fraction(-charged));
    this.#book(earned);
    this.#book(charged);
  }

  /** A day. */
  protected anniversary(months: number): number {
    return monthsAfter(Date.parse(this.opening.opened ?? ''), months);
  }

  protected later(at: number, step: () => void): void {
    this.ledger.later(at, this.opening.account, () => this.isOpen && step());
  }

  #book(amount: bigint): void {
    if (amount === 0n) return;
    this.balance += amount;
    this.postings.push({ day: this.ledger.today, amount });
  }

  #earn({ day, rate, bonus }: PastDay): void {
    const interest = this.forDays(this.yearly(rate, bonus), 1);
    if (this.balance < 0n) this.debit = this.debit.plus(interest);
    else this.credit = this.credit.plus(interest);
    const endsMonth = new Date(day + DAY_MS).getUTCDate() === 1;
    if (this.terms.apply === 'daily' || (endsMonth && !this.terms.apply)) this.applyInterest();
  }
}
