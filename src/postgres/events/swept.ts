/** The events that shards sweep across the book: each start of day, and each change that accounts share. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Instant } from '../../values/calendar/day.js';
import { asTimestamp, column, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { table, type Bank } from '../bank/bank.js';

export const SweptRow = z.object({
  id: column.number,
  root_id: column.number,
  kind: z.string(),
  at: column.instant,
  ordinal: column.number,
  stalled: z.boolean(),
});

export type SweptRow = z.infer<typeof SweptRow>;

/** Every pending one, to be narrowed with `and`. */
export function selectSwept(bank: Bank): FragmentSqlToken {
  return sql.fragment`
    select id, root_id, kind, at, ordinal, held as stalled from ${table(bank, 'events')} where status = 'pending' and swept`;
}

/** Those pending by an instant, in order. */
export function readSwept(session: Session, bank: Bank, by: Instant): Promise<readonly SweptRow[]> {
  return session.any(
    sql.type(SweptRow)`${selectSwept(bank)} and at <= ${asTimestamp(by)} order by at, ordinal`,
  );
}

export function stallEvent(bank: Bank, id: number): Write {
  return sql.fragment`update ${table(bank, 'events')} set held = true where id = ${id}`;
}

/** Lets every stalled event be swept again, now that an account that stalled it may have been freed. */
export function resumeStalled(bank: Bank): Write {
  return sql.fragment`update ${table(bank, 'events')} set held = false where status = 'pending' and swept and held`;
}
