/** Notice accounts and term deposits. */

import { Account } from './account.js';
import { DAY_MS } from './calendar.js';
import { Fraction } from './fraction.js';
import type { Action } from './terms.js';

export class Notice extends Account {
  #reserved = 0n;

  override canPay(amount: bigint): boolean {
    return super.canPay(amount + this.#reserved);
  }

  override pay(amount: bigint, payee: Account | undefined): boolean {
    const { calendar, now } = this.ledger;
    this.#reserved += amount;
    this.later(calendar.daysAfter(now, this.terms.notice_days ?? 0), () => {
      this.#reserved -= amount;
      super.pay(amount, payee);
      this.ledger.tell('payment.made');
    });
    return false;
  }
}

export class TermDeposit extends Account {
  #fixed = Fraction.ZERO;

  override begin(): void {
    super.begin();
    this.#startTerm(1);
    // One that is brought in has been earning since its interest was last applied.
    const { today } = this.ledger;
    const monthStart = today - (new Date(today).getUTCDate() - 1) * DAY_MS;
    const applied = this.terms.apply === 'daily' ? today : this.terms.apply ? 0 : monthStart;
    this.credit = this.#interestFor((today - Math.max(applied, this.anniversary(0))) / DAY_MS);
  }

  override canPay(): boolean {
    return false;
  }

  override act({ name }: Action): boolean {
    const days = this.terms.break_penalty_days;
    if (name !== 'break' || days === undefined) return false;
    this.post(-this.#interestFor(days).halfEven());
    this.#payOut();
    return true;
  }

  protected override rate(): Fraction {
    return this.#fixed;
  }

  #interestFor(days: number): Fraction {
    return this.forDays(this.#fixed.times(this.balance), days);
  }

  #payOut(): void {
    this.close(this.ledger.find(this.opening.linked_account));
  }

  #startTerm(term: number): void {
    const { calendar, now } = this.ledger;
    this.#fixed = super.rate(now);
    this.later(calendar.instantOf(this.anniversary(term * (this.terms.term_months ?? 0))), () => {
      this.ledger.tell('deposit.matured');
      if (!this.terms.at_maturity) return this.#payOut();
      this.applyInterest();
      this.#startTerm(term + 1);
    });
  }
}
