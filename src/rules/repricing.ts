/** What a product tells `daybook risk`: when an account's rate can next change, and what moves it. */

import type { Day } from '../values/calendar/day.js';
import type { Accrual } from '../values/money/accrual.js';
import type { Amount } from '../values/money/amount.js';

export interface Pricing {
  /** The first day that is not at a rate which is already locked: the end of a fix or a term. */
  readonly fixedUntil?: Day | undefined;
  /**
   * The parameters that give the rate where it is not locked. If one of them tracks, the account reprices when
   * its lag ends. Default: `rate`.
   */
  readonly follows?: readonly string[] | undefined;
}

export interface Repricing extends Pricing {
  /** For an account with no term: how many days it takes to withdraw the balance. Default: none. */
  readonly noticeDays?: number | undefined;
  /** For a contract off the balance sheet, such as a swap. They take the place of the account's own flows. */
  readonly legs?: readonly Leg[] | undefined;
}

/** One side of a swap. It is valued as a loan or a deposit of its notional. If it tracks nothing, it is fixed to its end. */
export interface Leg extends Pricing {
  readonly side: 'receives' | 'pays';
  /** Positive. */
  readonly notional: Amount;
  /** The first day that earns. */
  readonly starts: Day;
  /** The days still to come on which it is settled, in order. The last is its end. */
  readonly settles: readonly Day[];
  /**
   * All that it will have earned by the start of a day, at today's rate: what it has accrued and not settled, and the
   * days from today until then. Positive at a positive rate, on either side.
   */
  interestBy(day: Day): Accrual;
}
