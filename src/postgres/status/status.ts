/** Where a bank stands, what it owes, and what keeps it from rest. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { formatDay, formatInstant } from '../../values/calendar/day.js';
import { shown, shownDay, shownInstant } from '../../values/shown.js';
import { readBlocks, type BlockedAccount } from '../accounts/blocks.js';
import { table, type Bank } from '../bank/bank.js';
import { Warning } from '../bank/warning.js';
import { readRestoreWarnings } from '../banks/restores.js';
import { backlogWarnings, EndpointView, listEndpoints } from '../changes/views.js';
import { asTimestamp, column } from '../driver/columns.js';
import { isTransient, isUnreachable } from '../driver/errors.js';
import type { Session } from '../driver/pool.js';
import { inSnapshot } from '../driver/snapshot.js';
import { readCollectionWarnings } from '../parameters/collection.js';
import { countForDay, isAtRest, readOwed, type Owed, type Sampled } from '../timeline/owed.js';
import { planTick } from '../timeline/tick.js';
import { readTimeline, type Timeline } from '../timeline/timeline.js';
import { readAlarmWarnings } from './alarm-warnings.js';
import { diagnose, lockWarning, WaitingOn } from './diagnosis.js';
import { readGateWarnings } from './gate-warnings.js';
import { readHolidayWarnings } from './holiday-warnings.js';
import { readProcesses } from './processes.js';

const BLOCKS_LISTED = 20;

export const BlockView = z.object({
  account: z.string(),
  reason: z.string(),
  cause_id: shown.id.nullable(),
  attempts: z.int(),
  since: shown.instant,
  retry_at: shown.instant.nullable(),
});

export type BlockView = z.infer<typeof BlockView>;

export const Status = z
  .object({
    bank: z.string(),
    clock: z.enum(['simulated', 'wall']),
    now: shown.instant,
    target: shown.instant.nullable().describe('Where a simulated clock is heading'),
    paused: z.boolean(),
    seconds_per_day: z.number().nullable().describe("A simulated clock's pace"),
    at_rest: z.boolean(),
    healthy: z.boolean().describe('There are no warnings'),
    owed: z.object({ days: z.int(), unprojected: z.int(), events: z.int(), gates: z.int() }),
    oldest_owed_seconds: z
      .number()
      .nullable()
      .describe('How long the oldest owed event has waited, on the wall'),
    pass: z
      .object({ day: shown.day, done: z.int(), accounts: z.int(), seconds: z.number(), per_second: z.int() })
      .nullable()
      .describe("Today's, until it ends"),
    closed_through: shown.day.nullable(),
    workers: z.int(),
    coordinators: z.int(),
    waiting_on: WaitingOn.nullable(),
    blocked: z.array(BlockView).describe(`The first ${BLOCKS_LISTED}`),
    blocked_count: z.int(),
    endpoints: z.array(EndpointView).describe('Those that are sent changes'),
    warnings: z.array(Warning),
  })
  .meta({ id: 'Status' });

export type Status = z.infer<typeof Status>;

const Progress = z.object({
  oldest: z.number().nullable(),
  pass_seconds: z.number().nullable(),
  projected: column.number,
  closed_through: column.day.nullable(),
  broken: column.number,
  first_broken: column.day.nullable(),
  blocked_count: column.number,
});

interface Seen {
  readonly timeline: Timeline;
  readonly owed: Owed;
  readonly progress: z.infer<typeof Progress>;
  readonly blocks: readonly BlockedAccount[];
  readonly endpoints: EndpointView[];
  readonly gateWarnings: readonly Warning[];
  readonly termsWarnings: readonly Warning[];
}

/** A lock on a whole table stops this read too, which then says who holds it and does not join the queue. */
async function readRecord(bank: Bank, sampled: Sampled): Promise<Seen> {
  try {
    return await inSnapshot(bank.database.pool, async (snapshot) => {
      await snapshot.query(sql.unsafe`set local lock_timeout = '1s'`);
      const timeline = await readTimeline(snapshot, bank);
      return {
        timeline,
        owed: await readOwed(snapshot, bank, timeline, sampled),
        progress: await readProgress(snapshot, bank, timeline, sampled),
        blocks: await readBlocks(snapshot, bank, BLOCKS_LISTED),
        endpoints: await listEndpoints(snapshot, bank),
        gateWarnings: [
          ...(await readGateWarnings(snapshot, bank)),
          ...(await readRestoreWarnings(snapshot, bank)),
        ],
        termsWarnings: [
          ...(await readCollectionWarnings(snapshot, bank)),
          ...(await readHolidayWarnings(snapshot, bank)),
        ],
      };
    });
  } catch (error) {
    const [holder] = isTransient(error) && !isUnreachable(error) ? (await readProcesses(bank)).holders : [];
    if (!holder) throw error;
    const { message, next } = lockWarning(holder);
    throw new Error(`${message} ${next}`, { cause: error });
  }
}

