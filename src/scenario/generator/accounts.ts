import type { OpeningRow } from '../../core/blueprint.js';
import type { Calendar } from '../../values/calendar/calendar.js';
import { addMonths, dayFrom, FIRST_YEAR, type Day } from '../../values/calendar/day.js';
import { Dice } from './dice.js';
import { idOf, type Group, type Plan, type Role } from './plan.js';

/** The least, the quintiles and the most, in hundreds of minor units: pounds, and about as much in yen. */
const SIZES: Readonly<Record<Role, readonly number[]>> = {
  current: [200, 700, 1400, 2500, 4500, 12_000],
  savings: [100, 1200, 4000, 10_000, 24_000, 85_000],
  notice: [1000, 5000, 12_000, 22_000, 40_000, 85_000],
  term_deposit: [1000, 5000, 10_000, 20_000, 40_000, 85_000],
  loan: [50_000, 110_000, 150_000, 200_000, 270_000, 450_000],
  swap: [0, 0],
};

/** `SIZES` gives loans of this term; shorter ones are smaller. */
const MORTGAGE_MONTHS = 300;

/** How long before the start an account with no term may have been opened. */
const TENURE_MONTHS = 120;

/** In minor units. It is an account's first draw, so its payments can find it again. */
export function sizeOf(dice: Dice, role: Role): number {
  return (
    dice.from(SIZES[role]) * 100 + (role === 'term_deposit' || role === 'swap' ? 0 : dice.between(0, 99))
  );
}

/** A book taken over in mid-life: every account is brought in at the start, part of the way through any term. */
export function* generatedOpenings(plan: Plan, seed: number, calendar: Calendar): Generator<OpeningRow> {
  const at = calendar.startOf(plan.start);
  for (const group of plan.groups) {
    const { product, role, first, count } = group;
    const earliest = earliestOpening(group, plan.start);
    for (let number = first; number < first + count; number += 1) {
      const dice = new Dice(seed, 'account', number);
      const size = sizeOf(dice, role);
      const opened = dice.between(earliest, plan.start - 1);
      const left = (opened - earliest + 1) / (plan.start - earliest);
      const balance = BigInt(role === 'loan' ? -owed(size, group, left) : size);
      const account = idOf(plan, group, number);
      yield {
        at,
        account,
        product,
        opened,
        balance,
        accrued: 0n,
        linkedAccount: null,
        name: null,
        own: null,
      };
    }
  }
}

/** Late enough that the term ends after the start, even where anniversaries clamp to a short month. */
function earliestOpening({ term_months: months }: Group, start: Day): Day {
  const earliest = addMonths(start, -Math.max(months ?? TENURE_MONTHS, 1)) + 4;
  return Math.min(Math.max(earliest, dayFrom(FIRST_YEAR, 1, 1)), start - 1);
}

/** What is left of a loan with this share of its term to run. Early instalments are mostly interest. */
function owed(size: number, { term_months: months }: Group, left: number): number {
  const term = Math.min((months ?? MORTGAGE_MONTHS) / MORTGAGE_MONTHS, 1);
  return Math.ceil(size * Math.max(term * term, 0.01) * left * (1.4 - 0.4 * left));
}
