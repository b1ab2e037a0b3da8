/** The figures of the Basel Committee's standard on interest rate risk in the banking book (SRP31, July 2024). */

import { addMonths, type Day } from '../../values/calendar/day.js';
import type { Case, RiskPack, Shock } from './pack.js';

/** In percentage points. */
export type Sizes = RiskPack['shocks'];

export type Floor = RiskPack['floor'];

/** Parallel, short and long, in basis points. */
const SIZES: Readonly<Record<string, readonly [number, number, number]>> = {
  ARS: [400, 500, 300],
  AUD: [350, 425, 300],
  BRL: [400, 500, 300],
  CAD: [200, 275, 175],
  CHF: [175, 250, 200],
  CNY: [225, 300, 150],
  EUR: [225, 350, 200],
  GBP: [275, 425, 250],
  HKD: [225, 375, 200],
  IDR: [400, 500, 300],
  INR: [325, 475, 225],
  JPY: [100, 100, 100],
  KRW: [225, 350, 225],
  MXN: [400, 500, 200],
  RUB: [400, 500, 300],
  SAR: [275, 375, 250],
  SEK: [275, 425, 200],
  SGD: [175, 250, 225],
  TRY: [400, 500, 300],
  USD: [200, 300, 225],
  ZAR: [325, 500, 300],
};

export function baselSizes(currency: string): Sizes | undefined {
  const sizes = SIZES[currency];
  return sizes && { parallel: sizes[0] / 100, short: sizes[1] / 100, long: sizes[2] / 100 };
}

/** In percentage points, before any floor. */
export function shockAt({ parallel, short, long }: Sizes, name: Case, years: number): number {
  const decay = Math.exp(-years / 4);
  const [near, far] = [short * decay, long * (1 - decay)];
  return {
    base: 0,
    parallel_up: parallel,
    parallel_down: -parallel,
    steepener: 0.9 * far - 0.65 * near,
    flattener: 0.8 * near - 0.6 * far,
    short_up: near,
    short_down: -near,
  }[name];
}

/** Each starts at this percent, and rises by so much a year until it is zero. */
export const FLOORS = { eu: { start: -1.5, rise: 0.03 }, pra: { start: -1, rise: 0.05 } } as const;

/** What is left of a move from `rate` once the floor has stopped it. A rate that is already lower stays where it is. */
export function floored(floor: Floor, rate: number, move: number, years: number): number {
  if (floor === 'none') return move;
  const lowest = Math.min(FLOORS[floor].start + FLOORS[floor].rise * years, 0);
  return Math.max(move, Math.min(lowest - rate, 0));
}

/** Of a loan's prepayment, and of a term deposit's early redemption. */
const MULTIPLIERS: Readonly<Record<Shock, { readonly prepayment: number; readonly attrition: number }>> = {
  parallel_up: { prepayment: 0.8, attrition: 1.2 },
  parallel_down: { prepayment: 1.2, attrition: 0.8 },
  steepener: { prepayment: 0.8, attrition: 0.8 },
  flattener: { prepayment: 1.2, attrition: 1.2 },
  short_up: { prepayment: 0.8, attrition: 1.2 },
  short_down: { prepayment: 1.2, attrition: 0.8 },
};

/** Customers do not respond to a shock of no size. */
export function multiplierOf(sizes: Sizes, name: Case, of: 'prepayment' | 'attrition'): number {
  const isNone = name === 'base' || [0, Infinity].every((years) => shockAt(sizes, name, years) === 0);
  return isNone ? 1 : MULTIPLIERS[name][of];
}

/** The most of a deposit that may be core, in percent, and the longest average life of that part. */
export const CORE_CAPS = {
  transactional: { core: 90, years: 5 },
  retail: { core: 70, years: 4.5 },
  wholesale: { core: 50, years: 4 },
} as const;

/** In percent of tier 1 capital. The limit on income is the European Union's; Basel sets none. */
export const OUTLIER_LIMITS = { eve: 15, income: 5 } as const;

/** Each includes its end, which is in months from today. Overnight ends tomorrow. */
export const BUCKETS: readonly { readonly name: string; readonly months: number }[] = [
  { name: 'overnight', months: 0 },
  { name: '1d-1m', months: 1 },
  { name: '1m-3m', months: 3 },
  { name: '3m-6m', months: 6 },
  { name: '6m-9m', months: 9 },
  { name: '9m-1y', months: 12 },
  { name: '1y-18m', months: 18 },
  { name: '18m-2y', months: 24 },
  ...[3, 4, 5, 6, 7, 8, 9, 10].map((end) => ({ name: `${end - 1}y-${end}y`, months: 12 * end })),
  { name: '10y-15y', months: 180 },
  { name: '15y-20y', months: 240 },
  { name: 'over-20y', months: Infinity },
];

/** The last day of each bucket. */
export function bucketEnds(today: Day): Day[] {
  return BUCKETS.map(({ months }) =>
    months === 0 ? today + 1 : months === Infinity ? Infinity : addMonths(today, months),
  );
}

export function bucketOf(ends: readonly Day[], day: Day): number {
  return ends.findIndex((end) => day <= end);
}
