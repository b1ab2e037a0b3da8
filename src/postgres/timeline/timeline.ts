/** What stands next on a bank's timeline, read from the record, and what may be done about it. */

import { sql, type FragmentSqlToken, type QuerySqlToken } from 'slonik';
import { z } from 'zod';
import { waitsForBlocked } from '../../core/due/rows.js';
import { unappliedGates } from '../gates/gate.js';
import { comparePoints, earlier, type Point } from '../../rules/parameters/history.js';
import type { Instant } from '../../values/calendar/day.js';
import { table, type Bank } from '../bank/bank.js';
import { millisecondsOf } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { DATABASE_NOW } from '../driver/wall.js';
import { isRunnable } from '../events/continuations.js';
import { selectSwept } from '../events/swept.js';
import { stagedAhead } from '../events/staged-rows.js';
import { Clock } from '../clock/clock.js';
import { BOUNDS, learnToday, Today } from '../clock/day-starts.js';
import { versionOf } from '../clock/version.js';

const Head = z.object({ at: z.number(), ordinal: z.number() });
const SweptHead = Head.extend({ id: z.number(), stalled: z.boolean() });

const Timeline = Clock.extend({
  bounds: Today.shape.bounds,
  database_now: z.number(),
  /** The first pending swept event; and the first that blocked accounts do not stall. */
  swept: SweptHead.nullable(),
  unstalled: SweptHead.nullable(),
  /** The first event, and the first staged row, that the sequence could run. */
  event: Head.nullable(),
  staged: Head.nullable(),
  blocked: z.boolean(),
  /** A resolved gate's consequence is owed, and the clock is simulated, so it must stand. */
  gate_stops: z.boolean(),
  /** A blocked account is due to be tried again; and someone has asked for that. */
  retry_due: z.boolean(),
  retry_asked: z.boolean(),
  /** While the clock is paused, the last point that may run. */
  pause: Head.nullable(),
  /** The clock's pace, and the time that today has had on the wall. */
  seconds_per_day: z.number().nullable(),
  day_seconds: z.number(),
});

export type Timeline = z.infer<typeof Timeline>;

/** It is asked for at every step, and costs more to build than to run. */
const queries = new WeakMap<Bank, QuerySqlToken<typeof Timeline>>();

export async function readTimeline(session: Session, bank: Bank): Promise<Timeline> {
  const timeline = await session.one(timelineQuery(bank));
  await keepTimeBy(session, bank, timeline);
  return timeline;
}

/** Sets the process's wall and the bank's calendar by a timeline that has just been read. */
export function keepTimeBy(session: Session, bank: Bank, timeline: Timeline): Promise<void> {
  bank.database.wall.observe(timeline.database_now);
  return learnToday(session, bank, timeline);
}

/** Whoever runs it passes the result to `keepTimeBy`. */
export function timelineQuery(bank: Bank): QuerySqlToken<typeof Timeline> {
  const query = queries.get(bank) ?? buildQuery(bank);
  queries.set(bank, query);
  return query;
}

function buildQuery(bank: Bank): QuerySqlToken<typeof Timeline> {
  const blocks = table(bank, 'blocks');
  const gateStops =
    bank.clock === 'wall'
      ? sql.fragment`false`
      : sql.fragment`(select id from ${unappliedGates(bank)} order by id limit 1) is not null`;
  return sql.type(Timeline)`
    select now, today, target, revision, own_lags, ids_skipped, ${versionOf(bank)} as version, seconds_per_day,
      ${BOUNDS} as bounds, ${DATABASE_NOW} as database_now,
      date_part('epoch', clock_timestamp() - day_began) as day_seconds,
      case when pause_at is not null then
        json_build_object('at', ${millisecondsOf(sql.fragment`pause_at`)}, 'ordinal', pause_ordinal)
      end as pause,
      ${head(sql.fragment`${selectSwept(bank)}`)} as swept,
      ${head(sql.fragment`${selectSwept(bank)} and not held`)} as unstalled,
      ${head(sql.fragment`select at, ordinal from ${table(bank, 'events')} e where ${isRunnable(bank)}`)} as event,
      ${head(sql.fragment`select at, ordinal from ${stagedAhead(bank)}`)} as staged,
      exists (select from ${blocks}) as blocked, ${gateStops} as gate_stops,
      coalesce((select retry_at is null or retry_at <= now() from ${blocks} order by retry_at nulls first limit 1), false)
        as retry_due,
      exists (select from ${blocks} where retry_at is null) as retry_asked
    from ${table(bank, 'clock')}`;
}

