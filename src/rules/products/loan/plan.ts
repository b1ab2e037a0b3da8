/** The plan of repayments that a loan keeps as its state. Amounts here are owed: positive. */

import { z } from 'zod';
import { ROLLS } from '../../../values/calendar/business-days.js';
import type { Accrual } from '../../../values/money/accrual.js';
import type { Amount } from '../../../values/money/amount.js';
import type { Facts } from '../../product.js';
import { period, repayment, type LoanTerms } from './terms.js';

const integer = z.coerce.bigint();

/**
 * An instalment's number, as its step will have it; what is left to pay of it; how much of that is interest; and the
 * day that it fell due. Version 0.1.0 kept only the first two.
 */
const instalment = z.tuple([z.string(), integer, integer.optional(), z.int().optional()]);

export type Instalment = z.output<typeof instalment>;

/** What a payment left over once all that had fallen due was paid: its number among such payments, and its uses now. */
const surplus = z.tuple([z.int(), z.array(instalment)]);

export type Surplus = z.output<typeof surplus>;

const fields = z.object({
  /** How many instalments have fallen due. */
  charged: z.int().default(0),
  /** The level instalment, or with equal principal that part of it, and the rate at which it was set. */
  instalment: integer.default(0n),
  rate: integer.default(0n),
  /** While a fix runs, the rate at which it was locked. */
  fixed: integer.optional(),
  /** The arrears, oldest first. */
  unpaid: z.array(instalment).default([]),
  /** Awaited instalments that are in their days of grace, paid or not, oldest first. */
  inGrace: z.array(instalment).optional(),
  /** What has been paid toward the next instalment. */
  early: integer.optional(),
  /** The latest surpluses, oldest first, which make good an earlier payment that is reversed. */
  surpluses: z.array(surplus).optional(),
  /** The instalment before overpayments set it again, what they come to, and `charged` at the first. */
  lowered: z.object({ from: integer, by: integer, charged: z.int() }).optional(),
  /** Interest on arrears has been charged since the instalment was set. */
  behind: z.boolean().optional(),
  /**
   * Terms changed just before today's instalment: what they were, and any instalment agreed from the next.
   * `term_months` is the number of the last instalment, whatever the period.
   */
  changed: z
    .object({
      term_months: z.int(),
      repayment,
      interestOnlyFor: z.int().optional(),
      agreed: integer.optional(),
    })
    .optional(),
  /** Written only by version 0.1.0, whose postings have no notes: its last payment to arrears, and what that cleared. */
  cleared: z.object({ by: integer, amount: integer }).optional(),
  /**
   * Instalment `number` falls on `anchor`, and later ones count from there. The period before the first of them
   * began on `from`. Without this, they fall on the monthly anniversaries of the opening.
   */
  dates: z.object({ from: z.int(), anchor: z.int(), number: z.int(), every: period }).optional(),
  /** Where an instalment moves if its date is no business day. */
  roll: z.enum(ROLLS).optional(),
  /** The number of the last instalment, where overpayments have brought it forward. */
  last: z.int().optional(),
  /** The days of a fix that was given in months, which no change to the product moves. */
  deal: z.object({ from: z.int(), until: z.int() }).optional(),
  /** A year of the fix, by its first day: what was owed as it began, and what has been overpaid in it. */
  overpaid: z.object({ since: z.int(), owed: integer, amount: integer }).optional(),
  /** Interest that has been charged, and that no instalment has yet been large enough to ask for. */
  carried: integer.optional(),
  /** Late fees that are owed. They are part of the balance. */
  fees: integer.optional(),
  /** What has been forgiven of fees and arrears. */
  waived: integer.optional(),
  /** How many times fees have been collected, which numbers the step. */
  feesTaken: z.int().optional(),
  /** How many reversals there have been, which tells apart the instalments that they left owed again. */
  reversals: z.int().optional(),
  /** The product whose deal it last switched to, unless that was its own. */
  switchedTo: z.string().optional(),
  /** The number of the last instalment that a holiday has skipped, or will. */
  holidayUntil: z.int().optional(),
  /** What was written off, how much of it has been paid or forgiven, and how many movements have followed. */
  writtenOff: z
    .object({ amount: integer, recovered: integer, waived: integer, movements: z.int() })
    .optional(),
});

export type Plan = z.output<typeof fields>;

/** Every plan has every key, if only as `undefined`. Plans of many shapes would slow each rule that reads one. */
export const plan = fields.transform(copyOf);

export function copyOf(from: Plan): { [Key in keyof Required<Plan>]: Plan[Key] } {
  return {
    charged: from.charged,
    instalment: from.instalment,
    rate: from.rate,
    fixed: from.fixed,
    unpaid: from.unpaid,
    inGrace: from.inGrace,
    early: from.early,
    surpluses: from.surpluses,
    lowered: from.lowered,
    behind: from.behind,
    changed: from.changed,
    cleared: from.cleared,
    dates: from.dates,
    roll: from.roll,
    last: from.last,
    deal: from.deal,
    overpaid: from.overpaid,
    carried: from.carried,
    fees: from.fees,
    waived: from.waived,
    feesTaken: from.feesTaken,
    reversals: from.reversals,
    switchedTo: from.switchedTo,
    holidayUntil: from.holidayUntil,
    writtenOff: from.writtenOff,
  };
}

export const NO_PLAN: Plan = plan.parse({});

export type LoanFacts = Facts<LoanTerms, Plan>;

/** A loan under some terms, which need not be today's. */
export type Loan = Pick<LoanFacts, 'account' | 'terms' | 'businessDays'>;

/** Where a loan stands part-way through a list of intents, which its facts do not yet show. */
export interface LoanStanding {
  readonly plan: Plan;
  readonly owed: Amount;
  readonly accrued: Accrual;
}

export function amended(plan: Plan, changes: Partial<Plan>): Plan {
  return Object.assign(copyOf(plan), changes);
}

export function total(instalments: readonly Instalment[] | undefined): Amount {
  let sum = 0n;
  if (instalments) for (const each of instalments) sum += each[1];
  return sum;
}

/** What the instalments to come must repay: all that is owed, less what has fallen due and late fees. */
export function notYetDue({ unpaid, inGrace, fees }: Plan, owed: Amount): Amount {
  return unpaid.length === 0 && !inGrace && !fees
    ? owed
    : owed - total(unpaid) - total(inGrace) - (fees ?? 0n);
}
