/** Several statements in one round trip. */

import { sql, type FragmentSqlToken, type QuerySqlToken } from 'slonik';
import type { z } from 'zod';
import { template, type Write } from './columns.js';
import type { Session } from './pool.js';

/** Runs statements that change different rows as one. None sees another's rows. */
export async function writeTogether(session: Session, writes: readonly (Write | null)[]): Promise<void> {
  if (writes.some((write) => write !== null)) await session.query(sql.unsafe`${withWrites(writes)} select`);
}

/** A `with` clause that runs one or more writes beside the statement that follows it. */
export function withWrites(writes: readonly (Write | null)[]): FragmentSqlToken {
  const present = writes.filter((write) => write !== null);
  const parts = present.map((_, index) => `${index === 0 ? 'with' : '),'} write_${index} as (`);
  return template([...parts, ')'], present);
}

/** Each query gives one row, and no two have a column's name in common. */
export async function readTogether<A extends z.ZodType, B extends z.ZodType, C extends z.ZodType>(
  session: Session,
  a: QuerySqlToken<A>,
  b: QuerySqlToken<B>,
  c: QuerySqlToken<C>,
): Promise<[z.infer<A>, z.infer<B>, z.infer<C>]> {
  const row: unknown = await session.one(sql.unsafe`select * from (${a}) a, (${b}) b, (${c}) c`);
  return [a.parser.parse(row), b.parser.parse(row), c.parser.parse(row)];
}
