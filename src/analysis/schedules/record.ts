/** Schedules and their runs, as they are stored and as they are shown. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { column } from '../../postgres/driver/columns.js';
import { inRegistry } from '../../postgres/driver/migrations.js';
import type { Session } from '../../postgres/driver/pool.js';
import type { Values } from '../../values/json.js';
import { shown } from '../../values/shown.js';
import { Comparison } from '../compare/comparison.js';
import { RiskPack } from '../risk/pack.js';

export const SCHEDULES = inRegistry('schedules');
export const FILES = inRegistry('schedule_files');
export const RUNS = inRegistry('schedule_runs');
export const RUN_BANKS = inRegistry('schedule_banks');

const Schedule = z.object({
  id: z.int(),
  name: z.string(),
  cron: z.string(),
  time_zone: z.string(),
  keep: z.int(),
  bank: z.string().nullable(),
  next_at: column.instant.nullable(),
  removed: z.boolean(),
  always_forks: z.boolean(),
  created_at: column.instant,
});

export type Schedule = z.infer<typeof Schedule>;

const RunView = z
  .object({
    number: z.int(),
    status: z.enum(['running', 'succeeded', 'failed']),
    started_by: z.string().nullable().describe('Null for a firing'),
    started_at: shown.instant,
    ended_at: shown.instant.nullable(),
    banks: z.array(z.string()),
    error: z.string().nullable(),
  })
  .meta({ id: 'ScheduleRun' });

export const RunResult = RunView.extend({
  comparison: Comparison.nullable(),
  pack: RiskPack.nullable().describe('For a risk file'),
});

export type RunResult = z.infer<typeof RunResult>;

export const ScheduleView = z
  .object({
    schedule: z.string(),
    cron: z.string(),
    time_zone: z.string(),
    keep: z.int(),
    bank: z.string().nullable().describe('The one that its variants are of; null if it runs a scenario'),
    paused: z.boolean(),
    next_at: shown.instant.nullable(),
    skipped: z.int().describe('Firings that came while a run was under way'),
    created_by: z.string(),
    runs: z.array(RunView).describe('The newest first'),
  })
  .meta({ id: 'Schedule' });

export type ScheduleView = z.infer<typeof ScheduleView>;

const RunRow = RunView.extend({
  started_at: column.instantText,
  ended_at: column.instantText.nullable(),
  schedule_id: z.int(),
});

const ScheduleRow = ScheduleView.omit({ runs: true }).extend({
  id: z.int(),
  next_at: column.instantText.nullable(),
});

function selectSchedule(where: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`select id, name, cron, time_zone, keep, bank, next_at, removed, always_forks, created_at from ${SCHEDULES} where ${where}`;
}

export function findSchedule(session: Session, name: string): Promise<Schedule | null> {
  return session.maybeOne(
    sql.type(Schedule)`${selectSchedule(sql.fragment`name = ${name} and not removed`)}`,
  );
}

/** Whoever changes a schedule or starts its run holds its row. */
export function lockSchedule(transaction: Session, id: number): Promise<Schedule | null> {
  return transaction.maybeOne(
    sql.type(Schedule)`${selectSchedule(sql.fragment`id = ${id}`)} for no key update`,
  );
}

export function readStoredDocument(session: Session, { id }: Schedule): Promise<Values> {
  return session.oneFirst(
    sql.type(z.object({ document: z.custom<Values>() }))`select document from ${SCHEDULES} where id = ${id}`,
  );
}

export async function listSchedules(session: Session, onlyId?: number): Promise<ScheduleView[]> {
  const chosen = (id: string): FragmentSqlToken =>
    onlyId === undefined ? sql.fragment`true` : sql.fragment`${sql.identifier([id])} = ${onlyId}`;
  const schedules = await session.any(sql.type(ScheduleRow)`
    select id, name as schedule, cron, time_zone, keep, bank, next_at is null as paused, next_at, skipped, created_by
    from ${SCHEDULES} where not removed and ${chosen('id')} order by name`);
  const runs = await session.any(sql.type(RunRow)`
    select ${RUN_COLUMNS} from ${RUNS} r where ${chosen('schedule_id')} order by number desc`);
  return schedules.map(({ id, ...schedule }) => ({
    ...schedule,
    runs: runs.filter(({ schedule_id }) => schedule_id === id).map((run) => RunView.parse(run)),
  }));
}

/** By default, the last that succeeded. */
export async function readRun(
  session: Session,
  { id }: Schedule,
  number?: number,
): Promise<RunResult | null> {
  const which =
    number === undefined ? sql.fragment`status = 'succeeded'` : sql.fragment`number = ${number}::int8`;
  const row = await session.maybeOne(sql.type(RunRow.extend({ comparison: z.unknown(), pack: z.unknown() }))`
    select ${RUN_COLUMNS}, comparison, pack from ${RUNS} r where schedule_id = ${id} and ${which} order by number desc limit 1`);
  return row && RunResult.parse(row);
}

const RUN_COLUMNS = sql.fragment`
  schedule_id, number, status, started_by, started_at, ended_at, error, to_json(array(
    select name from ${RUN_BANKS} made join ${inRegistry('banks')} on id = bank_id
    where (made.schedule_id, made.number) = (r.schedule_id, r.number) and name is not null order by id)) as banks`;
