/** A worker: takes jobs for any bank in the database. */

import { askRetry } from '../postgres/accounts/blocks.js';
import type { Bank } from '../postgres/bank/bank.js';
import type { Banks } from '../postgres/banks/banks.js';
import { runSequenceJob } from '../postgres/batch/sequence.js';
import { tickForSelf } from '../postgres/timeline/tick.js';
import { log, logTrouble } from '../postgres/driver/log.js';
import { BankJob, wakeCoordinators, type Work } from '../postgres/bank/jobs.js';
import { runRootJob, runShardJob } from '../postgres/sweep/run.js';
import { reasonOf } from '../values/errors.js';
import { startFollowing } from './following.js';
import { startGateJobs } from './gate-jobs.js';

/** Jobs that one worker runs at once: while one waits for Postgres, the other runs rules. */
export const WORKER_SLOTS = 2;

const RUN_AHEAD_MS = 1000;

/** Resolves once the worker is taking jobs. Closing its database stops it. */
export async function startWorker(banks: Banks): Promise<void> {
  const { database } = banks.host;
  // This build may have the rules that an account was blocked for want of.
  for (const bank of await banks.list()) {
    try {
      if ((await askRetry(database.pool, bank)) > 0) await wakeCoordinators(database.pool, bank);
    } catch (error) {
      // A bank that is damaged, or has just been dropped, must not keep the worker from the others.
      logTrouble('retrying blocked accounts', error, { bank: bank.name });
    }
  }
  startFollowing(banks);
  const queue = await database.queue();
  await queue.work('bank', WORKER_SLOTS, (data) => handleJob(banks, data));
  await startGateJobs(banks);
}

/** A job that fails is not retried. The coordinator finds its work still owed, and sends it again. */
async function handleJob(banks: Banks, data: unknown): Promise<void> {
  const { bank: bankId, ...work } = BankJob.parse(data);
  try {
    const bank = await banks.byId(bankId);
    log.debug({ bank: bank?.name, ...work }, 'job');
    if (bank && (await runWork(bank, work))) await moveOn(bank, work);
  } catch (error) {
    if (!(await banks.exists(bankId).catch(() => true))) return;
    banks.host.database.alarms.reportError(`a ${work.kind} job`, error, {
      bank: bankId,
      cause: 'event' in work ? work.event : undefined,
    });
    throw new Error(reasonOf(error));
  }
}

/**
 * A small book's day costs less than the hop through the coordinator and the queue to the next. So the worker
 * that ends one piece of a simulation takes the coordinator's next steps itself, briefly, then hands back. If it
 * dies meanwhile, the coordinator finds the work owed, as it would after any lost job.
 */
async function moveOn(bank: Bank, ended: Work): Promise<void> {
  const deadline =
    performance.now() + (bank.clock === 'simulated' && ended.kind !== 'shard' ? RUN_AHEAD_MS : 0);
  while (performance.now() < deadline) {
    const [next, ...others] = await tickForSelf(bank);
    if (!next || others.length > 0 || !(await runWork(bank, next))) break;
  }
  await wakeCoordinators(bank.database.pool, bank);
}

/** True if the work has ended, so that something else may now be due. */
export function runWork(bank: Bank, work: Work): Promise<boolean> {
  switch (work.kind) {
    case 'root':
      return runRootJob(bank, work.event);
    case 'shard':
      return runShardJob(bank, work.event, work);
    case 'sequence':
      return runSequenceJob(bank);
  }
}
