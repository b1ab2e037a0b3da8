/** The five products, from their description in docs/products.md. Amounts are pence. */

import { Fraction, pence } from './fraction.js';
import type { Rates } from './rates.js';
import { DAY_MS, monthsAfter, type Opening, type Product } from './terms.js';

/** What an account needs of its bank. */
export interface Ledger {
  readonly now: number;
  readonly rates: Rates;
  /** Undefined is outside the bank. */
  find(name: string | undefined): Account | undefined;
  later(at: number, account: string, step: () => void): void;
}

/** A savings or a current account. The other products say how they differ. */
export class Account {
  balance = 0n;
  isOpen = true;
  promotion = { bonus: Fraction.ZERO, ends: 0 };
  readonly postings: { readonly at: number; readonly amount: bigint }[] = [];
  protected credit = Fraction.ZERO;
  protected debit = Fraction.ZERO;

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
  }

  post(amount: bigint): void {
    if (amount === 0n) return;
    this.balance += amount;
    this.postings.push({ at: this.ledger.now, amount });
  }

  canPay(amount: bigint): boolean {
    return this.isOpen && amount <= this.balance + pence(this.terms.overdraft_limit ?? '0');
  }

  pay(amount: bigint, payee: Account | undefined): void {
    this.post(-amount);
    payee?.receive(amount);
  }

  receive(amount: bigint): void {
    this.post(amount);
  }

  /** At midnight, for the day that has ended. */
  endDay(): void {
    const { now } = this.ledger;
    const interest = this.rate(now - 1).times(this.balance, this.terms.day_count ? 36_000n : 36_500n);
    if (this.balance < 0n) this.debit = this.debit.plus(interest);
    else this.credit = this.credit.plus(interest);
    const endsMonth = new Date(now).getUTCDate() === 1;
    if (this.terms.apply === 'daily' || (endsMonth && !this.terms.apply)) this.applyInterest();
  }

  ratesChanged(): void {}

  close(payee: Account | undefined): void {
    this.applyInterest();
    this.pay(this.balance, payee);
    this.credit = this.debit = Fraction.ZERO;
    this.isOpen = false;
  }

  protected rate(at: number): Fraction {
    if (this.balance < 0n && this.terms.overdraft_rate) return Fraction.of(this.terms.overdraft_rate);
    const { bonus, ends } = this.promotion;
    return this.ledger.rates.of(this.opening.product, at).plus(at < ends ? bonus : Fraction.ZERO);
  }

  protected applyInterest(): void {
    const [earned, charged] = [this.credit.towardZero(), this.debit.towardZero()];
    this.credit = this.credit.plus(new Fraction(-earned));
    this.debit = this.debit.plus(new Fraction(-charged));
    this.post(earned);
    this.post(charged);
  }

  protected anniversary(months: number): number {
    return monthsAfter(Date.parse(this.opening.opened ?? ''), months);
  }

  protected later(at: number, step: () => void): void {
    this.ledger.later(at, this.opening.account, step);
  }
}

class Notice extends Account {
  #reserved = 0n;

  override canPay(amount: bigint): boolean {
    return super.canPay(amount + this.#reserved);
  }

  override pay(amount: bigint, payee: Account | undefined): void {
    this.#reserved += amount;
    this.later(this.ledger.now + (this.terms.notice_days ?? 0) * DAY_MS, () => {
      this.#reserved -= amount;
      super.pay(amount, payee);
    });
  }
}

class TermDeposit extends Account {
  #fixed = Fraction.ZERO;

  override begin(): void {
    super.begin();
    this.#startTerm(1);
  }

  override canPay(): boolean {
    return false;
  }

  protected override rate(): Fraction {
    return this.#fixed;
  }

  #startTerm(term: number): void {
    this.#fixed = super.rate(this.ledger.now);
    this.later(this.anniversary(term * (this.terms.term_months ?? 0)), () => {
      if (!this.terms.at_maturity) return this.close(this.ledger.find(this.opening.linked_account));
      this.applyInterest();
      this.#startTerm(term + 1);
    });
  }
}

/** One that is far from its last instalment. */
class Loan extends Account {
  #charged = 0;
  #instalment = 0n;
  #pricedAt = Fraction.ZERO;
  /** The oldest first. */
  readonly #unpaid: bigint[] = [];

  override begin(): void {
    this.post(-pence(this.opening.balance ?? '0'));
    while (this.anniversary(this.#charged + 1) <= this.ledger.now) this.#charged += 1;
    this.#price();
  }

  override canPay(): boolean {
    return false;
  }

  override receive(amount: bigint): void {
    this.post(amount);
    let left = amount;
    for (let oldest = this.#unpaid.shift(); oldest !== undefined; oldest = this.#unpaid.shift()) {
      if (oldest > left) return void this.#unpaid.unshift(oldest - left);
      left -= oldest;
    }
    if (left > 0n) this.#price();
  }

  override endDay(): void {
    super.endDay();
    this.later(this.ledger.now, () => {
      if (this.anniversary(this.#charged + 1) === this.ledger.now) this.#charge();
      this.#collect();
    });
  }

  override ratesChanged(): void {
    const rate = this.rate(this.ledger.now);
    if (rate.isBelow(this.#pricedAt) || this.#pricedAt.isBelow(rate)) this.#price();
  }

  /** Its interest waits for the anniversary. */
  protected override applyInterest(): void {}

  #charge(): void {
    this.post(this.debit.halfEven());
    this.debit = Fraction.ZERO;
    this.#charged += 1;
    this.#unpaid.push(this.#instalment);
  }

  #collect(): void {
    const payer = this.ledger.find(this.opening.linked_account);
    for (let oldest = this.#unpaid[0]; oldest !== undefined; oldest = this.#unpaid[0]) {
      if (payer && !payer.canPay(oldest)) return;
      payer?.post(-oldest);
      this.post(oldest);
      this.#unpaid.shift();
    }
  }

  /** principal × r × (1 + r)^n / ((1 + r)^n − 1) */
  #price(): void {
    this.#pricedAt = this.rate(this.ledger.now);
    const { top, bottom } = this.#pricedAt.times(1n, 1200n);
    const left = BigInt((this.terms.term_months ?? 0) - this.#charged);
    const principal = this.#unpaid.reduce((owed, arrears) => owed - arrears, -this.balance);
    const grown = (bottom + top) ** left;
    this.#instalment = new Fraction(principal * top * grown, bottom * (grown - bottom ** left)).halfEven();
  }
}

export const RULES = {
  savings: Account,
  current: Account,
  notice: Notice,
  term_deposit: TermDeposit,
  loan: Loan,
};
