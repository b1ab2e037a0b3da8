/** Market series and policies, each as a timeline derived when first asked for. */

import type { z } from 'zod';
import type { Calendar } from '../../values/calendar/calendar.js';
import type { Rate } from '../../values/money/rate.js';
import type { Catalogue } from '../catalogue.js';
import { reasonOf } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import type { Kinds } from '../kinds.js';
import { Memo } from '../../values/memo.js';
import { tracking } from '../policies/tracking.js';
import { MAX_LAG_DAYS, type Move, type Policy, type Source } from '../policy.js';
import { versionName, type Terms } from '../product.js';
import type { Epoch } from './epochs.js';
import { comparePoints, type TermsChange, type Point, type Publication } from './history.js';
import { delayed, lagged, movesOf, stepAt, withoutRepeats, type Step, type Timeline } from './timeline.js';
import { BadValues, parseEach, unknownKeys } from './values.js';

const MAX_CHAIN = 32;

/** The policies being derived, outermost first. It is passed along, since a derivation may be stopped part-way. */
type Chain = readonly string[];

/** A policy version with one set of terms. */
export interface Formula {
  readonly policy: Policy;
  readonly terms: Terms;
  readonly sources: readonly { readonly key: string; readonly source: Source; readonly timeline: Timeline }[];
}

export interface RatesInput {
  readonly calendar: Calendar;
  readonly catalogue: Catalogue;
  readonly kinds: Kinds;
  readonly series: ReadonlyMap<string, readonly Publication[]>;
  readonly policies: ReadonlyMap<string, readonly Epoch[]>;
}

export class Rates {
  readonly #input: RatesInput;
  readonly #shapes = new Memo<Policy, z.ZodRawShape>();
  readonly #timelines = new Memo<string, Timeline>();
  readonly #readings = new Memo<string, Timeline>(256);
  readonly #formulas = new Memo<Epoch, Formula>();
  readonly #trackers = new Memo<string, Formula>(10_000);

  constructor(input: RatesInput) {
    this.#input = input;
  }

  timeline(name: string, chain: Chain = []): Timeline {
    return this.#timelines.get(name, () => {
      const epochs = this.#input.policies.get(name);
      if (epochs) return this.#derive(name, epochs, chain);
      const publications = this.#input.series.get(name);
      if (publications) return { steps: withoutRepeats(publications) };
      throw new Error(`there is no market series or policy named "${name}"`);
    });
  }

  /** Of a named policy, while one set of its values holds. */
  formula(epoch: Epoch, chain: Chain = []): Formula {
    return this.#formulas.get(epoch, ({ rules = versionName(tracking), values }) => {
      const policy = this.#input.catalogue.policy(rules);
      if (!policy) throw new Error(`this build has no policy rules "${rules}"`);
      return this.#formulaOf(policy, values, chain);
    });
  }

  /** Of a `{ tracks }` value. */
  tracker(values: Values): Formula {
    return this.#trackers.get(JSON.stringify(values), () => {
      const unknown = unknownKeys(values, Object.keys(this.shape(tracking)));
      if (unknown.length > 0) throw new BadValues(unknown);
      return this.#formulaOf(tracking, values, []);
    });
  }

  shape(policy: Policy): z.ZodRawShape {
    return this.#shapes.get(policy, () => policy.parameters(this.#input.kinds));
  }

  #formulaOf(policy: Policy, values: Values, chain: Chain): Formula {
    const { terms, problems } = parseEach(this.shape(policy), (key) => values[key]);
    if (problems.length > 0) throw new BadValues(problems);
    const fault = policy.check?.(Object.freeze(terms));
    if (fault) throw new Error(fault);
    const sources = Object.entries(policy.sources(terms));
    return {
      policy,
      terms,
      sources: sources.map(([key, source]) => ({ key, source, timeline: this.#read(source, chain) })),
    };
  }

  #read(
    { name, risesAfterDays: rises = 0, cutsAfterDays: cuts = 0, daysAgo = 0 }: Source,
    chain: Chain,
  ): Timeline {
    if (
      ![rises, cuts, daysAgo].every((days) => Number.isInteger(days) && days >= 0 && days <= MAX_LAG_DAYS)
    ) {
      throw new Error(`a lag must be a whole number of days from 0 to ${MAX_LAG_DAYS}`);
    }
    return this.#readings.get(`${rises} ${cuts} ${daysAgo} ${name}`, () => {
      const { calendar } = this.#input;
      const source = this.timeline(name, chain);
      const held = rises > 0 || cuts > 0 ? lagged(source, rises, cuts, calendar) : source;
      return daysAgo > 0 ? delayed(held, daysAgo, calendar) : held;
    });
  }

  #derive(name: string, epochs: readonly Epoch[], chain: Chain): Timeline {
    if (chain.includes(name)) {
      throw new Error(
        `policies track each other in a cycle: ${[...chain.slice(chain.indexOf(name)), name].join(' > ')}`,
      );
    }
    if (chain.length >= MAX_CHAIN) throw new Error(`policies are chained more than ${MAX_CHAIN} deep`);
    const steps: Step[] = [];
    let reached: Point = { at: 0, ordinal: 0 };
    try {
      for (const [index, epoch] of epochs.entries()) {
        reached = epoch;
        const formula = this.formula(epoch, [...chain, name]);
        let before: Move | undefined;
        for (const move of movesWithin(formula, epoch, index === 0, epochs[index + 1])) {
          reached = move;
          const rate = rateBy(formula, move, before);
          steps.push({ at: move.at, ordinal: move.ordinal, cause: move.cause, rate });
          if (comparePoints(move, epoch) >= 0) before = { rate, rates: sourceRates(formula, move) };
        }
      }
      return { steps: withoutRepeats(steps) };
    } catch (error) {
      const failure = {
        at: reached.at,
        ordinal: reached.ordinal,
        reason: `policy ${name}: ${reasonOf(error)}`,
      };
      return { steps: withoutRepeats(steps), failure };
    }
  }
}

export function sourceRates({ sources }: Formula, point: Point): Record<string, Rate> {
  const rates: Record<string, Rate> = {};
  for (const { key, timeline } of sources) rates[key] = stepAt(timeline, point).rate;
  return rates;
}

export function rateBy(formula: Formula, point: Point, before?: Move): Rate {
  const rate: unknown = formula.policy.rate(formula.terms, sourceRates(formula, point), before);
  if (typeof rate === 'bigint') return rate;
  throw new Error(`${versionName(formula.policy)} must give its rate as a bigint, not a ${typeof rate}`);
}

/** A policy's first terms reach back through its sources' history, so that a lag on it has a past to read. */
function movesWithin(
  formula: Formula,
  epoch: Epoch,
  isFirst: boolean,
  next: Epoch | undefined,
): TermsChange[] {
  const moves = movesOf(formula.sources.map(({ timeline }) => timeline)).filter(
    (move) => (isFirst || comparePoints(move, epoch) > 0) && (!next || comparePoints(move, next) < 0),
  );
  return [epoch, ...moves].sort(comparePoints);
}
