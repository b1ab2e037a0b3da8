/** What a credit balance earns, where the rate may depend on its size. */

import { z } from 'zod';
import { cycleStart, CYCLES, type Cycle } from '../../values/calendar/cycle.js';
import { dayShare, type DayCount } from '../../values/calendar/day-count.js';
import type { Day } from '../../values/calendar/day.js';
import { interestOn, YEAR, type Accrual, type YearShare } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import { divideHalfEven } from '../../values/money/decimal.js';
import type { Rate } from '../../values/money/rate.js';
import type { Kinds } from '../kinds.js';
import type { Shape } from '../product.js';
import { compound, type Compounding } from './compounding.js';
import { dayCount } from './deposits.js';

const MAX_TIERS = 50;

export interface InterestTerms extends Compounding {
  readonly rate: Rate;
  readonly bonus_rate: Rate;
  readonly day_count: DayCount;
  readonly apply: Cycle;
  /** Highest first. */
  readonly tiers: readonly { readonly from: Amount; readonly rate: Rate }[];
  readonly tiering: 'whole' | 'banded';
}

export function interestParameters(kinds: Kinds): Shape<InterestTerms> {
  const tiers = z
    .array(z.strictObject({ from: kinds.limit, rate: kinds.rate }))
    .max(MAX_TIERS)
    .refine(
      (all) => new Set(all.map(({ from }) => from)).size === all.length,
      'two tiers start at one amount',
    )
    .transform((all) => all.toSorted((a, b) => Number(b.from - a.from)));
  return {
    rate: kinds.rate,
    bonus_rate: kinds.rate.default(0n),
    day_count: dayCount,
    apply: z.enum(CYCLES).default('monthly'),
    compound,
    tiers: tiers.default([]),
    tiering: z.enum(['whole', 'banded']).default('whole'),
  };
}

/** The parameters that the rate on a balance comes from. */
export function pricedBy(terms: InterestTerms, balance: Amount): string[] {
  const isInTier = terms.tiers.some(({ from }) => from <= balance);
  if (!isInTier) return ['rate', 'bonus_rate'];
  return terms.tiering === 'whole' ? ['tiers', 'bonus_rate'] : ['rate', 'tiers', 'bonus_rate'];
}

export function yearShareOn(terms: InterestTerms, day: Day): YearShare {
  return dayShare(terms.day_count, day, terms.day_count === '30/360' ? cycleStart(terms.apply, day) : day);
}

/** The rate on a balance's last minor unit. */
export function topRate(terms: InterestTerms, balance: Amount): Rate {
  const tier = terms.tiers.length === 0 ? undefined : terms.tiers.find(({ from }) => from <= balance);
  return (tier ?? terms).rate + terms.bonus_rate;
}

/** The rate on a balance as a whole, which for bands is their blend. */
export function overallRate(terms: InterestTerms, balance: Amount): Rate {
  if (terms.tiering === 'whole' || balance <= 0n) return topRate(terms, balance);
  return divideHalfEven(interestInBands(terms, balance, YEAR), interestOn(balance, 1n, YEAR));
}

/** One day's interest. A balance below zero earns none. */
export function earnedOn(terms: InterestTerms, balance: Amount, day: Day): Accrual {
  if (balance <= 0n) return 0n;
  const share = yearShareOn(terms, day);
  if (terms.tiering === 'whole') return interestOn(balance, topRate(terms, balance), share);
  return interestInBands(terms, balance, share);
}

function interestInBands(terms: InterestTerms, balance: Amount, share: YearShare): Accrual {
  let earned = 0n;
  let below = balance;
  for (const { from, rate } of terms.tiers) {
    if (from >= below) continue;
    earned += interestOn(below - from, rate + terms.bonus_rate, share);
    below = from;
  }
  return earned + interestOn(below, terms.rate + terms.bonus_rate, share);
}
