/** From tenors and rates as they were written to a curve's points. */

import { Unreadable } from '../../scenario/files/findings.js';
import { cleanRate } from '../../scenario/files/numbers.js';
import { formatTenor, type CurvePoint } from './curve.js';

const MAX_TENORS = 2000;
/** Percent, either side of zero. More is far more likely to be basis points. */
const MAX_RATE = 100;

export interface WrittenPoint {
  readonly tenor: string;
  readonly rate: string;
  readonly place: string;
}

/** What `read` gives, with its RangeError put at a place. */
export function readAt<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof RangeError ? new Unreadable(place, error.message) : error;
  }
}

/** In order of tenor. Throws `Unreadable`. */
export function pointsOf(
  written: readonly WrittenPoint[],
  yearsOf: (tenor: string) => number,
  percentOf: (rate: string) => string = cleanRate,
): CurvePoint[] {
  const byTenor = new Map<string, CurvePoint>();
  for (const { tenor, rate: text, place } of written) {
    const point = readAt(place, () => ({ years: yearsOf(tenor), rate: Number(percentOf(text)) }));
    if (Math.abs(point.rate) > MAX_RATE)
      throw new Unreadable(place, `"${text}" is past the limit of ${MAX_RATE}%; give the rate in percent`);
    const name = formatTenor(point.years);
    const { rate = point.rate } = byTenor.get(name) ?? {};
    if (rate !== point.rate) throw new Unreadable(place, `the tenor ${name} already has the rate ${rate}`);
    if (byTenor.set(name, point).size > MAX_TENORS)
      throw new Unreadable(place, `is past the limit of ${MAX_TENORS} tenors`);
  }
  return [...byTenor.values()].sort((a, b) => a.years - b.years);
}
