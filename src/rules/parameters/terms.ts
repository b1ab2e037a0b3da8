/** Raw values to the terms that rules see. This runs for every account-day, so each stage is remembered. */

import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import { max, min } from '../../values/money/decimal.js';
import { formatRate, type Rate } from '../../values/money/rate.js';
import type { Problem } from '../../values/errors.js';
import type { Json, Values } from '../../values/json.js';
import { Memo } from '../../values/memo.js';
import type { Terms } from '../product.js';
import { mayTrack, NO_VALUES, ownValuesAt } from './epochs.js';
import { LAST_READ, type OwnHistory, type Point } from './history.js';
import { rateBy, type Formula, type Rates } from './rates.js';
import { Cursor, indexAt, movesOf } from './timeline.js';
import {
  BadValues,
  marginIn,
  parseEach,
  parseValue,
  placed,
  placedUnder,
  problemsFrom,
  replaceTracking,
} from './values.js';

const REMEMBERED_VALUES = 20_000;

interface Parsed {
  readonly terms: Terms;
  /** An unfrozen twin, which is several times quicker to copy. */
  readonly template: Terms;
  readonly problems: readonly Problem[];
}

/** An account's own values once so many of its settings apply, and the terms that they last gave over a product's. */
interface OwnReading {
  readonly count: number;
  readonly values: Values;
  readonly isSteady: boolean;
  over: Parsed | null;
  terms: Terms;
}

/** A version's parameters, with the values that have been read by them. It outlasts any one rulebook. */
export class Readers {
  readonly shape: z.ZodRawShape;
  readonly byKey = new Map<string, (value: Json) => unknown>();

  constructor(shape: z.ZodRawShape) {
    this.shape = shape;
    for (const [key, schema] of Object.entries(shape)) {
      const scalars = new Memo<Json, unknown>(REMEMBERED_VALUES);
      const objects = new Memo<string, unknown>(REMEMBERED_VALUES);
      const parse = (value: Json): unknown => parseValue(schema, value);
      this.byKey.set(key, (value) =>
        typeof value === 'object'
          ? objects.get(JSON.stringify(value), () => parse(value))
          : scalars.get(value, parse),
      );
    }
  }
}

/** The parameters that one version declares. */
export class Declared {
  readonly shape: z.ZodRawShape;
  readonly #rates: Rates;
  readonly #readers: Readers['byKey'];
  readonly #inPlaceOf: ReadonlyMap<string, string>;

  constructor({ shape, byKey }: Readers, rates: Rates, inPlaceOf: Readonly<Record<string, string>> = {}) {
    this.shape = shape;
    this.#rates = rates;
    this.#readers = byKey;
    this.#inPlaceOf = new Map(Object.entries(inPlaceOf));
  }

