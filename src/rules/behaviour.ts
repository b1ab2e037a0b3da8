/** What customers are taken to do in a what-if. It acts on expected values: a share of every balance, with no dice. */

import type { Day } from '../values/calendar/day.js';
import type { Amount, Currency } from '../values/money/amount.js';
import { divideHalfEven } from '../values/money/decimal.js';
import { HUNDRED_PERCENT, type Rate } from '../values/money/rate.js';
import type { Offer } from './action.js';
import { transfer, type Basis, type Intent } from './intents.js';
import type { Terms } from './product.js';

/** A fraction, to twelve decimals. */
export type Share = bigint;

export const WHOLE: Share = 10n ** 12n;

/** Some of a balance leaves the bank, or is repaid from outside it, with no notice and no charge. */
export interface Leaving {
  readonly step: string;
  readonly share: Share;
}

/** A fix or a term has ended, and the customer takes what the product now offers. */
export interface Renewal<T = Terms> {
  readonly offer: Offer<T>;
  /** The product's total is held at a level, so only principal is renewed. */
  readonly isHeld: boolean;
}

/** One account that stands for a whole day's new customers. */
export interface NewBusiness {
  readonly day: Day;
  /** Without its sign. */
  readonly amount: Amount;
  readonly currency: Currency;
}

/** 1 − (1 − p)^(1/12), rounded once. It is found in whole numbers, so that every machine has the same last digit. */
export function monthlyShare(yearly: Rate): Share {
  const staying = (HUNDRED_PERCENT - yearly) * (2n * WHOLE) ** 12n;
  let [low, high] = [0n, WHOLE];
  while (low < high) {
    const middle = (low + high + 1n) / 2n;
    if ((2n * middle - 1n) ** 12n * HUNDRED_PERCENT <= staying) low = middle;
    else high = middle - 1n;
  }
  return WHOLE - low;
}

export function shareOf(amount: Amount, share: Share): Amount {
  return divideHalfEven(amount * share, WHOLE);
}

/** A positive amount leaves the account, and a negative one repays it. */
export function leaves({ step, share }: Leaving, amount: Amount): Intent {
  const basis = (): Basis => ({ share_percent: Number(share) / Number(WHOLE / 100n) });
  return transfer({ step, amount: -amount, counterparty: null, basis });
}
