/** Who is connected, and who waits for whom, as Postgres sees it. */

import { sql } from 'slonik';
import { z } from 'zod';
import { LOCKS } from '../driver/locks.js';
import type { Session } from '../driver/pool.js';
import type { Bank } from '../bank/bank.js';

export const LockOwner = z.object({
  backend: z.int().describe("Postgres's process id, as `pg_terminate_backend` takes it"),
  application: z.string(),
  state: z.string().nullable(),
  seconds: z.number().describe('How long its transaction has been open, or been waited for'),
  waiters: z.int(),
});

export type LockOwner = z.infer<typeof LockOwner>;

const Processes = z.object({ workers: z.int(), coordinators: z.int(), holders: z.array(LockOwner) });

export type Processes = z.infer<typeof Processes>;

const Member = z.object({
  role: z.string(),
  pid: z.string(),
  host: z.string().nullable().describe("Its address as Postgres sees it; null over Postgres's own socket"),
  seconds: z.number().nullable().describe('Since it last used the database; null if Postgres hides that'),
});

/** Each worker and coordinator that is connected. An idle one still polls, so a long silence means that it is stuck. */
export function listFleet(session: Session): Promise<readonly z.infer<typeof Member>[]> {
  return session.any(sql.type(Member)`
    select split_part(application_name, ' ', 2) as role, substring(application_name from '[0-9]+$') as pid,
      coalesce(client_hostname, host(client_addr)) as host,
      round(extract(epoch from clock_timestamp() - max(state_change)), 1)::float8 as seconds
    from pg_stat_activity
    where datname = current_database() and application_name ~ '^daybook (worker|coordinator) .*[0-9]$'
    group by 1, 2, 3 order by 1 desc, 3, 2`);
}

/**
 * `holders` are the sessions that hold the bank's lock, or that the bank's work is waiting for, and that wait
 * for nobody themselves. The oldest is first.
 */
export function readProcesses(bank: Bank): Promise<Processes> {
  return bank.database.pool.one(sql.type(Processes)`
    with sessions as (
      select * from pg_stat_activity where datname = current_database()
    ), locks as (
      select pid, granted, mode in ('ExclusiveLock', 'AccessExclusiveLock') as excludes
      from pg_locks
      where database = (select oid from pg_database where datname = current_database()) and (
        (locktype = 'advisory' and classid in (${LOCKS.bank}, ${LOCKS.finishing}) and objid = ${bank.id} and objsubid = 2)
        or relation in (select oid from pg_class where relnamespace = to_regnamespace(${bank.schema})))
    ), blocking as (
      select unnest(pg_blocking_pids(pid)) as pid, 1 as waiters, waitstart from pg_locks
      where not granted and pid in (select pid from locks)
      union all
      select pid, 0, null from locks where granted and excludes
    ), holders as (
      -- Another role's times are hidden, but how long it has been waited for is not.
      select pid as backend, application_name as application, state, waiters,
        coalesce(round(extract(epoch from clock_timestamp() - least(xact_start, waitstart)), 1), 0) as seconds
      from sessions
        join (select pid, sum(waiters) as waiters, min(waitstart) as waitstart from blocking group by pid) b using (pid)
      where pid not in (select pid from pg_locks where not granted)
    )
    select count(*) filter (where application_name like 'daybook worker %')::int4 as workers,
      count(*) filter (where application_name like 'daybook coordinator %')::int4 as coordinators,
      (select coalesce(json_agg(holders order by seconds desc), '[]') from holders) as holders
    -- A serve is one process, though its coordinator's connections have a name of their own.
    from (select distinct client_addr, replace(application_name, ' and web', '') as application_name from sessions) processes`);
}
