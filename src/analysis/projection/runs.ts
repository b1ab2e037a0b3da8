/** The record of a what-if's runs, each one variant of one part. A job only wakes a worker to look here. */

import { sql } from 'slonik';
import { z } from 'zod';
import { arrayOf, column } from '../../postgres/driver/columns.js';
import { Database } from '../../postgres/driver/database.js';
import { idsOf } from '../../values/collections.js';
import { WHAT_IF_RUNS, WHAT_IFS } from './record.js';

/** A run that no worker has touched for this long is begun again. Two that end give the same totals, and one is kept. */
const STALL_SECONDS = 4;
/** Enough to keep a large fleet busy. Each job that ends sends more. */
const JOBS_SENT_AT_ONCE = 64;

/** In place of a variant's number, for a run that gives a risk pack its cash flows. */
export const CASH_FLOWS = -1;

const IS_FREE = sql.fragment`r.totals is null
  and (r.touched_at is null or r.touched_at < now() - make_interval(secs => ${STALL_SECONDS}))
  and (select stopped is null from ${WHAT_IFS} where id = r.what_if_id)
  and not (r.is_last and exists (
    select from ${WHAT_IF_RUNS} where what_if_id = r.what_if_id and variant = r.variant and totals is null and not is_last))
  and not (coalesce(r.task in ('inquiry', 'pack'), false) and exists (
    select from ${WHAT_IF_RUNS} where what_if_id = r.what_if_id and totals is null and task is distinct from r.task))`;

export const ProjectionJob = z.object({ what_if: z.number(), job: column.number });
export type ProjectionJob = z.infer<typeof ProjectionJob>;

const Run = z.object({
  id: column.number,
  whatIf: z.number(),
  variant: z.number(),
  parts: z.array(z.number()),
  isLast: z.boolean(),
  attempts: z.number(),
  /** For a variant's seek or paths, with that variant; or to put a risk pack together. */
  task: z.enum(['inquiry', 'paths', 'pack']).nullable(),
  taskOf: z.number().nullable(),
});
export type Run = z.infer<typeof Run>;

const RUN = sql.fragment`r.id, r.what_if_id as "whatIf", r.variant, r.parts, r.is_last as "isLast", r.attempts, r.task, r.task_of as "taskOf"`;

/** Sends the first jobs that nobody is running. One that is already queued is not queued again. */
export async function sendOwed(database: Database): Promise<void> {
  const owed = await database.pool.any(sql.type(ProjectionJob)`
    select distinct what_if_id as what_if, job from ${WHAT_IF_RUNS} r where ${IS_FREE} order by 1, 2 limit ${JOBS_SENT_AT_ONCE}`);
  if (owed.length === 0) return;
  const jobs = owed.map((data) => ({
    key: `${data.what_if}:${data.job}`,
    data,
    priority: -Math.min(data.job, 2 ** 30),
  }));
  await (await database.queue()).send(database.pool, 'projection', jobs);
}

/** The job's runs that nobody else is running, in the order of their variants. */
export async function claimRuns({ pool }: Database, { what_if, job }: ProjectionJob): Promise<Run[]> {
  const runs = await pool.any(sql.type(Run)`
    update ${WHAT_IF_RUNS} r set touched_at = now(), attempts = attempts + 1
    where id in (select id from ${WHAT_IF_RUNS} r where what_if_id = ${what_if} and job = ${job} and ${IS_FREE} for update skip locked)
    returning ${RUN}`);
  return runs.toSorted((a, b) => a.variant - b.variant);
}

/** Says that these are still being run. Gives those that are still wanted. */
export function touchRuns({ pool }: Database, runs: readonly Run[]): Promise<readonly number[]> {
  return pool.anyFirst(sql.type(z.object({ id: column.number }))`
    update ${WHAT_IF_RUNS} r set touched_at = now()
    where id = any (${arrayOf('int8', idsOf(runs))}) and totals is null
      and (select stopped is null from ${WHAT_IFS} where id = r.what_if_id)
    returning id`);
}

/** Lets another worker begin these at once. */
export async function releaseRuns({ pool }: Database, runs: readonly Run[]): Promise<void> {
  await pool.query(sql.unsafe`
    update ${WHAT_IF_RUNS} set touched_at = null, attempts = 0 where id = any (${arrayOf('int8', idsOf(runs))}) and totals is null`);
}