/** With `sampled`, a pass's progress is estimated and a backlog is counted only so far, whatever the book's size. */
export async function readStatus(bank: Bank, { sampled }: { sampled?: Sampled } = {}): Promise<Status> {
  const { timeline, owed, progress, blocks, endpoints, termsWarnings, gateWarnings } = await readRecord(
    bank,
    sampled,
  );
  const { workers, coordinators, holders } = await readProcesses(bank);
  const standing = {
    bank: bank.name,
    clock: bank.clock,
    now: formatInstant(timeline.now),
    target: bank.clock === 'simulated' ? formatInstant(timeline.target) : null,
    paused: timeline.pause !== null,
    seconds_per_day: timeline.seconds_per_day,
    at_rest: isAtRest(owed),
    owed,
    oldest_owed_seconds: isAtRest(owed) ? null : oldestOwed(bank, timeline, progress.oldest),
    pass: passOf(timeline, owed, progress),
    closed_through: shownDay(progress.closed_through),
    workers,
    coordinators,
    blocked: blocks.map(blockView),
    blocked_count: progress.blocked_count,
  };
  const plan = planTick(bank, timeline);
  const broken = { count: progress.broken, first: progress.first_broken };
  const { waiting_on, warnings } = diagnose({ ...standing, endpoints, timeline, plan, holders, broken });
  warnings.push(...(await readAlarmWarnings(bank)), ...termsWarnings, ...gateWarnings);
  warnings.push(...endpoints.flatMap(backlogWarnings));
  return { ...standing, waiting_on, endpoints, healthy: warnings.length === 0, warnings };
}

export function blockView({
  account,
  reason,
  cause_id,
  attempts,
  since,
  retry_at,
}: BlockedAccount): BlockView {
  return {
    account,
    reason,
    cause_id,
    attempts,
    since: formatInstant(since),
    retry_at: shownInstant(retry_at),
  };
}

/**
 * An event raised ahead of its instant has been owed only since the clock came to it: on the wall that is the
 * instant itself, and in a simulation no earlier than the start of its day.
 */
function readProgress(
  snapshot: Session,
  bank: Bank,
  { now, today }: Timeline,
  sampled: Sampled,
): Promise<z.infer<typeof Progress>> {
  const [events, closes] = [table(bank, 'events'), table(bank, 'closes')];
  const reached = bank.clock === 'wall' ? sql.fragment`at` : sql.fragment`(select raised_at from today)`;
  const firstDue = (swept: boolean): FragmentSqlToken => sql.fragment`(
    select greatest(raised_at, ${reached}) from ${events}
    where status = 'pending' and swept = ${swept} and at <= ${asTimestamp(now)} order by at, ordinal limit 1)`;
  return snapshot.one(sql.type(Progress)`
    with today as (select status, raised_at from ${events} where source = ${`day:${formatDay(today)}`})
    select date_part('epoch', now() - least(${firstDue(true)}, ${firstDue(false)})) as oldest,
      (select date_part('epoch', now() - raised_at) from today where status = 'pending') as pass_seconds,
      case when (select status from today) = 'pending' then ${countForDay(bank, 'positions', today, sampled)} else 0 end
        as projected,
      (select max(day) from ${closes}) as closed_through, broken.*,
      (select count(*) from ${table(bank, 'blocks')}) as blocked_count
    from (select count(*) as broken, min(day) as first_broken from ${closes} where not reconciled) broken`);
}

/** A wall clock that has fallen behind also owes what it has not yet raised. */
function oldestOwed(bank: Bank, { today, event, staged }: Timeline, raised: number | null): number {
  const next = Math.min(bank.calendar.startOf(today + 1), event?.at ?? Infinity, staged?.at ?? Infinity);
  const behind = bank.clock === 'wall' ? (bank.wall() - next) / 1000 : 0;
  return tenths(Math.max(raised ?? 0, behind, 0));
}

function passOf({ today }: Timeline, owed: Owed, progress: z.infer<typeof Progress>): Status['pass'] {
  const { pass_seconds: seconds, projected: done } = progress;
  if (seconds === null) return null;
  const per_second = seconds > 0 ? Math.round(done / seconds) : 0;
  return {
    day: formatDay(today),
    done,
    accounts: done + owed.unprojected,
    seconds: tenths(seconds),
    per_second,
  };
}

function tenths(seconds: number): number {
  return Math.round(seconds * 10) / 10;
}