  resolve(value: Json, point: Point): Json {
    if (typeof value !== 'object') return value;
    return replaceTracking(value, (tracking, path) =>
      placed(path, () => formatRate(rateBy(this.#rates.tracker(tracking), point))),
    );
  }

  /** Writes over `terms` each of `values` that is declared here. */
  overlay(terms: Record<string, unknown>, values: Values, point: Point): void {
    for (const key in values) {
      const value = values[key] ?? null;
      const read = this.#readers.get(key);
      if (!read || value === null) continue;
      const other = this.#inPlaceOf.get(key);
      if (other !== undefined && (values[other] ?? null) === null) terms[other] = undefined;
      const margin = key === 'rate' && typeof value === 'object' ? marginIn(value) : undefined;
      try {
        terms[key] =
          margin === undefined
            ? read(this.resolve(value, point))
            : withMargin(terms[key], read(margin) as Rate);
      } catch (error) {
        throw placedUnder([key], error);
      }
    }
  }

  /** The formulas behind the tracking rates in `values`. One that is wrong is left for parsing to report. */
  formulas(values: Values): Formula[] {
    const found: Formula[] = [];
    for (const key of this.#readers.keys()) {
      problemsFrom(() =>
        replaceTracking(values[key] ?? null, (each) => found.push(this.#rates.tracker(each))),
      );
    }
    return found;
  }
}

/** A value that the product lacks, or has wrong, is no problem for an account that has its own. */
function requireOwn(problems: readonly Problem[], own: Values | null): void {
  const left = problems.filter(({ path }) => (own?.[path[0] ?? ''] ?? null) === null);
  if (left.length > 0) throw new BadValues(left);
}

/** A margin under the product's rate stops at zero, so that a cut does not have savers pay the bank. */
function withMargin(rate: unknown, margin: Rate): Rate {
  if (typeof rate !== 'bigint') throw new Error('has a margin, and the product has no rate to add it to');
  return max(rate + margin, min(rate, 0n));
}

/** One set of a product's values as one version reads them, through every move of the rates they track. */
export class TermsHistory {
  readonly #declared: Declared;
  readonly #values: Values;
  readonly #moves: Cursor;
  readonly #byMove: (Parsed | undefined)[];
  readonly #byContent = new Memo<string, Parsed>();

  constructor(declared: Declared, values: Values) {
    this.#declared = declared;
    this.#values = values;
    const moves = movesOf(
      declared.formulas(values).flatMap(({ sources }) => sources.map((each) => each.timeline)),
    );
    this.#moves = new Cursor(moves);
    this.#byMove = Array.from({ length: moves.length + 1 });
  }

  /** Throws BadValues. */
  at(point: Point, own: Values | null): Terms {
    const parsed = this.#parsedAt(point);
    if (parsed.problems.length > 0) requireOwn(parsed.problems, own);
    if (own === null) return parsed.terms;
    const terms = { ...parsed.template };
    this.#declared.overlay(terms, own, point);
    return terms;
  }

  /** With an account's own values at `point`. Unless they track a rate, it is one object until something changes. */
  forAccount(own: OwnHistory, point: Point, ratesAt: Point): Terms {
    const count = own.settings.length === 0 ? 0 : indexAt(own.settings, point) + 1;
    let read = own[LAST_READ] as OwnReading | undefined;
    if (read?.count !== count) {
      const values = ownValuesAt(own, point);
      read = own[LAST_READ] = { count, values, isSteady: !mayTrack(own), over: null, terms: NO_VALUES };
    }
    const over = this.#parsedAt(ratesAt);
    if (read.over !== over || !read.isSteady) {
      read.terms = this.at(ratesAt, read.values);
      read.over = over;
    }
    return read.terms;
  }

  /** Without any that has neither a value here nor a default. Throws BadValues. */
  given(point: Point): Terms {
    const { terms, problems } = this.#parsedAt(point);
    const wrong = problems.filter(({ path }) => this.#values[path[0] ?? ''] !== undefined);
    if (wrong.length > 0) throw new BadValues(wrong);
    return terms;
  }

  #parsedAt(point: Point): Parsed {
    return (this.#byMove[this.#moves.indexAt(point) + 1] ??= this.#parse(point));
  }

  #parse(point: Point): Parsed {
    const resolved: Json[] = [];
    const { terms, problems } = parseEach(this.#declared.shape, (key) => {
      const value = this.#values[key];
      if (value === undefined) return undefined;
      resolved.push(this.#declared.resolve(value, point));
      return resolved.at(-1);
    });
    // A source may move while a floor holds the rate still; the terms are then the same object.
    const content = JSON.stringify([resolved, problems]);
    return this.#byContent.get(content, () => ({
      // A frozen spread has a new shape each time, which slows every rule that reads it.
      terms: Object.freeze(Object.assign({}, terms)),
      template: terms,
      problems,
    }));
  }
}

/** For terms of one version. Most values are plain, and comparing them in depth would cost more than a rule. */
export function sameTerms(a: Terms, b: Terms): boolean {
  if (a === b) return true;
  for (const key in a) {
    const value = a[key];
    if (value !== b[key] && !(typeof value === 'object' && isDeepStrictEqual(value, b[key]))) return false;
  }
  return true;
}
