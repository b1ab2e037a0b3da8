/** Several statements in one round trip. */

import { sql, type FragmentSqlToken, type QuerySqlToken } from 'slonik';
import type { z } from 'zod';
import { template, type Write } from './columns.js';
import { dispatch, dispatchParts } from './pipeline.js';
import type { Session } from './pool.js';

/** Runs statements that change different rows as one. None sees another's rows. `first` is a `select`, which runs before them. */
export async function writeTogether(
  session: Session,
  writes: readonly (Write | null)[],
  first?: FragmentSqlToken,
): Promise<void> {
  const present = writes.filter((write) => write !== null);
  if (present.length > 0)
    await dispatchParts(
      session,
      [...openingsOf(present), ') ', ''],
      [...present, first ?? sql.fragment`select`],
    );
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
  return template([...openingsOf(present), ')'], present);
}

function openingsOf(writes: readonly Write[]): string[] {
  return writes.map(
    (write, index) => `${index === 0 ? 'with' : '),'} ${names.get(write) ?? `write_${index}`} as (`,
  );
}

type Query = QuerySqlToken<z.ZodType>;

type ResultOf<Given> = Given extends Query ? z.infer<Given['parser']> : null;

type Results<Queries> = { [Index in keyof Queries]: ResultOf<Queries[Index]> };

/** Each query gives one row, and no two have a column's name in common. Null in place of one gives null. */
export async function readTogether<Queries extends readonly (Query | null)[]>(
  session: Session,
  ...queries: Queries
): Promise<Results<Queries>> {
  const present = queries.filter((query) => query !== null);
  const parts = present.map((_, index) => (index === 0 ? '(' : `) read_${index}, (`));
  const row: unknown = await session.one(
    sql.unsafe`select * from ${template([...parts, ') last'], present)}`,
  );
  return queries.map((query) => query && query.parser.parse(row)) as Results<Queries>;
}
