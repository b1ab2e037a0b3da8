/** A worker's `projection` jobs. They have a slot of their own, so no bank's work waits behind one. */

import { sql } from 'slonik';
import { Banks } from '../../postgres/banks/banks.js';
import { Database } from '../../postgres/driver/database.js';
import { isTransient } from '../../postgres/driver/errors.js';
import { pause } from '../../postgres/driver/pause.js';
import { logTrouble } from '../../postgres/driver/log.js';
import { writeTogether } from '../../postgres/driver/together.js';
import { reasonOf } from '../../values/errors.js';
import { Declined } from './declined.js';
import { runProjectionJob } from './job.js';
import { findWhatIf, readAgain, WHAT_IF_RUNS, WHAT_IFS, type Projection } from './record.js';
import { ProjectionJob, sendOwed } from './runs.js';

/** How soon a job that was lost, or whose worker was, is sent again. */
const RESEND_MS = 1000;
const WATCH_MS = 50;
const SLOWEST_WATCH_MS = 1000;

/** Closing the database stops them. */
export async function startProjections(banks: Banks): Promise<void> {
  const { database } = banks.host;
  const queue = await database.queue();
  const declined = new Declined(banks.host);
  await queue.work('projection', 1, async (data) => {
    const job = ProjectionJob.parse(data);
    try {
      if (await declined.leaves(job.what_if)) return;
      await runProjectionJob(banks, job, declined);
      if (!database.closing.aborted) await sendOwed(database);
    } catch (error) {
      logTrouble("a what-if's job", error, job);
      throw new Error(reasonOf(error));
    }
  });
  database.finishBeforeClosing(keepSending(database));
}

async function keepSending(database: Database): Promise<void> {
  for (; !database.closing.aborted; await pause(RESEND_MS, database.closing))
    await sendOwed(database).catch((error: unknown) => logTrouble('looking for what-ifs to run', error));
}

/**
 * The what-if of this name, if it was made with this fingerprint. One that was cancelled or has failed goes on.
 * With plugins, one that has ended is never used again, since what they import or read may have changed.
 */
export async function resumeProjection(
  database: Database,
  name: string,
  fingerprint: string,
  hasPlugins = false,
): Promise<Projection | null> {
  const found = await findWhatIf(database, name);
  if (found?.fingerprint !== fingerprint) return null;
  if (hasPlugins && (found.status === 'done' || found.status === 'failed')) return null;
  if (found.status === 'done' || found.status === 'running') return found;
  await writeTogether(database.pool, [
    sql.fragment`update ${WHAT_IFS} set stopped = null, error = null where id = ${found.id}`,
    sql.fragment`update ${WHAT_IF_RUNS} set touched_at = null, attempts = 0 where what_if_id = ${found.id} and totals is null`,
  ]);
  await sendOwed(database);
  return readAgain(database, found);
}

/** Waits until it is no longer running. Throws the signal's reason. */
export async function awaitProjection(
  database: Database,
  whatIf: Projection,
  signal: AbortSignal,
  seen?: (progress: Projection) => void,
): Promise<Projection> {
  for (let left = whatIf.total; ; await pause(Math.min(WATCH_MS + left, SLOWEST_WATCH_MS), signal)) {
    signal.throwIfAborted();
    const now = await readAgain(database, whatIf).catch((error: unknown) => {
      if (!isTransient(error)) throw error;
    });
    if (!now) continue;
    seen?.(now);
    if (now.status !== 'running') return now;
    left = now.total - now.done;
  }
}
