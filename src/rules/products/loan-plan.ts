/** A loan's terms, and the plan of repayments that it keeps as its state. Amounts here are owed: positive. */

import { z } from 'zod';
import type { DayCount } from '../../calendar/day-count.js';
import type { Day } from '../../calendar/day.js';
import type { Amount } from '../../money/amount.js';
import { annuity } from '../../money/annuity.js';
import { max, min } from '../../money/decimal.js';
import type { Rate } from '../../money/rate.js';
import type { Facts } from '../product.js';

export interface LoanTerms {
  readonly rate: Rate;
  readonly day_count: DayCount;
  readonly term_months: number;
  readonly repayment: 'level' | 'interest_only';
  readonly fixed_rate?: Rate | undefined;
  readonly fixed_until?: Day | undefined;
  readonly instalment?: Amount | undefined;
  readonly arrears: Amount;
}

const integer = z.coerce.bigint();

const unpaid = z.array(z.tuple([z.string(), integer]));

export const plan = z.object({
  /** How many anniversaries have been charged. */
  charged: z.int().default(0),
  /** The level instalment, and the rate at which it was set. */
  instalment: integer.default(0n),
  rate: integer.default(0n),
  /** Each unpaid instalment's number, as its step will have it, and amount, oldest first. */
  unpaid: unpaid.default([]),
  /** The last payment made straight to the arrears, and how much it cleared, in case it is reversed. */
  cleared: z.object({ by: integer, amount: integer }).optional(),
});

export type Plan = z.output<typeof plan>;

export type LoanFacts = Facts<LoanTerms, Plan>;

export function rateOn({ rate, fixed_rate, fixed_until }: LoanTerms, day: Day): Rate {
  return fixed_rate !== undefined && fixed_until !== undefined && day < fixed_until ? fixed_rate : rate;
}

export function overdue({ unpaid }: Plan): Amount {
  return unpaid.reduce((sum, [, amount]) => sum + amount, 0n);
}

/** Sets the instalment again, on the whole balance. If arrears in it are then paid, the loan ends that much sooner. */
export function replan(before: Plan, terms: LoanTerms, day: Day, owed: Amount): Plan {
  const rate = rateOn(terms, day);
  if (terms.repayment === 'interest_only') return { ...before, rate, instalment: 0n };
  const months = Math.max(terms.term_months - before.charged, 1);
  return { ...before, rate, instalment: annuity(max(owed, 0n), rate, months) };
}

/** Arrears that come with a loan are its latest instalments; the oldest takes whatever is left over. */
export function asInstalments(arrears: Amount, { charged, instalment }: Plan): Plan['unpaid'] {
  const unpaid: Plan['unpaid'] = [];
  for (let number = charged, left = arrears; left > 0n; number -= 1) {
    const amount = number <= 1 || instalment === 0n ? left : min(instalment, left);
    unpaid.unshift([String(number), amount]);
    left -= amount;
  }
  return unpaid;
}

/** The instalments still unpaid once `amount` has gone to the oldest. */
export function afterPaying({ unpaid }: Plan, amount: Amount): Plan['unpaid'] {
  let left = amount;
  return unpaid.flatMap(([number, due]): Plan['unpaid'] => {
    const paid = min(due, left);
    left -= paid;
    return paid === due ? [] : [[number, due - paid]];
  });
}
