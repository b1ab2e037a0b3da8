/** A yield curve: continuously compounded zero rates, linear between its tenors and flat beyond them. */

import type { Day } from '../../values/calendar/day.js';
import { readWith } from '../../values/fields.js';

export interface CurvePoint {
  readonly years: number;
  /** Percent a year. */
  readonly rate: number;
}

export interface Curve {
  /** At least one, in order of tenor. */
  readonly points: readonly CurvePoint[];
  /** The file, and its sheet, unless the curve was written out. */
  readonly source?: string;
  /** The day of the row used, where the file has a curve for each day. */
  readonly day?: Day;
}

const DAYS_A_YEAR = 365;
const MAX_YEARS = 150;

/** Each unit's words, and how many of it make a year. */
const UNITS = [
  [/^(?:y|yrs?|years?|jahren?|jahr|ans?)$/i, 1],
  [/^(?:m|mos?|mths?|months?|monaten?|monat|mois)$/i, 12],
  [/^(?:w|wks?|weeks?|wochen?)$/i, DAYS_A_YEAR / 7],
  [/^(?:d|days?|tagen?|tag|jours?)$/i, DAYS_A_YEAR],
] as const;

const OVERNIGHT = /^(?:o\/?n|overnight)$/i;
const TENOR = /^(\d{1,5}(?:[.,]\d{1,20})?)[ -]?(\p{L}{0,8})\.?$/u;

/** How many of the unit that a word names make a year, if it names one. */
export function perYear(word: string): number | undefined {
  return UNITS.find(([words]) => words.test(word))?.[1];
}

/** Whether it is a tenor, or a plain number that would be one given a unit. */
export function looksLikeTenor(text: string): boolean {
  const unit = TENOR.exec(text.normalize('NFKC'))?.[2];
  return unit === undefined ? OVERNIGHT.test(text) : unit === '' || perYear(unit) !== undefined;
}

/** `18m` in years. A plain number needs `plainPerYear`. Throws a RangeError. */
export function parseTenor(text: string, plainPerYear?: number): number {
  if (OVERNIGHT.test(text)) return 1 / DAYS_A_YEAR;
  const [, count, unit] = TENOR.exec(text.normalize('NFKC')) ?? [];
  const parts = unit ? perYear(unit) : plainPerYear;
  if (count === undefined || parts === undefined)
    throw new RangeError(`"${text}" is not a tenor such as 1d, 2w, 6m or 5y`);
  const years = Number(count.replace(',', '.')) / parts;
  if (years > MAX_YEARS) throw new RangeError(`"${text}" is past the limit of ${MAX_YEARS} years`);
  return years;
}

/** A field that holds a tenor, as years. */
export const tenor = readWith((text) => parseTenor(text));

/** In the largest unit that it is a whole number of, to within a file's rounding. */
export function formatTenor(years: number): string {
  for (const [unit, parts] of [
    ['y', 1],
    ['m', 12],
    ['d', DAYS_A_YEAR],
  ] as const) {
    const count = Math.round(years * parts);
    if (Math.abs(count / parts - years) < 1e-6) return `${count}${unit}`;
  }
  return `${Number(years.toFixed(6))}y`;
}

/** Percent a year. */
export function zeroRate({ points }: Curve, years: number): number {
  const next = points.findIndex((point) => point.years >= years);
  const to = points.at(next) as CurvePoint;
  const from = points[next - 1];
  if (!from) return to.rate;
  return from.rate + ((to.rate - from.rate) * (years - from.years)) / (to.years - from.years);
}

/** What 1 is worth today when it is due in this many years, at a continuous rate in percent. */
export function discountFactor(rate: number, years: number): number {
  return Math.exp((-rate / 100) * years);
}
