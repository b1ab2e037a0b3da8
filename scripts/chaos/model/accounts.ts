/** The five products, from their description in docs/products.md. Amounts are pence. */

import { Fraction, pence } from './fraction.js';
import type { Rates } from './rates.js';
import { DAY_MS, monthsAfter, type Opening, type Product } from './terms.js';

/** What an account needs of its bank. */
export interface Ledger {
  readonly now: number;
  readonly rates: Rates;
  /** The last instant at which the bank is live, and so awaits the instalments of loans with no linked account. */
  readonly liveUntil: number;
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
    // One that is brought in has been earning since its interest was last applied.
    const { now } = this.ledger;
    const monthStart = now - (new Date(now).getUTCDate() - 1) * DAY_MS;
    const applied = this.terms.apply === 'daily' ? now : this.terms.apply ? 0 : monthStart;
    const days = BigInt(Math.floor((now - Math.max(applied, this.anniversary(0))) / DAY_MS));
    this.credit = this.#fixed.times(this.balance * days, this.terms.day_count ? 36_000n : 36_500n);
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

const GRACE_DAYS = 5;

/** One that is far from its last instalment, and whose rate never moves at an anniversary's first instant. */
class Loan extends Account {
  #charged = 0;
  #instalment = 0n;
  #pricedAt = Fraction.ZERO;
  /** What is left of each instalment that has fallen due, and when that is arrears. The oldest first. */
  readonly #due: { left: bigint; readonly lateFrom: number }[] = [];
  #early = 0n;
  #hasChargedOnArrears = false;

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
    let spare = amount;
    for (const due of this.#due) {
      const paid = least(due.left, spare);
      due.left -= paid;
      spare -= paid;
    }
    const early = this.#isAwaited ? least(spare, beyond(this.#instalment, this.#early)) : 0n;
    this.#early += early;
    if (spare > early) this.#price();
    this.#noticeCleared();
  }

  override endDay(): void {
    super.endDay();
    this.later(this.ledger.now, () => {
      const isAnniversary = this.anniversary(this.#charged + 1) === this.ledger.now;
      const wasOverpaid = isAnniversary && this.#early > this.#instalment;
      if (isAnniversary) this.#charge();
      this.#collect();
      if (wasOverpaid || (isAnniversary && this.#charged % 12 === 0 && this.#isInArrears)) this.#price();
      this.#noticeCleared();
    });
  }

  override ratesChanged(): void {
    const rate = this.rate(this.ledger.now);
    if (rate.isBelow(this.#pricedAt) || this.#pricedAt.isBelow(rate)) this.#price();
  }

  /** Its interest waits for the anniversary. */
  protected override applyInterest(): void {}

  get #isAwaited(): boolean {
    return !this.opening.linked_account && this.ledger.now <= this.ledger.liveUntil;
  }

  get #isInArrears(): boolean {
    return this.#due.some(({ left, lateFrom }) => left > 0n && lateFrom <= this.ledger.now);
  }

  #charge(): void {
    this.#hasChargedOnArrears ||= this.#isInArrears;
    this.post(this.debit.halfEven());
    this.debit = Fraction.ZERO;
    this.#charged += 1;
    const lateFrom = this.ledger.now + (this.#isAwaited ? GRACE_DAYS * DAY_MS : 0);
    this.#due.push({ left: beyond(this.#instalment, this.#early), lateFrom });
    this.#early = 0n;
  }

  /** With no linked account, an instalment is assumed at the moment when it would become arrears, or never. */
  #collect(): void {
    const payer = this.ledger.find(this.opening.linked_account);
    for (const due of this.#due.filter(({ left }) => left > 0n)) {
      if (payer && !payer.canPay(due.left)) return;
      if (!payer && (this.#isAwaited || due.lateFrom !== this.ledger.now)) continue;
      payer?.post(-due.left);
      this.post(due.left);
      due.left = 0n;
    }
  }

  #noticeCleared(): void {
    if (this.#hasChargedOnArrears && !this.#isInArrears) this.#price();
  }

  /** principal × r × (1 + r)^n / ((1 + r)^n − 1) */
  #price(): void {
    this.#pricedAt = this.rate(this.ledger.now);
    this.#hasChargedOnArrears = false;
    const { top, bottom } = this.#pricedAt.times(1n, 1200n);
    const months = BigInt((this.terms.term_months ?? 0) - this.#charged);
    const principal = this.#due.reduce((owed, { left }) => owed - left, this.#early - this.balance);
    const grown = (bottom + top) ** months;
    this.#instalment = new Fraction(principal * top * grown, bottom * (grown - bottom ** months)).halfEven();
  }
}

function least(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

/** How far `amount` passes `part`, if it does. */
function beyond(amount: bigint, part: bigint): bigint {
  return amount - least(amount, part);
}

export const RULES = {
  savings: Account,
  current: Account,
  notice: Notice,
  term_deposit: TermDeposit,
  loan: Loan,
};
