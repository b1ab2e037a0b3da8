/** What a bank owes, read from the record and never from the queue. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Day } from '../../values/calendar/day.js';
import { asDate, asTimestamp, column } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { unappliedGates } from '../gates/gate.js';
import { table, type Bank } from '../bank/bank.js';
import { stagedAhead } from '../events/staged-rows.js';
import type { Clock } from '../clock/clock.js';

const Owed = z.object({
  /** Starts of day that are pending, or that the wall has passed and the clock has not. */
  days: column.number,
  /** Accounts with no position for the clock's day. */
  unprojected: column.number,
  /** Other events that are due and pending, and staged rows that are due. */
  events: column.number,
  /** Resolved, with their consequence not yet applied. */
  gates: column.number,
});

export type Owed = z.infer<typeof Owed>;

/** Enough to estimate a pass's progress. */
export const SAMPLED = 2000;

/** For an estimate, how many evenly spaced accounts to look at. In a book of fewer it is exact. */
export type Sampled = number | undefined;

/** An estimate counts no more than this of the events that are due, and as many staged rows. */
export const DUE_COUNTED = 10_000;

/** A subquery: how many accounts should have a position for a day, or how many have one. */
export function countForDay(
  bank: Bank,
  rows: 'accounts' | 'positions',
  today: Day,
  sampled: Sampled,
): FragmentSqlToken {
  const day = asDate(today);
  const [id, test] =
    rows === 'accounts'
      ? ['id', sql.fragment`first_day <= ${day} and (last_day is null or last_day >= ${day})`]
      : ['account_id', sql.fragment`day = ${day}`];
  if (!sampled) return sql.fragment`(select count(*) from ${table(bank, rows)} where ${test})`;
  return sql.fragment`(
    select coalesce(sum((select stride from ${table(bank, rows)} where ${sql.identifier([id])} = n and ${test})), 0)
    from (select max(id) as last, (max(id) - 1) / ${sampled} + 1 as stride from ${table(bank, 'accounts')}) book,
      generate_series(stride, last, stride) n)`;
}

export function readOwed(
  session: Session,
  bank: Bank,
  { now, today }: Clock,
  sampled?: Sampled,
): Promise<Owed> {
  const present = bank.clock === 'wall' ? Math.max(now, bank.wall()) : now;
  const [events, by] = [table(bank, 'events'), asTimestamp(present)];
  const due = (rows: FragmentSqlToken): FragmentSqlToken => sql.fragment`(
    select count(*) from (
      select from ${rows} and at <= ${by} ${sampled ? sql.fragment`order by at, ordinal limit ${DUE_COUNTED}` : sql.fragment``}
    ) due)`;
  return session.one(sql.type(Owed)`
    select days + ${bank.calendar.dayOf(present) - today} as days,
      case when days = 0 then 0 else
        ${countForDay(bank, 'accounts', today, sampled)} - ${countForDay(bank, 'positions', today, sampled)}
      end as unprojected,
      changes + ${due(sql.fragment`${events} where status = 'pending' and not swept`)}
        + ${due(stagedAhead(bank))} as events,
      (select count(*) from ${unappliedGates(bank)}) as gates
    from (
      select count(*) filter (where kind = 'day') as days, count(*) filter (where kind <> 'day') as changes
      from ${events} where status = 'pending' and swept and at <= ${by}
    ) swept`);
}

export function isAtRest(owed: Owed): boolean {
  return Object.values(owed).every((count) => count === 0);
}
