/**
 * Postgres ends a transaction that idles, but has no timeout for a client that stops part-way through sending a
 * statement or taking its answer. A process frozen there would keep its bank's lock for ever.
 */

import { sql } from 'slonik';
import { log } from './log.js';
import type { Session } from './pool.js';
import { SILENCE_ALLOWED } from './settings.js';

/** Ends this role's Daybook sessions that hold an advisory lock, and have been stuck like that for too long. */
export async function endStuckSessions(session: Session): Promise<void> {
  const ended = await session.any(sql.unsafe`
    select application_name as process, pg_terminate_backend(pid) as ended from pg_stat_activity a
    where datname = current_database() and usename = session_user and application_name like 'daybook %'
      and (wait_event = 'ClientWrite' or wait_event = 'ClientRead' and state = 'active')
      and state_change < now() - ${SILENCE_ALLOWED}::interval
      and (select true from pg_locks where pid = a.pid and locktype = 'advisory' and granted limit 1)`);
  if (ended.length > 0) log.warn({ sessions: ended }, 'ended sessions that stopped in mid-statement');
}
