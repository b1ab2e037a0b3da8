/** Reading the values that people write: tracking rates within them, and what is wrong with them. */

import { z } from 'zod';
import { reasonOf, wordProblem, type Problem } from '../../values/errors.js';
import { isValues, type Json, type Values } from '../../values/json.js';

const MAX_DEPTH = 16;

/** An error that keeps its problems' places, so that a check can list them and a look-up can throw it. */
export class BadValues extends Error {
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    super(problems.map(wordProblem).join('; '));
    this.problems = problems;
  }
}

export function under(path: Problem['path'], problems: readonly Problem[]): Problem[] {
  return problems.map((problem) => ({ ...problem, path: [...path, ...problem.path] }));
}

function problemsIn(thrown: unknown): readonly Problem[] {
  return thrown instanceof BadValues ? thrown.problems : [{ path: [], message: reasonOf(thrown) }];
}

/** What `attempt` throws, as problems. */
export function problemsFrom(attempt: () => unknown): readonly Problem[] {
  try {
    attempt();
    return [];
  } catch (error) {
    return problemsIn(error);
  }
}

/** Runs `read`, placing under `path` whatever it throws. */
export function placed<T>(path: Problem['path'], read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw placedUnder(path, error);
  }
}

export function placedUnder(path: Problem['path'], thrown: unknown): BadValues {
  return new BadValues(under(path, problemsIn(thrown)));
}

export function isTracking(value: Json | undefined): value is Values {
  return isValues(value) && Object.hasOwn(value, 'tracks');
}

/** The margin in an account's own `rate: { margin }`, which follows its product's rate. */
export function marginIn(value: Json | undefined): Json | undefined {
  return isValues(value) && Object.keys(value).length === 1 ? value.margin : undefined;
}

/** A copy of a value with each tracking rate in it, at any depth, replaced. */
export function replaceTracking(
  value: Json,
  replace: (tracking: Values, path: Problem['path']) => Json,
  path: Problem['path'] = [],
): Json {
  if (typeof value !== 'object' || value === null) return value;
  if (path.length > MAX_DEPTH)
    throw new BadValues([{ path, message: `is nested more than ${MAX_DEPTH} deep` }]);
  if (isTracking(value)) return replace(value, path);
  const within = (each: Json, key: string | number): Json => replaceTracking(each, replace, [...path, key]);
  if (Array.isArray(value)) return value.map(within);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, within(each, key)]));
}

export function trackingIn(value: Json): Values[] {
  const found: Values[] = [];
  replaceTracking(value, (tracking) => found.push(tracking));
  return found;
}

/** Frozen, since every account with the same value shares the result. Throws BadValues. */
export function parseValue(schema: z.core.$ZodType, value: Json | undefined): unknown {
  const { data, error } = z.safeParse(schema, value);
  if (!error) return deepFreeze(data);
  if (value === undefined) throw new BadValues([{ path: [], message: 'is required' }]);
  throw new BadValues(
    error.issues.map(({ path, message }) => ({
      path: path.map((part) => (typeof part === 'number' ? part : String(part))),
      message,
    })),
  );
}

/** Parses each declared key that it can, and says what is wrong with the others. */
export function parseEach(
  shape: z.ZodRawShape,
  valueOf: (key: string) => Json | undefined,
): { terms: Record<string, unknown>; problems: Problem[] } {
  const entries: [string, unknown][] = [];
  const problems = Object.entries(shape).flatMap(([key, schema]) => {
    const entry: [string, unknown] = [key, undefined];
    entries.push(entry);
    return under(
      [key],
      problemsFrom(() => (entry[1] = parseValue(schema, valueOf(key)))),
    );
  });
  return { terms: Object.fromEntries(entries), problems };
}

export function unknownKeys(values: Values, known: readonly string[]): Problem[] {
  return Object.keys(values)
    .filter((key) => !known.includes(key))
    .map((key) => ({ path: [key], message: `is not a parameter here; there are ${known.join(', ')}` }));
}

function deepFreeze<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