function head(rows: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`(
    select to_jsonb(head) || jsonb_build_object('at', ${millisecondsOf(sql.fragment`at`)})
    from (${rows} order by at, ordinal limit 1) head)`;
}

/** How far a bank may go from where it stands, and what it may run on the way. */
export interface ClockLimits {
  /** The instant that the clock is heading for. */
  readonly limit: Instant;
  /** The next day's first instant. */
  readonly midnight: Instant;
  /** The last instant that can be reached without starting a day. */
  readonly horizon: Instant;
  /** The swept event that is next in turn, if it is within the horizon. */
  readonly swept: z.infer<typeof SweptHead> | null;
  /** The first thing for the sequence, if it is within the horizon. */
  readonly item: Point | null;
  /** False while a blocked account keeps the staged rows from going on. */
  readonly stagedRowsRun: boolean;
  /** The sequence need not wait for a sweep, since it catches up each account that it touches. */
  readonly overtakes: boolean;
}

/** With `forCommand`, a simulated bank is seen as a command sees it: standing still, and never waiting. */
export function limitsOf(bank: Bank, timeline: Timeline, forCommand = false): ClockLimits {
  const isWall = bank.clock === 'wall';
  const waits = timeline.blocked && waitsForBlocked(bank, timeline.staged);
  const stands = waits || timeline.gate_stops || (forCommand && !isWall);
  const limit = Math.max(
    timeline.now,
    stands ? timeline.now : isWall ? bank.wall() : allowed(bank, timeline),
  );
  const pause = forCommand ? null : timeline.pause;
  const midnight = bank.calendar.startOf(timeline.today + 1);
  const horizon = Math.min(limit, midnight - 1);
  const within = <T extends Point>(point: T | null): T | null =>
    point && point.at <= horizon && !isPastPause(point, pause) ? point : null;
  const stagedRowsRun = !waits;
  return {
    limit,
    midnight,
    horizon,
    swept: within(timeline.blocked && !waits ? timeline.unstalled : timeline.swept),
    item: within(earlier(timeline.event, stagedRowsRun ? timeline.staged : null)),
    stagedRowsRun,
    overtakes: isWall ? limit < midnight && !waits : forCommand,
  };
}

/** A paced clock moves by no less than this on the wall, so that following it costs few writes. */
const PACE_STRIDE_SECONDS = 0.25;

/** How far a simulated clock's target, pause and pace let it go. A step does not wait for the pace. */
function allowed({ calendar }: Bank, timeline: Timeline): Instant {
  const { today, target, pause, seconds_per_day, day_seconds } = timeline;
  if (pause) return Math.min(target, pause.at);
  if (seconds_per_day === null) return target;
  const [start, end] = [calendar.startOf(today), calendar.startOf(today + 1)];
  const spent = day_seconds - (day_seconds % PACE_STRIDE_SECONDS);
  const share = day_seconds >= seconds_per_day ? 1 : spent / seconds_per_day;
  return Math.min(target, start + Math.floor((end - start) * share));
}

export function isPastPause(point: Point, pause: Point | null): boolean {
  return pause !== null && comparePoints(point, pause) > 0;
}

/** Whether the sequence has something that it may run now. */
export function sequenceMayRun({ item, swept, overtakes }: ClockLimits): boolean {
  return item !== null && (overtakes || swept === null || comparePoints(item, swept) < 0);
}
