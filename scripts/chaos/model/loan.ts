/** A loan that is far from its last instalment, and whose rate never moves at an anniversary's first instant. */

import { Account } from './account.js';
import { beyond, Fraction, least, pence } from './fraction.js';
import type { Action } from './terms.js';

const GRACE_DAYS = 5;

export class Loan extends Account {
  #months = this.terms.term_months ?? 0;
  #charged = 0;
  #instalment = 0n;
  #pricedAt = Fraction.ZERO;
  /** What is left of each instalment that has fallen due, and when that is arrears. The oldest first. */
  #due: { left: bigint; readonly lateFrom: number }[] = [];
  #early = 0n;
  #hasChargedOnArrears = false;
  /** The last instalment that is skipped. */
  #holidayUntil = 0;
  #isWrittenOff = false;

  override begin(): void {
    this.post(-pence(this.opening.balance ?? '0'));
    while (this.anniversary(this.#charged + 1) <= this.ledger.today) this.#charged += 1;
    this.#price();
  }

  override canPay(): boolean {
    return false;
  }

  override receive(amount: bigint): void {
    this.post(amount);
    if (this.#isWrittenOff) return this.post(-amount);
    const spare = this.#clearDue(amount);
    const early = this.#isAwaited ? least(spare, beyond(this.#comingInstalment, this.#early)) : 0n;
    this.#early += early;
    if (spare > early) this.#price();
    this.#noticeCleared();
  }

  override endDay(): void {
    if (this.#isWrittenOff) return;
    super.endDay();
    this.later(this.ledger.now, () => {
      const isAnniversary = this.anniversary(this.#charged + 1) === this.ledger.today;
      const wasOverpaid = isAnniversary && this.#early > this.#comingInstalment;
      if (isAnniversary) this.#charge();
      this.#collect();
      const isReviewed =
        this.#charged === this.#holidayUntil || (this.#charged % 12 === 0 && this.#arrears > 0n);
      if (wasOverpaid || (isAnniversary && isReviewed)) this.#price();
      this.#noticeCleared();
    });
  }

  override ratesChanged(): void {
    const rate = this.rate(this.ledger.now);
    if (rate.isBelow(this.#pricedAt) || this.#pricedAt.isBelow(rate)) this.#price();
  }

  override act(action: Action): boolean {
    if (this.#isWrittenOff) return action.name === 'waive';
    switch (action.name) {
      case 'holiday':
        this.#holidayUntil = Math.max(this.#charged, this.#holidayUntil) + action.instalments;
        return true;
      case 'waive':
        if (pence(action.amount) > this.#arrears) return false;
        this.post(pence(action.amount));
        this.#clearDue(pence(action.amount));
        this.#noticeCleared();
        return true;
      case 'reschedule':
        [this.#months, this.#due, this.#holidayUntil] = [action.term_months, [], 0];
        this.#price();
        return true;
      case 'write_off':
        super.applyInterest();
        this.post(-this.balance);
        [this.debit, this.#isWrittenOff] = [Fraction.ZERO, true];
        return true;
      case 'break':
        return false;
    }
  }

  protected override yearly(rate: Fraction): Fraction {
    return rate.times(this.balance);
  }

  /** Its interest waits for the anniversary. */
  protected override applyInterest(): void {}

  get #isAwaited(): boolean {
    return !this.opening.linked_account && this.ledger.now <= this.ledger.liveUntil;
  }

  get #arrears(): bigint {
    return this.#due.reduce(
      (sum, { left, lateFrom }) => (lateFrom <= this.ledger.now ? sum + left : sum),
      0n,
    );
  }

  get #comingInstalment(): bigint {
    return this.#charged < this.#holidayUntil ? 0n : this.#instalment;
  }

  /** Gives what is left over. */
  #clearDue(amount: bigint): bigint {
    let spare = amount;
    for (const due of this.#due) {
      const paid = least(due.left, spare);
      due.left -= paid;
      spare -= paid;
    }
    return spare;
  }

  #charge(): void {
    const { calendar, now } = this.ledger;
    this.#hasChargedOnArrears ||= this.#arrears > 0n;
    this.post(this.debit.halfEven());
    this.debit = Fraction.ZERO;
    const lateFrom = this.#isAwaited ? calendar.midnightAfter(now, GRACE_DAYS) : now;
    this.#due.push({ left: beyond(this.#comingInstalment, this.#early), lateFrom });
    this.#charged += 1;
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
    if (this.#hasChargedOnArrears && this.#arrears === 0n) this.#price();
  }

  /** principal × r × (1 + r)^n / ((1 + r)^n − 1) */
  #price(): void {
    this.#pricedAt = this.rate(this.ledger.now);
    this.#hasChargedOnArrears = false;
    const { top, bottom } = this.#pricedAt.times(1n, 1200n);
    const months = BigInt(this.#months - this.#charged);
    const principal = this.#due.reduce((owed, { left }) => owed - left, this.#early - this.balance);
    const grown = (bottom + top) ** months;
    this.#instalment = new Fraction(principal * top * grown, bottom * (grown - bottom ** months)).halfEven();
  }
}
