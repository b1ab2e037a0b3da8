/** What is under way and what lies ahead. Each read stops at a stated number of rows, whatever the book's size. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { ORDER_RUN } from '../../core/runner/effects.js';
import { formatInstant } from '../../values/calendar/day.js';
import { arrayOf, asTimestamp, column } from '../driver/columns.js';
import { table, type Bank } from '../bank/bank.js';
import { readClock } from '../clock/clock.js';
import { stagedAhead } from '../events/staged-rows.js';
import { selectEvents } from './events.js';
import { withHeadlines, type Headline } from './headlines.js';

/** How many continuations, and how many staged rows, are looked at. */
const LOOKED_AT = 2000;

const LISTED = 12;

const Group = z.object({
  /** The first's. */
  at: column.instant,
  /** The first event; null for staged rows. */
  id: column.number.nullable(),
  kind: z.string(),
  count: column.number,
  /** The read stopped within this group, so it may have more. */
  is_cut: z.boolean(),
});

/** Like things on one day. */
export interface Entry extends Omit<z.infer<typeof Group>, 'at'> {
  readonly at: string;
  readonly event: Headline | undefined;
}

export interface Agenda {
  /** The roots with something due and unfinished, the earliest first. */
  readonly running: readonly (Headline & { due: number })[];
  readonly ahead: readonly Entry[];
}

export async function readAgenda(bank: Bank): Promise<Agenda> {
  const now = asTimestamp((await readClock(bank.database.pool, bank)).now);
  return { running: await readRunning(bank, now), ahead: await readAhead(bank, now) };
}

/** The account's continuations that have yet to run; those that wait on a person come last. */
export async function readScheduled(bank: Bank, account: string): Promise<Headline[]> {
  // Adding nothing keeps the planner from walking every pending event in order of time.
  const parked = sql.fragment`where account = ${account} and parent_id is not null and status in ('pending', 'waiting')
    and starts_with(step, ${ORDER_RUN}) is not true order by at + interval '0', id limit ${LISTED}`;
  return withHeadlines(bank, await selectEvents(bank, parked));
}

function pending(bank: Bank, swept: boolean, when: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`(
    select id, root_id, at, ordinal, swept, split_part(coalesce(step, kind), '.', 1) as kind from ${table(bank, 'events')}
    where status = 'pending' and swept = ${swept} and ${when} order by at, ordinal limit ${LOOKED_AT})`;
}

async function readRunning(bank: Bank, now: FragmentSqlToken): Promise<Agenda['running']> {
  const isDue = sql.fragment`at <= ${now}`;
  const roots = await bank.database.pool.any(sql.type(z.object({ id: column.number, due: column.number }))`
    select root_id as id, count(*) as due from (${pending(bank, true, isDue)} union all ${pending(bank, false, isDue)}) e
    group by root_id order by min(at), min(ordinal), root_id limit ${LISTED}`);
  const events = await readHeadlines(
    bank,
    roots.map(({ id }) => id),
  );
  return roots.flatMap(({ id, due }) =>
    events.filter((event) => event.id === id).map((root) => ({ ...root, due })),
  );
}

/** Where a read was cut short, what lies beyond it is unknown; but changes to terms are few, and always shown. */
async function readAhead(bank: Bank, now: FragmentSqlToken): Promise<Entry[]> {
  const isAhead = sql.fragment`at > ${now}`;
  const grouped = (rows: FragmentSqlToken): FragmentSqlToken => sql.fragment`(
    select min(at) as at, min(id) as id, kind, count(*),
      sum(count(*)) over () = ${LOOKED_AT} and max(at) = max(max(at)) over () as is_cut
    from ${rows} r group by (at at time zone ${bank.calendar.timeZone})::date, kind order by 1 limit ${LISTED / 2})`;
  const staged = sql.fragment`(
    select null::int8 as id, at, kind from ${stagedAhead(bank)} and ${isAhead} order by at, ordinal limit ${LOOKED_AT})`;
  const groups = await bank.database.pool.any(sql.type(Group)`
    (select at, id, kind, 1 as count, false as is_cut from ${pending(bank, true, isAhead)} r limit ${LISTED})
    union all ${grouped(pending(bank, false, isAhead))} union all ${grouped(staged)} order by at, id`);
  const events = await readHeadlines(
    bank,
    groups.flatMap(({ id }) => id ?? []),
  );
  return groups.map((group) => ({
    ...group,
    at: formatInstant(group.at),
    event: events.find(({ id }) => id === group.id),
  }));
}

async function readHeadlines(bank: Bank, ids: readonly number[]): Promise<Headline[]> {
  return withHeadlines(
    bank,
    await selectEvents(bank, sql.fragment`where id = any (${arrayOf('int8', ids)})`),
  );
}
