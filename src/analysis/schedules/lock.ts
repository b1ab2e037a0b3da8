/** One worker at a time tends a schedule. The lock is a session's, so it ends with a worker that is killed or frozen. */

import { LOCKS } from '../../postgres/driver/locks.js';
import { openClient, type ConnectionSpec } from '../../postgres/driver/pool.js';

/** Postgres ends the session of a worker that has been silent for this long. */
const SILENCE_MS = 30_000;

const HEARTBEAT_MS = 2000;

/** Throws if the lock has been lost, after which another worker may have the schedule. */
export type Confirm = () => Promise<unknown>;

/** Undefined if someone else has the lock. */
export async function whileLocked<T>(
  spec: ConnectionSpec,
  id: number,
  work: (confirm: Confirm) => Promise<T>,
): Promise<T | undefined> {
  const guard = await openClient(spec);
  const confirm = (): Promise<unknown> => guard.query('select');
  const heartbeat = setInterval(() => void confirm().catch(() => undefined), HEARTBEAT_MS);
  try {
    const { rowCount } = await guard.query(
      `select set_config('idle_session_timeout', $3, false) where pg_try_advisory_lock($1, $2)`,
      [LOCKS.scheduling, id, SILENCE_MS],
    );
    return rowCount ? await work(confirm) : undefined;
  } finally {
    clearInterval(heartbeat);
    await guard.end();
  }
}
