/**
 * The yearly rate at which dated payments are worth a sum today: a loan's APR, and a deposit's AER. These are for
 * people to compare offers by and move no money, so they alone are worked out in floating point.
 */

import { addMonths, civil, monthsSince, type Day } from '../calendar/day.js';
import type { Period } from '../calendar/period.js';

export interface Flow {
  readonly day: Day;
  readonly amount: number;
}

/** Due after whole periods, which compound, and a fraction of one more, which earns simple interest. */
export interface TimedFlow {
  readonly periods: number;
  readonly fraction?: number;
  readonly amount: number;
}

/** The rate for one period, as a fraction, at which the flows are worth `sum`. Null if none is. */
export function ratePerPeriod(sum: number, flows: readonly TimedFlow[]): number | null {
  // It searches the logarithm of the growth, since a short loan's effective rate can run to millions of percent.
  const worthAt = (force: number): number => {
    const rate = Math.expm1(force);
    let worth = 0;
    for (const { periods, fraction = 0, amount } of flows)
      worth += (amount * Math.exp(-force * periods)) / (1 + fraction * rate);
    return worth;
  };
  let [low, high] = [-4, 40];
  if (!(worthAt(low) >= sum && worthAt(high) < sum)) return null;
  while (high - low > 1e-13) {
    const middle = (low + high) / 2;
    if (worthAt(middle) > sum) low = middle;
    else high = middle;
  }
  return Math.expm1((low + high) / 2);
}

/** Percent, with a half rounded up. The search leaves an exact half a hair to either side, hence the nudge. */
export function formatYield(rate: number, decimals = 2): string {
  const scale = 10 ** decimals;
  return (Math.round(rate * 100 * scale + 1e-7) / scale + 0).toFixed(decimals);
}

/** As Annex I of the Consumer Credit Directive has it. The flows are in order. */
export function effectiveApr(advanced: Flow, flows: readonly Flow[]): number | null {
  const [first] = flows;
  if (!first) return null;
  const period = periodOf(flows) ?? { months: 1 };
  const yearsTo = (day: Day, unit: Period): number => {
    const { whole, days, yearLength } = intervalOf(advanced.day, day, unit);
    return ('months' in unit ? (whole * unit.months) / 12 : whole / 52) + days / yearLength;
  };
  const timeOf = (day: Day): number =>
    'months' in period
      ? yearsTo(first.day, { months: period.months % 12 === 0 ? 12 : 1 }) + monthsApart(first.day, day) / 12
      : yearsTo(day, period.days % 7 === 0 ? { days: 7 } : { months: 1 });
  return ratePerPeriod(
    advanced.amount,
    flows.map(({ day, amount }) => ({ periods: timeOf(day), amount })),
  );
}

/** As Appendix J of Regulation Z has it: the rate for the unit period, times the number of those in a year. */
export function nominalApr(advanced: Flow, flows: readonly Flow[]): number | null {
  const [first] = flows;
  if (!first) return null;
  const period = periodOf(flows) ?? periodOf([advanced, first]) ?? { days: 1 };
  const unit = ('months' in period ? period.months > 12 : period.days > 365) ? { months: 12 } : period;
  const [length, perYear] =
    'months' in unit
      ? [30 * unit.months, 12 / unit.months]
      : [unit.days, (unit.days % 7 === 0 ? 364 : 365) / unit.days];
  const { whole, days } = intervalOf(advanced.day, first.day, { months: 1 });
  const timed = flows.map(({ day, amount }) => {
    const elapsed = 'months' in unit ? 30 * (whole + monthsApart(first.day, day)) + days : day - advanced.day;
    return { periods: Math.floor(elapsed / length), fraction: (elapsed % length) / length, amount };
  });
  const rate = ratePerPeriod(advanced.amount, timed);
  return rate === null ? null : rate * perYear;
}

/** Whole periods counted back from `to`, the days left over, and the length of the year that ends with those days. */
export function intervalOf(
  from: Day,
  to: Day,
  unit: Period,
): { whole: number; days: number; yearLength: number } {
  const back = (count: number): Day =>
    'months' in unit ? addMonths(to, -count * unit.months) : to - count * unit.days;
  let whole = Math.floor('months' in unit ? monthsSince(from, to) / unit.months : (to - from) / unit.days);
  // From the 31st, the last day of a shorter month is a whole number of months on.
  const isWhole = 'months' in unit && addMonths(from, whole * unit.months) === to;
  if (!isWhole && back(whole) < from) whole -= 1;
  const stop = isWhole ? from : back(whole);
  return { whole, days: stop - from, yearLength: stop - addMonths(stop, -12) };
}

/** The commonest gap between the flows: in months, if they all keep to one date of the month. */
function periodOf(flows: readonly Flow[]): Period | undefined {
  const days = [...new Set(flows.map(({ day }) => day))];
  const date = Math.max(...days.map((day) => civil(day).date));
  const isMonthly = days.every((day) => civil(day).date === date || civil(day + 1).date === 1);
  const counts = new Map<number, number>();
  days.slice(1).forEach((day, index) => {
    const before = days[index] as Day;
    const gap = isMonthly ? monthsApart(before, day) : day - before;
    counts.set(gap, (counts.get(gap) ?? 0) + 1);
  });
  const [gap] = [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0] ?? [];
  return gap === undefined ? undefined : isMonthly ? { months: gap } : { days: gap };
}

function monthsApart(from: Day, to: Day): number {
  const [start, end] = [civil(from), civil(to)];
  return (end.year - start.year) * 12 + end.month - start.month;
}
