/** Prepared statements, for short transactions that come by the hundred each second and are mostly planning. */

import type { QuerySqlToken } from 'slonik';
import { MAX_CONNECTION_AGE_MS, type Transaction } from './pool.js';

/** A connection keeps each plan until it is recycled, so only so many are named in one connection's lifetime. */
const MAX_NAMES = 100;

const METHODS = ['query', 'any', 'anyFirst', 'one', 'oneFirst', 'maybeOne', 'maybeOneFirst'] as const;

const names = new Map<string, string>();
let namedSince = 0;
let serial = 0;

function named(query: QuerySqlToken): QuerySqlToken {
  if (names.size === MAX_NAMES && performance.now() - namedSince > MAX_CONNECTION_AGE_MS) names.clear();
  if (names.size === 0) namedSince = performance.now();
  if (names.size < MAX_NAMES && !names.has(query.sql)) names.set(query.sql, `daybook_${(serial += 1)}`);
  return Object.freeze({ ...query, name: names.get(query.sql) });
}

/**
 * The same transaction, with its statements prepared. A plan outlives the size of the table that it was made
 * for, so the transaction must have turned sequential scans off. Its statements must name the columns that they
 * return, since a migration that added one would break a prepared `select *`.
 */
export function preparing(transaction: Transaction): Transaction {
  const methods = METHODS.map((method) => [
    method,
    (query: QuerySqlToken) => transaction[method](named(query)),
  ]);
  return Object.assign(Object.create(transaction) as Transaction, Object.fromEntries(methods) as object);
}
