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
