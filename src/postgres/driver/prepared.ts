/** Prepared statements, for those that come by the hundred each second and are mostly planning. */

import type { QuerySqlToken } from 'slonik';
import { MAX_CONNECTION_AGE_MS, type Session } from './pool.js';

/** A connection keeps each plan until it is recycled, so only so many are named in one connection's lifetime. */
const MAX_NAMES = 200;

const METHODS = ['query', 'any', 'anyFirst', 'one', 'oneFirst', 'maybeOne', 'maybeOneFirst'] as const;

const names = new Map<string, string>();
let namedSince = 0;
let serial = 0;

/** Undefined once there are too many. */
function statementName(text: string): string | undefined {
  if (names.size === MAX_NAMES && performance.now() - namedSince > MAX_CONNECTION_AGE_MS) names.clear();
  if (names.size === 0) namedSince = performance.now();
  if (names.size < MAX_NAMES && !names.has(text)) names.set(text, `daybook_${(serial += 1)}`);
  return names.get(text);
}

/**
 * The same session, with its statements prepared. A plan outlives the size of the table that it was made for,
 * so the session must have turned sequential scans off. Its statements must name the columns that they return,
 * since a migration that added one would break a prepared `select *`.
 */
export function preparing<S extends Session>(session: S): S {
  const methods = METHODS.map((method) => [
    method,
    (query: QuerySqlToken) => session[method](Object.freeze({ ...query, name: statementName(query.sql) })),
  ]);
  return Object.assign(Object.create(session) as S, Object.fromEntries(methods) as object, {
    isPreparing: true,
  });
}

/** Left to itself, Postgres plans a prepared statement afresh whenever its arrays are short. */
export function planModeOf(session: Session): 'force_generic_plan' | 'auto' {
  return 'isPreparing' in session ? 'force_generic_plan' : 'auto';
}
