/** A shock to the whole curve, as the changes of a variant on a constant balance sheet. With no size, it holds today's rates. */

import { endOf } from '../../rules/parameters/history.js';
import { passedOn } from '../../rules/policies/pass-through.js';
import { InvalidInput } from '../../values/errors.js';
import type { Json, Values } from '../../values/json.js';
import { formatRate, HUNDRED_PERCENT, parseRate, type Rate } from '../../values/money/rate.js';
import type { Snapshot } from '../projection/snapshot.js';
import type { Habits } from './behaviour.js';
import { NO_CHANGES, type Changes, type RateShift } from './changes.js';
import { seriesFor, withRates, type PassThrough } from './pass-through.js';

export interface ShockAssumptions {
  /** In years, by series. One that is left out is overnight. */
  readonly tenors: Readonly<Record<string, number>>;
  readonly passThrough: Readonly<Record<string, PassThrough>>;
  readonly behaviour: Readonly<Record<string, Habits>>;
  /** Loans whose literal rate is for life. Only their new business moves, by the size at its term. */
  readonly neverReprices: readonly string[];
}

/** For a product that leaves the length of its deal to its accounts. */
const USUAL_MONTHS = 12;

/** `sizeAt` gives percentage points. Throws InvalidInput. */
export function underShock(
  {
    bank,
    now,
    rulebook: { parameters },
    published,
  }: Pick<Snapshot, 'bank' | 'now' | 'rulebook' | 'published'>,
  { tenors, passThrough, behaviour, neverReprices }: ShockAssumptions,
  sizeAt: (years: number) => number,
): Changes {
  const size = (years: number): Rate => BigInt(Math.round((sizeAt(years) * Number(HUNDRED_PERCENT)) / 100));
  const present = new Map(published.filter(({ at }) => at <= now).map(({ series, rate }) => [series, rate]));
  const sizeOf = (series: string): Rate => size(tenors[series] ?? 0);
  const point = endOf(now);
  const termsNow = { parameters, definitions: NO_CHANGES.definitions, now };
  const products: Record<string, Values> = {};
  const rateShifts: Record<string, RateShift> = {};

  for (const product of parameters.products(point)) {
    const [values, terms] = [
      parameters.valuesOf('product', product, point),
      parameters.productTerms(product, point),
    ];
    const rules = bank.catalogue.product(parameters.rulesOf(product, point, null) ?? '');
    const isLoan = rules?.link === 'collects';
    const sizeFor = (months: unknown): Rate =>
      size((typeof months === 'number' ? months : USUAL_MONTHS) / 12);
    const moved = (key: string, by: Rate): Values =>
      isLiteral(values[key]) && by !== 0n ? { [key]: formatRate(parseRate(String(values[key])) + by) } : {};
    const atTerm = sizeFor(terms.term_months);
    const monthsToDate =
      typeof terms.fixed_until === 'number'
        ? Math.max(terms.fixed_until - bank.calendar.dayOf(now), 0) / 30.4375
        : undefined;
    const atFix = sizeFor(terms.fixed_months ?? monthsToDate);

    let changed: Values = {};
    if (isLoan && neverReprices.includes(product)) {
      changed = moved('fixed_rate', atFix);
      rateShifts[product] = { own: null, borrowed: atTerm, offered: moved('rate', atTerm) };
    } else if (isLoan) {
      changed = { ...moved('rate', size(0)), ...moved('fixed_rate', atFix) };
      rateShifts[product] = { own: ownShift(size(0), null), borrowed: size(0), offered: {} };
    } else if (rules?.renew) {
      changed = moved('rate', atTerm);
      rateShifts[product] = { own: null, borrowed: atTerm, offered: {} };
    }

    const passing = Object.hasOwn(passThrough, product) ? passThrough[product] : undefined;
    if (passing) {
      const isFixed = values.fixed_rate !== undefined || (!isLoan && rules?.renew !== undefined);
      const atLength = isFixed ? (isLoan ? atFix : atTerm) : size(0);
      try {
        const known = [...present.keys()];
        const follows = passing.series !== undefined || !isLiteral(values.fixed_rate ?? values.rate ?? '0');
        const move = follows ? sizeOf(seriesFor(termsNow, product, passing.series, known)) : atLength;
        const taken = passedOn(0n, move, { ...passing, floor: -HUNDRED_PERCENT });
        if (terms.rate !== undefined)
          changed = {
            ...changed,
            ...withRates(termsNow, product, (rate) => formatRate(passedOn(rate, move, passing))),
          };
        if (!isFixed)
          rateShifts[product] = { own: ownShift(taken, passing.floor), borrowed: taken, offered: {} };
      } catch (error) {
        throw error instanceof RangeError
          ? new InvalidInput(`pass_through.${product}: ${error.message}`)
          : error;
      }
    }
    if (Object.keys(changed).length > 0) products[product] = changed;
  }

  return {
    ...NO_CHANGES,
    market: [...present].map(([series, rate]) => ({
      series,
      place: `series.${series}`,
      publications: [{ at: now, series, rate: rate + sizeOf(series) }],
    })),
    definitions: { ...NO_CHANGES.definitions, products },
    balanceSheet: 'constant',
    behaviour,
    rateShifts,
  };
}

function isLiteral(value: Json | undefined): value is string | number {
  return typeof value === 'string' || typeof value === 'number';
}

function ownShift(shift: Rate, floor: Rate | null): RateShift['own'] {
  return shift === 0n ? null : { shift: formatRate(shift), floor: floor === null ? null : formatRate(floor) };
}
