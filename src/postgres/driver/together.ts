/** Several statements in one round trip. */

import { sql, type FragmentSqlToken, type QuerySqlToken } from 'slonik';
import type { z } from 'zod';
import { template, type Write } from './columns.js';
import { dispatch } from './pipeline.js';
import type { Session } from './pool.js';

/** Runs statements that change different rows as one. None sees another's rows. `first` is a `select`, which runs before them. */
export async function writeTogether(
  session: Session,
  writes: readonly (Write | null)[],
  first?: FragmentSqlToken,
): Promise<void> {
  if (writes.some((write) => write !== null))
    await dispatch(session, sql.fragment`${withWrites(writes)} ${first ?? sql.fragment`select`}`);
  else if (first) await dispatch(session, first);
}

const names = new WeakMap<Write, string>();

/** A query to put among writes, so that those after it can read its rows by this name. It is run once. */
export function named(name: string, query: FragmentSqlToken): Write {
  names.set(query, name);
  return query;
}

/** A `with` clause that runs one or more writes beside the statement that follows it. */
export function withWrites(writes: readonly (Write | null)[]): FragmentSqlToken {
  const present = writes.filter((write) => write !== null);
  const parts = present.map(
    (write, index) => `${index === 0 ? 'with' : '),'} ${names.get(write) ?? `write_${index}`} as (`,
  );
  return template([...parts, ')'], present);
}

type Results<Queries extends readonly QuerySqlToken<z.ZodType>[]> = {
  [Index in keyof Queries]: z.infer<Queries[Index]['parser']>;
};

/** Each query gives one row, and no two have a column's name in common. */
export async function readTogether<Queries extends readonly QuerySqlToken<z.ZodType>[]>(
  session: Session,
  ...queries: Queries
): Promise<Results<Queries>> {
  const parts = queries.map((_, index) => (index === 0 ? '(' : `) read_${index}, (`));
  const row: unknown = await session.one(
    sql.unsafe`select * from ${template([...parts, ') last'], queries)}`,
  );
  return queries.map(({ parser }) => parser.parse(row)) as Results<Queries>;
}
