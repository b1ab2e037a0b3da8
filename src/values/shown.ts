/** How values look in what users read. */

import { z } from 'zod';
import { formatDay, formatInstant, type Day, type Instant } from './calendar/day.js';
import { anyJson } from './fields.js';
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

const ledgerSide = z
  .string()
  .optional()
  .describe('The ledger account of a side outside the bank, if it was named');

/** What few payments have. Each is there only where it was given. */
export const shownPaymentDetails = {
  from_ledger: ledgerSide,
  to_ledger: ledgerSide,
  legs: z
    .array(
      z.object({
        from: z.string().nullable(),
        to: z.string().nullable(),
        amount: shown.amount,
        from_ledger: ledgerSide,
        to_ledger: ledgerSide,
      }),
    )
    .optional()
    .describe('With legs, from and to are null, and the amount is their sum'),
  force: z.literal(true).optional(),
  value_date: shown.day.optional(),
  type: z.string().optional(),
  external_id: z.string().optional(),
  metadata: z.record(z.string(), anyJson).optional(),
  reason: z.string().optional().describe('Of a reversal'),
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
