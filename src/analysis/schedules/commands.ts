/** What a person can do to a schedule. Each commits with its cron entry, its wake-up and its idempotency key. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Banks } from '../../postgres/banks/banks.js';
import { underRegistryKey } from '../../postgres/keys/keyed.js';
import type { Instant } from '../../values/calendar/day.js';
import { asTimestamp } from '../../postgres/driver/columns.js';
import type { Session, Transaction } from '../../postgres/driver/pool.js';
import { Refusal } from '../../values/errors.js';
import { nextFiring, type Definition } from './definition.js';
import { insertFiles } from './files.js';
import {
  findSchedule,
  listSchedules,
  lockSchedule,
  RUNS,
  SCHEDULES,
  ScheduleView,
  type Schedule,
} from './record.js';

/** `run` starts a run now, even of a paused schedule. `pause` lets a run that is under way finish. */
const VERBS = ['run', 'pause', 'resume', 'remove'] as const;

export type Verb = (typeof VERBS)[number];

export interface Asker {
  readonly by: string;
  readonly key?: string | undefined;
}

export async function addSchedule(
  banks: Banks,
  definition: Definition,
  { by, key }: Asker,
): Promise<ScheduleView> {
  const { schedule: name, cron, time_zone, keep, bank = null, values, files } = definition;
  const asked = { kind: 'add_schedule', input: [name, cron, time_zone, keep, bank, values] };
  const reply = await underRegistryKey(banks.host.database, key, asked, async (transaction) => {
    const id = await transaction.maybeOneFirst(sql.type(z.object({ id: z.int() }))`
      insert into ${SCHEDULES} (name, cron, time_zone, keep, bank, document, created_by, always_forks)
      values (${name}, ${cron}, ${time_zone}, ${keep}, ${bank}, ${JSON.stringify(values)}, ${by}, false)
      on conflict do nothing returning id`);
    if (id === null) throw new Refusal('schedule_exists', `There is already a schedule named ${name}`);
    await insertFiles(transaction, id, files);
    await arm(transaction, banks, { id, cron, time_zone });
    return viewOf(transaction, id);
  });
  return ScheduleView.parse(reply);
}

/** Replies with the schedule as the change leaves it; or for `remove`, as it last stood. */
export async function changeSchedule(
  banks: Banks,
  name: string,
  verb: Verb,
  { by, key }: Asker,
): Promise<ScheduleView> {
  const asked = { kind: `${verb}_schedule`, input: name };
  const reply = await underRegistryKey(banks.host.database, key, asked, async (transaction) => {
    const found = await findSchedule(transaction, name);
    const schedule = found && (await lockSchedule(transaction, found.id));
    if (!schedule || schedule.removed) throw unknownSchedule(name);
    const { id } = schedule;
    if (verb === 'run' && !(await startRun(transaction, schedule, by)))
      throw new Refusal('run_under_way', `A run of ${name} is under way, and runs never overlap`);
    if (verb === 'resume' && schedule.next_at === null) await arm(transaction, banks, schedule);
    if (verb === 'pause' || verb === 'remove') await disarm(transaction, banks, schedule);
    const view = await viewOf(transaction, id);
    if (verb === 'remove')
      await transaction.query(sql.unsafe`update ${SCHEDULES} set removed = true where id = ${id}`);
    await wakeSchedules(transaction, banks, [id]);
    return view;
  });
  return ScheduleView.parse(reply);
}

export function unknownSchedule(name: string): Refusal {
  return new Refusal('unknown_schedule', `There is no schedule named ${name}`);
}

/** Starts the run that a firing is owed, if one is. However many were missed, they make one. */
export function fireIfDue(banks: Banks, id: number): Promise<Schedule | null> {
  return banks.host.database.pool.transaction(async (transaction) => {
    const schedule = await lockSchedule(transaction, id);
    const now = await readNow(transaction, banks);
    if (!schedule || schedule.next_at === null || schedule.next_at > now) return schedule;
    const skipped = (await startRun(transaction, schedule, null)) ? 0 : 1;
    await transaction.query(sql.unsafe`
      update ${SCHEDULES} set next_at = ${asTimestamp(await nextFiring(banks, schedule, now))}, skipped = skipped + ${skipped}
      where id = ${id}`);
    return schedule;
  });
}

export async function wakeSchedules(session: Session, banks: Banks, ids: readonly number[]): Promise<void> {
  await (await banks.host.database.queue()).send(session, 'schedule', ids.map(jobFor));
}

function jobFor(id: number): { key: string; data: { schedule: number } } {
  return { key: String(id), data: { schedule: id } };
}

/** False if a run is under way. The newest run is always kept, so no number comes twice. */
async function startRun(transaction: Transaction, { id }: Schedule, by: string | null): Promise<boolean> {
  const { rowCount } = await transaction.query(sql.unsafe`
    insert into ${RUNS} (schedule_id, number, started_by)
    select ${id}, coalesce(max(number), 0) + 1, ${by} from ${RUNS} where schedule_id = ${id}
    on conflict do nothing`);
  return rowCount === 1;
}

async function arm(
  transaction: Transaction,
  banks: Banks,
  schedule: Pick<Schedule, 'id' | 'cron' | 'time_zone'>,
): Promise<void> {
  const { id, cron, time_zone: timeZone } = schedule;
  const next = await nextFiring(banks, schedule, await readNow(transaction, banks));
  await transaction.query(
    sql.unsafe`update ${SCHEDULES} set next_at = ${asTimestamp(next)} where id = ${id}`,
  );
  const queue = await banks.host.database.queue();
  await queue.schedule(transaction, 'schedule', jobFor(id), { cron, timeZone });
}

/** Gives pg-boss every schedule that is not paused, since a job schema that is new has none. */
export async function restoreCrons(banks: Banks): Promise<void> {
  const { database } = banks.host;
  const queue = await database.queue();
  const Armed = z.object({ id: z.int(), cron: z.string(), time_zone: z.string() });
  await database.pool.transaction(async (transaction) => {
    const armed = await transaction.any(sql.type(Armed)`
      select id, cron, time_zone from ${SCHEDULES} where next_at is not null order by id for no key update`);
    for (const { id, cron, time_zone: timeZone } of armed)
      await queue.schedule(transaction, 'schedule', jobFor(id), { cron, timeZone });
  });
}

async function disarm(transaction: Transaction, banks: Banks, { id }: Schedule): Promise<void> {
  await transaction.query(sql.unsafe`update ${SCHEDULES} set next_at = null where id = ${id}`);
  await (await banks.host.database.queue()).unschedule(transaction, 'schedule', jobFor(id).key);
}

/** A firing that was set by a clock that is ahead would put off every one until then. */
async function readNow(session: Session, { host: { database } }: Banks): Promise<Instant> {
  await database.wall.measureGap(session);
  return database.wall.now();
}

async function viewOf(session: Session, id: number): Promise<ScheduleView> {
  return (await listSchedules(session, id))[0] as ScheduleView;
}
