/** A loan's parameters, and what may be done to them once it is running. */

import { z } from 'zod';
import { ROLLS, type Roll } from '../../../values/calendar/business-days.js';
import type { DayCount } from '../../../values/calendar/day-count.js';
import type { Day } from '../../../values/calendar/day.js';
import { parsePeriod, type Period } from '../../../values/calendar/period.js';
import { readWith } from '../../../values/fields.js';
import type { Amount } from '../../../values/money/amount.js';
import { abs } from '../../../values/money/decimal.js';
import { HUNDRED_PERCENT, parseRate, type Rate } from '../../../values/money/rate.js';
import type { ProductKinds } from '../../kinds.js';
import { BadValues } from '../../parameters/values.js';
import type { Shape } from '../../product.js';
import { dayCount } from '../deposits.js';

export const repayment = z.enum(['level', 'exact', 'equal_principal', 'interest_only']);

export type Repayment = z.output<typeof repayment>;

export const period = z.union([z.object({ months: z.int() }), z.object({ days: z.int() })]);

/** Fifty years of weeks. */
export const MAX_INSTALMENTS = 2600;

export interface LoanTerms {
  readonly rate: Rate;
  readonly day_count: DayCount;
  readonly term_months?: number | undefined;
  readonly instalments?: number | undefined;
  readonly every?: Period | undefined;
  readonly first_payment?: Day | undefined;
  readonly roll?: Roll | undefined;
  readonly repayment: Repayment;
  readonly interest_only_for?: number | undefined;
  readonly balloon?: Amount | undefined;
  readonly overpayment: 'lower_instalment' | 'shorten_term';
  readonly fixed_rate?: Rate | undefined;
  readonly fixed_until?: Day | undefined;
  readonly fixed_months?: number | undefined;
  readonly fee?: Amount | undefined;
  /** An amount, or whether it is `fee` that is added. */
  readonly fee_added?: Amount | boolean | undefined;
  readonly late_fee?: Amount | undefined;
  /** A percent, or one for each year of the fix. */
  readonly early_repayment_charge?: Rate | readonly Rate[] | undefined;
  readonly free_overpayment?: Rate | undefined;
  readonly apr_method: 'eu' | 'us';
  readonly instalment?: Amount | undefined;
  readonly arrears: Amount;
  readonly days_past_due: number;
  readonly collection: Collection;
  readonly grace_days: number;
}

export function loanParameters(kinds: ProductKinds): Shape<LoanTerms> {
  const percent = readWith(parsePercent);
  return {
    rate: kinds.rate,
    day_count: dayCount,
    term_months: kinds.count(1, 600).optional(),
    instalments: kinds.count(1, MAX_INSTALMENTS).optional(),
    every: readWith(parsePeriod).optional(),
    first_payment: kinds.day.optional(),
    roll: z.enum(ROLLS).optional(),
    repayment: repayment.default('level'),
    interest_only_for: kinds.count(0, MAX_INSTALMENTS).optional(),
    balloon: kinds.limit.optional(),
    overpayment: z.enum(['lower_instalment', 'shorten_term']).default('lower_instalment'),
    fixed_rate: kinds.rate.optional(),
    fixed_until: kinds.day.optional(),
    fixed_months: kinds.count(1, 600).optional(),
    fee: kinds.limit.optional(),
    fee_added: z
      .union([kinds.limit, z.boolean(), z.stringbool({ truthy: ['true'], falsy: ['false'] })], {
        error: 'must be an amount of zero or more, or true to add the fee',
      })
      .optional(),
    late_fee: kinds.limit.optional(),
    early_repayment_charge: z
      .union([percent, z.array(percent).min(1)], {
        error: 'must be a percent from 0 to 100, or a list of them by year',
      })
      .optional(),
    free_overpayment: percent.optional(),
    apr_method: z.enum(['eu', 'us']).default('eu'),
    // Like a loan's balance, these are amounts owed, whichever sign a file gives them.
    instalment: kinds.amount.transform(abs).optional(),
    arrears: kinds.amount.transform(abs).default(0n),
    days_past_due: kinds.count(0, 36_600).default(0),
    collection: collectionIn(kinds),
    grace_days: kinds.count(0, 90).default(5),
  };
}

function parsePercent(text: string): Rate {
  const percent = parseRate(text);
  if (percent < 0n || percent > HUNDRED_PERCENT)
    throw new RangeError(`"${text}" is not a percent from 0 to 100`);
  return percent;
}

type Collection = 'awaited' | 'assumed';

/** A live bank waits for real money. Nobody will send any to a fork, so it assumes whatever its source chose. */
function collectionIn({ bank }: ProductKinds): z.ZodType<Collection> {
  const chosen = z.enum(['awaited', 'assumed']).default(bank === 'live' ? 'awaited' : 'assumed');
  return bank === 'fork' ? chosen.transform(() => 'assumed') : chosen;
}

/** Whether every instalment that repays principal is the same amount. */
export function isLevel(kind: Repayment): boolean {
  return kind === 'level' || kind === 'exact';
}

/** It names the parameter that is lacking, so that a product may still leave that to its accounts. */
export function checkTerms(terms: LoanTerms): undefined {
  if (terms.term_months === undefined && terms.instalments === undefined)
    throw new BadValues([{ path: ['term_months'], message: 'is required' }]);
  if (terms.term_months !== undefined && terms.instalments !== undefined)
    throw new BadValues([
      {
        path: ['term_months'],
        message: 'is not used while instalments is given; give one, or set the other to null',
      },
    ]);
  if (terms.fixed_months !== undefined && terms.fixed_rate === undefined)
    throw new BadValues([{ path: ['fixed_rate'], message: 'is required with fixed_months' }]);
  if (terms.fee_added === true && terms.fee === undefined)
    throw new BadValues([{ path: ['fee'], message: 'is required where fee_added is true' }]);
  return undefined;
}

const READ_AT_OPENING = new Map([
  ['arrears', '; a payment or an adjustment clears arrears'],
  ['days_past_due', '; a payment or an adjustment clears arrears'],
  ['every', ''],
  ['first_payment', ''],
  ['roll', ''],
  ['fixed_months', '; set fixed_rate and fixed_until in one apply'],
  ['fee', '; an adjustment charges or refunds one'],
  ['fee_added', '; an adjustment charges or refunds one'],
]);

export function checkSetting(key: string, terms: LoanTerms, day?: Day): string | undefined {
  if (day !== undefined && (key === 'fixed_rate' || key === 'fixed_until')) return checkFix(key, terms, day);
  if (READ_AT_OPENING.has(key)) return `is read only at the opening${READ_AT_OPENING.get(key)}`;
  if (key === 'balloon' && terms.balloon && terms.repayment === 'interest_only')
    return 'is not used while repayment is interest_only';
  if (key !== 'instalment' || terms.instalment === undefined) return undefined;
  if (terms.instalment === 0n) return 'must be more than zero; null returns to the annuity';
  return isLevel(terms.repayment) ? undefined : `is not used while repayment is ${terms.repayment}`;
}

function checkFix(key: string, { fixed_rate, fixed_until }: LoanTerms, day: Day): string | undefined {
  if (fixed_rate === undefined)
    return key === 'fixed_until' && day < (fixed_until ?? day)
      ? 'needs a fixed_rate; set both in one apply'
      : undefined;
  return key === 'fixed_rate' && (fixed_until ?? day) <= day
    ? 'needs a fixed_until that is ahead; set both in one apply'
    : undefined;
}