export async function storeTotals({ pool }: Database, run: Run, totals: Buffer): Promise<void> {
  await pool.query(
    sql.unsafe`update ${WHAT_IF_RUNS} set totals = ${sql.binary(totals)} where id = ${run.id} and totals is null`,
  );
}

/** What the same parts came to under the first variant, if that has ended. */
export function readFirstTotals({ pool }: Database, { whatIf, parts }: Run): Promise<Buffer | null> {
  return pool.maybeOneFirst(sql.type(z.object({ totals: column.bytes.nullable() }))`
    select totals from ${WHAT_IF_RUNS} where what_if_id = ${whatIf} and variant = 0 and parts = ${arrayOf('int4', parts)} and not is_last`);
}

/** Null until it has ended. */
export function readTotals({ pool }: Database, { id }: Run): Promise<Buffer | null> {
  return pool.maybeOneFirst(sql.type(z.object({ totals: column.bytes.nullable() }))`
    select totals from ${WHAT_IF_RUNS} where id = ${id}`);
}

/** Of a risk pack that is done. */
export function readPackTotals({ pool }: Database, whatIf: number): Promise<Buffer> {
  return pool.oneFirst(sql.type(z.object({ totals: column.bytes }))`
    select totals from ${WHAT_IF_RUNS} where what_if_id = ${whatIf} and task = 'pack'`);
}

const TOTALS_AT_ONCE = 20;

/** Those of a variant's runs, but for its last. */
export async function* readOtherTotals(
  { pool }: Database,
  { whatIf, variant }: Pick<Run, 'whatIf' | 'variant'>,
): AsyncGenerator<Buffer> {
  for (let after = 0; ;) {
    const rows = await pool.any(sql.type(z.object({ id: column.number, totals: column.bytes }))`
      select id, totals from ${WHAT_IF_RUNS}
      where what_if_id = ${whatIf} and variant = ${variant} and not is_last and totals is not null and id > ${after}
      order by id limit ${TOTALS_AT_ONCE}`);
    for (const { totals } of rows) yield totals;
    if (rows.length < TOTALS_AT_ONCE) return;
    after = rows.at(-1)?.id ?? after;
  }
}

export function listRuns({ pool }: Database, whatIf: number, variant: number): Promise<readonly Run[]> {
  return pool.any(sql.type(Run)`
    select ${RUN} from ${WHAT_IF_RUNS} r where what_if_id = ${whatIf} and variant = ${variant} order by parts`);
}

/** The run of a variant that has a part, or with null its last. */
export function findRun(
  { pool }: Database,
  whatIf: number,
  variant: number,
  part: number | null,
): Promise<Run | null> {
  return pool.maybeOne(sql.type(Run)`
    select ${RUN} from ${WHAT_IF_RUNS} r where what_if_id = ${whatIf} and variant = ${variant}
      and ${part === null ? sql.fragment`is_last` : sql.fragment`${part}::int4 = any (parts)`}`);
}

/** Puts one run in the place of this one and of those that have the other parts. Its job comes after every other. */
export async function joinRuns({ pool }: Database, run: Run, parts: readonly number[]): Promise<void> {
  const { whatIf, variant } = run;
  await pool.transaction(async (transaction) => {
    await transaction.query(sql.unsafe`select from ${WHAT_IFS} where id = ${whatIf} for no key update`);
    // If the run has been joined to another meanwhile, its parts are found there.
    await transaction.query(sql.unsafe`
      with joined as (
        delete from ${WHAT_IF_RUNS}
        where what_if_id = ${whatIf} and variant = ${variant} and parts && ${arrayOf('int4', [...run.parts, ...parts])}
          and exists (select from ${WHAT_IF_RUNS} where what_if_id = ${whatIf} and variant = ${variant} and is_last and totals is null)
        returning parts, is_last)
      insert into ${WHAT_IF_RUNS} (what_if_id, variant, parts, is_last, job)
      select ${whatIf}, ${variant}, array_agg(part order by part), bool_or(is_last),
        (select max(job) + 1 from ${WHAT_IF_RUNS} where what_if_id = ${whatIf})
      from joined, unnest(parts) part having count(*) > 0`);
  });
}
