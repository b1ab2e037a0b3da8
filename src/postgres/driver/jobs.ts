/** What the queues hold, read from pg-boss's job table, since its own counts are cached. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { Refusal } from '../../values/errors.js';
import { column } from './columns.js';
import type { Database } from './database.js';
import { readJobSchema } from './job-schema.js';
import { JobState } from './job-states.js';
import { inRegistry } from './migrations.js';
import type { Session } from './pool.js';

const STATE = sql.fragment`case when state < 'active' then 'queued' else state::text end`;

export const QueueView = z.object({
  queue: z.string(),
  queued: z.int(),
  active: z.int(),
  failed: z.int(),
  oldest_queued_seconds: z.number().nullable(),
  oldest_active_seconds: z.number().nullable(),
});

export type QueueView = z.infer<typeof QueueView>;

export const JobView = z
  .object({
    id: z.string(),
    queue: z.string(),
    state: JobState,
    seconds: z.number().describe('In this state'),
    bank: z.string().nullable(),
    kind: z.string().nullable(),
    event_id: z.int().nullable().describe('The root that it works for, or the end of a lag under one'),
    accounts: z
      .object({ first: z.int(), last: z.int() })
      .nullable()
      .describe("A shard's range of account ids"),
    error: z.string().nullable(),
    priority: z.int(),
    retries: z.int(),
    data: z.record(z.string(), z.unknown()).nullable(),
    created_at: z.string(),
    started_at: z.string().nullable(),
    ended_at: z.string().nullable(),
  })
  .meta({ id: 'Job' });

export type JobView = z.infer<typeof JobView>;

const JobRow = JobView.extend({
  created_at: column.instantText,
  started_at: column.instantText.nullable(),
  ended_at: column.instantText.nullable(),
});

function secondsSince(then: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`round(extract(epoch from now() - ${then}), 1)::float8`;
}

/**
 * The jobs that still say something. A job's key names its work, and work that fails or loses its worker is sent again
 * under the same key. So a job is left out once a later one of that key has ended, or its bank has gone.
 */
function outstanding(schema: string): FragmentSqlToken {
  const jobs = sql.identifier([schema, 'job']);
  return sql.fragment`(
    select j.* from ${jobs} j left join (
      select name, singleton_key, max(created_on) as last from ${jobs}
      where state in ('completed', 'failed') group by name, singleton_key) ended using (name, singleton_key)
    where state < 'active' or state <> 'completed' and coalesce(last <= created_on, true)
      and (not data ? 'bank' or data ->> 'bank' in (select id::text from ${inRegistry('banks')} where name is not null)) is not false)`;
}

export async function readQueues(session: Session): Promise<readonly QueueView[]> {
  const schema = await readJobSchema(session);
  return session.any(sql.type(QueueView)`
    select name as queue, count(*) filter (where state < 'active')::int4 as queued,
      count(*) filter (where state = 'active')::int4 as active, count(*) filter (where state = 'failed')::int4 as failed,
      ${secondsSince(sql.fragment`min(start_after) filter (where state < 'active')`)} as oldest_queued_seconds,
      ${secondsSince(sql.fragment`min(started_on) filter (where state = 'active')`)} as oldest_active_seconds
    from ${sql.identifier([schema, 'queue'])}
      left join ${outstanding(schema)} j using (name)
    where not starts_with(name, '__') group by name order by name`);
}

export interface JobChoice {
  readonly states: readonly JobState[];
  readonly bankId?: number | undefined;
  readonly limit: number;
}

/** By state, then the newest first. */
export function listJobs(
  session: Session,
  { states, bankId, limit }: JobChoice,
): Promise<readonly JobView[]> {
  const ofBank =
    bankId === undefined ? sql.fragment`true` : sql.fragment`data ->> 'bank' = ${String(bankId)}`;
  return selectJobs(
    session,
    sql.fragment`${STATE} = any (${sql.array([...states], 'text')}) and ${ofBank}`,
    limit,
    states.every((state) => state === 'active' || state === 'failed'),
  );
}

export async function readJob(session: Session, id: string): Promise<JobView | undefined> {
  if (!z.guid().safeParse(id).success) return undefined;
  return (await selectJobs(session, sql.fragment`j.id = ${id}::uuid`, 1))[0];
}

/** Queues a failed job again. The coordinator sends whatever is still owed anyway, so this is never needed for the books. */
export async function retryJob(
  database: Database,
  { id, queue, state }: JobView,
  session: Session = database.pool,
): Promise<void> {
  if (state !== 'failed')
    throw new Refusal('not_failed', `Only a failed job is retried, and this one is ${state}`);
  await (await database.queue()).retry(session, queue, id);
}

async function selectJobs(
  session: Session,
  where: FragmentSqlToken,
  limit: number,
  isOutstanding = false,
): Promise<readonly JobView[]> {
  const schema = await readJobSchema(session);
  return session.any(sql.type(JobRow)`
    select j.id, j.name as queue, ${STATE} as state, b.name as bank, data ->> 'kind' as kind,
      ${secondsSince(sql.fragment`case when state < 'active' then start_after else coalesce(completed_on, started_on) end`)}
        as seconds,
      data -> 'event' as event_id,
      case when data ? 'first' then jsonb_build_object('first', data -> 'first', 'last', data -> 'last') end as accounts,
      case when state = 'failed' then coalesce(output ->> 'message', output #>> '{value,message}', output::text) end as error,
      priority, retry_count as retries, data, created_on as created_at, started_on as started_at, completed_on as ended_at
    from ${isOutstanding ? outstanding(schema) : sql.identifier([schema, 'job'])} j left join ${inRegistry('banks')} b on b.id::text = data ->> 'bank'
    where not starts_with(j.name, '__') and ${where} order by j.state, created_on desc, j.id limit ${limit}`);
}
