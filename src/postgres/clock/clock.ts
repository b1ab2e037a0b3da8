/** The bank's clock, and the lock that its one writer holds. */

import { sql, type QuerySqlToken } from 'slonik';
import { z } from 'zod';
import type { Day, Instant } from '../../values/calendar/day.js';
import { arrayOf, asDate, asTimestamp, column, commas, type Write } from '../driver/columns.js';
import { LOCKS } from '../driver/locks.js';
import { dispatch } from '../driver/pipeline.js';
import type { Session, Transaction } from '../driver/pool.js';
import { planModeOf } from '../driver/prepared.js';
import type { Point } from '../../rules/parameters/history.js';
import { table, type Bank } from '../bank.js';
import { noticeMove } from '../restores.js';

export const Clock = z.object({
  now: column.instant,
  today: column.day,
  target: column.instant,
  revision: column.number,
  own_lags: z.array(z.number()),
  ids_skipped: column.number,
});

export type Clock = z.infer<typeof Clock>;

export interface ClockChange {
  readonly now?: Instant;
  /** The day that starts, at the instant that the bank's calendar gives it. */
  readonly today?: Day;
  readonly target?: Instant;
  readonly revision?: number;
  readonly feedCursor?: Point;
  readonly ownLags?: readonly number[];
}

export function readClock(session: Session, bank: Bank): Promise<Clock> {
  return session.one(
    sql.type(Clock)`select now, today, target, revision, own_lags, ids_skipped from ${table(bank, 'clock')}`,
  );
}

/**
 * Waits for the bank's lock, and counts the holding. Whatever changes an account outside a sweep must come through
 * here, or a process that has carried the account over will not know. Read the clock in a later statement: this
 * one's snapshot predates the wait.
 */
export async function lockBank(transaction: Transaction, bank: Bank): Promise<void> {
  // Everything done under the lock is by key, however small the planner believes a table to be.
  const lock = sql.unsafe`
    select nextval(${`${bank.schema}.holdings`}), set_config('enable_seqscan', 'off', true),
      set_config('plan_cache_mode', ${planModeOf(transaction)}, true), ${noticeMove(bank)}
    from pg_advisory_xact_lock(${LOCKS.bank}, ${bank.id})`;
  await dispatch(transaction, lock);
}

const Holding = z.object({
  /** How many times the lock has been taken, with this one. */
  holding: column.number,
  /** Who did the counting. It differs after a crash, a failover or a restore, which may set the count back. */
  witness: z.string(),
});

export type Holding = z.infer<typeof Holding>;

/** The one that follows, if nobody else has the lock in between. */
export function nextHolding({ holding, witness }: Holding): Holding {
  return { holding: holding + 1, witness };
}

export function isSameHolding(a: Holding, b: Holding): boolean {
  return a.witness === b.witness && a.holding === b.holding;
}

/** For a transaction that holds the bank's lock. */
export function holdingQuery(bank: Bank): QuerySqlToken<typeof Holding> {
  return sql.type(Holding)`
    select currval(holdings) as holding,
      concat_ws(' ', pg_postmaster_start_time(), pg_backend_pid(), holdings::oid) as witness
    from cast(${`${bank.schema}.holdings`} as regclass) holdings`;
}

export function updateClock(
  bank: Bank,
  { now, today, target, revision, feedCursor, ownLags }: ClockChange,
): Write | null {
  const assignments = [
    now !== undefined && sql.fragment`now = ${asTimestamp(now)}`,
    today !== undefined &&
      sql.fragment`
      today = ${asDate(today)}, day_began = now(), bounds_of = ${asDate(today)},
      day_start = ${asTimestamp(bank.calendar.startOf(today))}, day_end = ${asTimestamp(bank.calendar.startOf(today + 1))}`,
    target !== undefined && sql.fragment`target = ${asTimestamp(target)}`,
    revision !== undefined && sql.fragment`revision = ${revision}`,
    feedCursor && sql.fragment`feed_at = ${asTimestamp(feedCursor.at)}, feed_ordinal = ${feedCursor.ordinal}`,
    ownLags && sql.fragment`own_lags = ${arrayOf('int4', ownLags)}`,
  ].filter((assignment) => typeof assignment === 'object');
  return assignments.length > 0
    ? sql.fragment`update ${table(bank, 'clock')} set ${commas(assignments)}`
    : null;
}
