/** Rates that are within the limit as they are written, and that a move of what they track takes beyond it. */

import { formatDay } from '../../values/calendar/day.js';
import { abs } from '../../values/money/decimal.js';
import { formatRate, MAX_RATE } from '../../values/money/rate.js';
import type { Problem } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import type { Derivation } from './derivation.js';
import { comparePoints, type Point } from './history.js';
import { rateBy, type Formula } from './rates.js';
import { movesOf, type Step } from './timeline.js';
import { problemsFrom, replaceTracking, under } from './values.js';

export class RateLimit {
  readonly #derivation: Derivation;
  readonly #excesses = new WeakMap<Formula, readonly Step[]>();

  constructor(derivation: Derivation) {
    this.#derivation = derivation;
  }

  all(): Problem[] {
    const { subjects, rates } = this.#derivation;
    const tracked = (scope: 'product' | 'treasury', name: string): Problem[] =>
      (subjects[scope].get(name) ?? []).flatMap((epoch, index, epochs) =>
        this.of(epoch.values, epoch, epochs[index + 1]),
      );
    return [
      ...[...subjects.policy.keys()].flatMap((name) =>
        this.#problem(['policy', name], rates.timeline(name).steps.filter(isExcess)),
      ),
      ...under(['treasury'], tracked('treasury', '')),
      ...[...subjects.product.keys()].flatMap((name) => under(['products', name], tracked('product', name))),
    ];
  }

  /** Of the tracking rates among values that stand from one point until another, or for ever. */
  of(values: Values, from: Point, until?: Point): Problem[] {
    const found: Problem[] = [];
    const isWithin = (step: Step): boolean =>
      comparePoints(step, from) > 0 && (!until || comparePoints(step, until) < 0);
    const check = (tracking: Values, path: Problem['path']): number =>
      found.push(
        ...this.#problem(path, this.#excessesOf(this.#derivation.rates.tracker(tracking)).filter(isWithin)),
      );
    // A value that is wrong in another way is for the other checks to report.
    for (const [key, value] of Object.entries(values))
      if (typeof value === 'object') problemsFrom(() => replaceTracking(value, check, [key]));
    return found;
  }

  #excessesOf(formula: Formula): readonly Step[] {
    const excesses =
      this.#excesses.get(formula) ??
      movesOf(formula.sources.map(({ timeline }) => timeline))
        .map((move) => ({ ...move, rate: rateBy(formula, move) }))
        .filter(isExcess);
    this.#excesses.set(formula, excesses);
    return excesses;
  }

  /** It names the last, so that an excess in a bank's past does not hide a new one. */
  #problem(path: Problem['path'], excesses: readonly Step[]): Problem[] {
    return excesses.slice(-1).map(({ at, rate }) => {
      const day = formatDay(this.#derivation.input.calendar.dayOf(at));
      return {
        path,
        message: `comes to ${formatRate(rate)}% on ${day}, beyond the limit of ${formatRate(MAX_RATE)}%`,
      };
    });
  }
}

function isExcess({ rate }: Step): boolean {
  return abs(rate) > MAX_RATE;
}
