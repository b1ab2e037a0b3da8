/** The bank's clock. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Point } from '../../rules/parameters/history.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, asDate, asTimestamp, column, commas, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { versionOf } from './version.js';

export const Clock = z.object({
  now: column.instant,
  today: column.day,
  target: column.instant,
  revision: column.number,
  own_lags: z.array(z.number()),
  ids_skipped: column.number,
  version: column.number,
});

export type Clock = z.infer<typeof Clock>;

export interface ClockChange {
  readonly now?: Instant;
  /** The day that starts, at the instant that the bank's calendar gives it. */
  readonly today?: Day;
  readonly target?: Instant;
  readonly revision?: number;
  readonly stagedCursor?: Point;
  readonly ownLags?: readonly number[];
}

export function readClock(session: Session, bank: Bank): Promise<Clock> {
  return session.one(
    sql.type(
      Clock,
    )`select now, today, target, revision, own_lags, ids_skipped, ${versionOf(bank)} as version from ${table(bank, 'clock')}`,
  );
}

export function updateClock(
  bank: Bank,
  { now, today, target, revision, stagedCursor, ownLags }: ClockChange,
): Write | null {
  const assignments = [
    now !== undefined && sql.fragment`now = ${asTimestamp(now)}`,
    today !== undefined &&
      sql.fragment`
      today = ${asDate(today)}, day_began = now(), bounds_of = ${asDate(today)},
      day_start = ${asTimestamp(bank.calendar.startOf(today))}, day_end = ${asTimestamp(bank.calendar.startOf(today + 1))}`,
    target !== undefined && sql.fragment`target = ${asTimestamp(target)}`,
    revision !== undefined && sql.fragment`revision = ${revision}`,
    stagedCursor &&
      sql.fragment`feed_at = ${asTimestamp(stagedCursor.at)}, feed_ordinal = ${stagedCursor.ordinal}`,
    ownLags && sql.fragment`own_lags = ${arrayOf('int4', ownLags)}`,
  ].filter((assignment) => typeof assignment === 'object');
  return assignments.length > 0
    ? sql.fragment`update ${table(bank, 'clock')} set ${commas(assignments)}`
    : null;
}
