/** Writing roots, and ending events. */

import { sql, type QuerySqlToken } from 'slonik';
import { z } from 'zod';
import type { Root } from '../../core/record.js';
import { dayRoot } from '../../core/sweep.js';
import type { Day } from '../../values/calendar/day.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, asTimestamp, column, insertRows, type Columns, type Write } from '../driver/columns.js';
import { dispatch } from '../driver/pipeline.js';
import type { Session } from '../driver/pool.js';
import { withWrites } from '../driver/together.js';

const ROOT_COLUMNS: Columns<Root> = {
  id: ['int8', (root) => root.id],
  root_id: ['int8', (root) => root.id],
  kind: ['text', (root) => root.kind],
  at: ['instant', (root) => root.at],
  ordinal: ['int8', (root) => root.ordinal],
  status: ['text', (root) => root.status],
  swept: ['bool', (root) => root.swept ?? false],
  raised_by: ['text', (root) => root.raisedBy],
  source: ['text', (root) => root.source],
  account: ['text', (root) => root.account ?? null],
  data: ['json', (root) => root.data ?? null],
  workflow: ['text', (root) => root.workflow ?? null],
};

const Ids = z.object({ ids: z.array(z.number()) });

/** Ids in rising order. One that goes unused leaves a gap, and nothing else. */
export function eventIdsQuery(bank: Bank, count: number): QuerySqlToken<typeof Ids> {
  return sql.type(Ids)`
    select coalesce(json_agg(nextval(${`${bank.schema}.events_id_seq`})), '[]') as ids
    from generate_series(1, ${count})`;
}

export async function takeEventIds(session: Session, bank: Bank, count: number): Promise<number[]> {
  return count === 0 ? [] : session.oneFirst(eventIdsQuery(bank, count));
}

const Id = z.object({ id: column.number });

export async function takeEventId(session: Session, bank: Bank): Promise<number> {
  return session.oneFirst(sql.type(Id)`select nextval(${`${bank.schema}.events_id_seq`}) as id`);
}

export function insertRoots(bank: Bank, roots: readonly Root[]): Write | null {
  if (roots.length === 0) return null;
  const wall = bank.database.wall.now();
  return sql.fragment`insert into ${table(bank, 'events')} ${insertRows(roots, {
    ...ROOT_COLUMNS,
    done_at: ['instant', (root) => (root.status === 'done' ? wall : null)],
  })}`;
}

/** Writes a day's root, in one statement with the other writes that start the day. Returns its id. */
export function raiseDay(
  session: Session,
  bank: Bank,
  day: Day,
  writes: readonly (Write | null)[],
): Promise<number> {
  const { kind, at, ordinal, raisedBy, source } = dayRoot(bank.calendar, day);
  return session.oneFirst(sql.type(Id)`
    ${withWrites(writes)}
    insert into ${table(bank, 'events')} (id, root_id, kind, at, ordinal, status, swept, raised_by, source)
    select id, id, ${kind}, ${asTimestamp(at)}, ${ordinal}, 'pending', true, ${raisedBy}, ${source}
    from nextval(${`${bank.schema}.events_id_seq`}) id
    returning id`);
}

/** Ends pending events' own work. A root then waits, until `settleRoots` finds nothing parked under it. */
export function endEvents(bank: Bank, ids: readonly number[]): Write | null {
  if (ids.length === 0) return null;
  return sql.fragment`
    update ${table(bank, 'events')}
    set status = case when parent_id is null then 'waiting' else 'done' end,
      done_at = case when parent_id is not null then now() end, held = false
    where id = any (${arrayOf('int8', ids)})`;
}

export async function settleRoots(session: Session, bank: Bank, roots: readonly number[]): Promise<void> {
  if (roots.length === 0) return;
  await dispatch(session, sql.fragment`select ${table(bank, 'settle_roots')}(${arrayOf('int8', roots)})`);
}

/** Withdraws roots whose instants have not come. */
export function cancelRoots(bank: Bank, ids: readonly number[]): Write | null {
  if (ids.length === 0) return null;
  return sql.fragment`
    update ${table(bank, 'events')} set status = 'cancelled', done_at = now() where id = any (${arrayOf('int8', ids)})`;
}

export function findRootWithSource(session: Session, bank: Bank, source: string): Promise<number | null> {
  return session.maybeOneFirst(
    sql.type(Id)`select id from ${table(bank, 'events')} where source = ${source}`,
  );
}
