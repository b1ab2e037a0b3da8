/** The time between one regular date and the next. */

import { addMonths, type Day } from './day.js';

export type Period = { readonly months: number } | { readonly days: number };

export function parsePeriod(text: string): Period {
  const [, count = '1', unit] = /^(?:([1-9]\d{0,3}) *)?(day|week|month|year)s?$/.exec(text) ?? [];
  if (!unit) throw new RangeError(`"${text}" is not a period such as 2 weeks or 1 month`);
  const size = Number(count) * (unit === 'week' ? 7 : unit === 'year' ? 12 : 1);
  const isMonths = unit === 'month' || unit === 'year';
  if (size > (isMonths ? 60 : 1826)) throw new RangeError(`"${text}" is longer than five years`);
  return isMonths ? { months: size } : { days: size };
}

/** In the largest unit that fits. */
export function formatPeriod(period: Period): string {
  const [size, unit, larger, per] =
    'months' in period ? [period.months, 'month', 'year', 12] : [period.days, 'day', 'week', 7];
  const [count, name] = size % per === 0 ? [size / per, larger] : [size, unit];
  return `${count} ${name}${count === 1 ? '' : 's'}`;
}

/** Count from one anchor, and a date that a short month has clamped never drifts. */
export function addPeriods(anchor: Day, period: Period, count: number): Day {
  return 'months' in period ? addMonths(anchor, count * period.months) : anchor + count * period.days;
}
