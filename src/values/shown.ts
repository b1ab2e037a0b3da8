/** How values look in what users read. */

import { z } from 'zod';
import { formatDay, formatInstant, type Day, type Instant } from './calendar/day.js';
import { roundAccrual, type Accrual } from './money/accrual.js';
import { formatAmount, type Currency } from './money/amount.js';

const decimal = z.string().regex(/^-?\d+(\.\d+)?$/);

export const shown = {
  id: z.int(),
  amount: decimal.meta({ id: 'Amount', description: "Major units. Positive is the customer's money" }),
  rate: decimal.meta({ id: 'Rate', description: 'Percent a year' }),
  accountStatus: z.enum(['pending', 'open', 'restricted', 'frozen', 'closed']),
  day: z.iso.date(),
  instant: z.iso.datetime().meta({ id: 'Instant' }),
};

export function shownDay(day: Day | null): string | null {
  return day === null ? null : formatDay(day);
}

export function shownInstant(at: Instant | null): string | null {
  return at === null ? null : formatInstant(at);
}

/** Accrued interest as a report gives it: an amount, half-even. */
export function shownInterest(accrual: Accrual, currency: Currency): string {
  return formatAmount(roundAccrual(accrual, 'half_even'), currency);
}
