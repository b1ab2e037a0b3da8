/** `compound: daily`: a day earns on the whole minor units that have accrued, as well as on the balance. */

import { z } from 'zod';
import type { Day } from '../../values/calendar/day.js';
import { MINOR_UNIT, roundAccrual, type Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import { abs } from '../../values/money/decimal.js';

/** With `applied`, as with no value, interest earns only once it has been applied. */
export const compound = z.enum(['applied', 'daily']).optional();

export interface Compounding {
  readonly compound?: z.output<typeof compound>;
}

/** What a day earns on. */
export function earning(terms: Compounding, balance: Amount, accrued: Accrual): Amount {
  if (terms.compound !== 'daily' || balance < 0n) return balance;
  return balance + roundAccrual(accrued, 'toward_zero');
}

/** The first day that may earn on another amount than `day` does, if each day until then earns `earned`. */
export function sameEarningUntil(terms: Compounding, day: Day, accrued: Accrual, earned: Accrual): Day {
  if (terms.compound !== 'daily' || earned === 0n) return Infinity;
  if (accrued * earned < 0n) return day + 1;
  const [short, each] = [MINOR_UNIT - (abs(accrued) % MINOR_UNIT), abs(earned)];
  return day + Math.min(Number((short + each - 1n) / each), 366);
}
