/** A rate through time, and the lags that turn one such history into another. */

import type { Calendar } from '../../values/calendar/calendar.js';
import type { Instant } from '../../values/calendar/day.js';
import type { Rate } from '../../values/money/rate.js';
import { comparePoints, type TermsChange, type Point } from './history.js';

export interface Step extends TermsChange {
  readonly rate: Rate;
  /** Behind a lag: the point at which the source took this rate. */
  readonly origin?: Point;
}

export interface Timeline {
  /** In order, each with a new rate. The first also holds for all time before it. */
  readonly steps: readonly Step[];
  /** Where the rate stops being known, as when this build lacks a later version of a policy. */
  readonly failure?: Point & { readonly reason: string };
}

/** A lag ends before anything else at its instant. */
const LAG_ORDINAL = Number.MIN_SAFE_INTEGER;

/** The index of the last of `points` at or before `point`, or -1. */
export function indexAt(points: readonly Point[], { at, ordinal }: Point): number {
  let low = 0;
  let high = points.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const each = points[middle] as Point;
    // Spelt out, since `comparePoints` meets points of too many shapes to be quick.
    if (each.at < at || (each.at === at && each.ordinal <= ordinal)) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** As `indexAt`, where nearly every point has the same answer as the one before. */
export class Cursor {
  readonly #points: readonly Point[];
  readonly #instants: Float64Array;
  /** How many points were at or before the last that was asked about. */
  #passed = 0;

  constructor(points: readonly Point[]) {
    this.#points = points;
    this.#instants = Float64Array.from([-Infinity, ...points.map(({ at }) => at), Infinity]);
  }

  indexAt(point: Point): number {
    const { at } = point;
    const isBetween =
      at > (this.#instants[this.#passed] as Instant) && at < (this.#instants[this.#passed + 1] as Instant);
    if (!isBetween) this.#passed = indexAt(this.#points, point) + 1;
    return this.#passed - 1;
  }
}

export function stepAt({ steps, failure }: Timeline, point: Point): Step {
  const step = steps[Math.max(indexAt(steps, point), 0)];
  if (!step || (failure && comparePoints(failure, point) <= 0)) throw new Error(failure?.reason);
  return step;
}

/** Every point at which any of the timelines moves or fails, in order. */
export function movesOf(timelines: readonly Timeline[]): TermsChange[] {
  return timelines
    .flatMap(({ steps, failure }): readonly TermsChange[] =>
      failure ? [...steps, { ...failure, cause: null }] : steps,
    )
    .sort(comparePoints);
}

export function withoutRepeats(steps: readonly Step[]): Step[] {
  return steps.filter((step, index) => step.rate !== steps[index - 1]?.rate);
}

export function delayed(source: Timeline, days: number, calendar: Calendar): Timeline {
  const steps = settled(source.steps).map((step) => {
    const origin = step.origin ?? step;
    return { ...step, at: calendar.addDays(step.at, days), ordinal: LAG_ORDINAL, origin };
  });
  return { ...source, steps: withoutRepeats(steps.sort(comparePoints)) };
}

/**
 * The rate stays where it was, but no lower than the source's lowest over the last `rises` days and no
 * higher than its highest over the last `cuts`. With one lag, that is simply the lowest or the highest.
 */
export function lagged(source: Timeline, rises: number, cuts: number, calendar: Calendar): Timeline {
  const history = settled(source.steps);
  const lowest = new Window(history, rises, calendar, (a, b) => a < b);
  const highest = new Window(history, cuts, calendar, (a, b) => a > b);
  const known: Timeline = { steps: source.steps };
  const steps: Step[] = [];
  let held = source.steps[0];
  let latest = held;
  for (const { at, ordinal } of [...source.steps, ...lowest.ends, ...highest.ends].sort(comparePoints)) {
    const current = stepAt(known, { at, ordinal });
    if (at !== steps.at(-1)?.at) held = latest;
    const [low, high] = [lowest.extreme(at, current), highest.extreme(at, current)];
    latest = !held || held.rate < low.rate ? low : held.rate > high.rate ? high : held;
    steps.push({ at, ordinal, rate: latest.rate, cause: latest.cause, origin: latest });
  }
  return { ...source, steps: withoutRepeats(steps) };
}

/** Without the rates that were replaced within their own instant: those were never in force for any time. */
function settled(steps: readonly Step[]): Step[] {
  return steps.filter((step, index) => index === 0 || step.at !== steps[index + 1]?.at);
}

/** The extreme of the last so many days, for instants that never go back. Each step enters and leaves once. */
class Window {
  /** When each step but the last leaves the window. */
  readonly ends: readonly Point[];
  readonly #steps: readonly Step[];
  readonly #beats: (a: Rate, b: Rate) => boolean;
  readonly #contenders: { step: Step; end: Instant }[] = [];
  #entered = 0;
  #left = 0;

  constructor(
    steps: readonly Step[],
    days: number,
    calendar: Calendar,
    beats: (a: Rate, b: Rate) => boolean,
  ) {
    this.#steps = steps;
    this.#beats = beats;
    this.ends = steps
      .slice(1)
      .map(({ at }) => ({ at: days ? calendar.addDays(at, days) : at, ordinal: LAG_ORDINAL }));
  }

  extreme(at: Instant, current: Step): Step {
    const contenders = this.#contenders;
    for (let step; (step = this.#steps[this.#entered]) && step.at < at; this.#entered += 1) {
      while (contenders.length > this.#left && this.#beats(step.rate, contenders.at(-1)?.step.rate ?? 0n)) {
        contenders.pop();
      }
      contenders.push({ step, end: this.ends[this.#entered]?.at ?? Infinity });
    }
    while ((contenders[this.#left]?.end ?? Infinity) <= at) this.#left += 1;
    const best = contenders[this.#left]?.step;
    return !best || this.#beats(current.rate, best.rate) ? current : best;
  }
}
