import { stopSignal } from '../../fleet/process.js';
import type { Banks } from '../../postgres/banks/banks.js';
import type { JobState } from '../../postgres/driver/job-states.js';
import { listJobs, readQueues, type JobView } from '../../postgres/driver/jobs.js';
import { pause } from '../../postgres/driver/pause.js';
import type { BankOptions } from '../declare/options.js';
import { grouped, show, tabulate } from '../output.js';
import { withRegistry } from '../with-bank.js';

interface Options extends BankOptions {
  readonly state?: JobState;
  readonly limit: number;
  readonly watch?: boolean;
}

const WATCH_MS = 1000;

export function list(options: Options): Promise<void> {
  return withRegistry(async (banks) => {
    if (!options.watch) return showQueues(banks, options);
    for (const stopped = stopSignal(); !stopped.aborted; await pause(WATCH_MS, stopped)) {
      await showQueues(banks, options);
    }
  });
}

async function showQueues(banks: Banks, options: Options): Promise<void> {
  const { pool } = banks.host.database;
  const bankId = options.bank === undefined ? undefined : (await banks.choose(options.bank)).id;
  const states: JobState[] = options.state ? [options.state] : ['active', 'failed'];
  const queues = await readQueues(pool);
  const jobs = await listJobs(pool, { states, bankId, limit: options.limit });
  if (options.watch) console.clear();
  show(options, { queues, jobs }, () => [
    ...tabulate(
      ['Queue', 'Queued', 'Oldest (s)', 'Active', 'Oldest (s)', 'Failed'],
      queues.map(({ queue, queued, active, failed, ...oldest }) => [
        queue,
        grouped(queued),
        oldest.oldest_queued_seconds,
        grouped(active),
        oldest.oldest_active_seconds,
        grouped(failed),
      ]),
    ),
    '',
    ...(jobs.length === 0
      ? [`No job is ${states.join(' or ')}.`]
      : tabulate(
          ['Job', 'State', 'For (s)', 'Bank', 'Work', 'Event', 'Account ids', 'Error'],
          jobs.map(rowOf),
        )),
  ]);
}

function rowOf({ id, state, seconds, bank, kind, queue, event_id, accounts, error }: JobView): unknown[] {
  const range = accounts && `${accounts.first}-${accounts.last}`;
  return [id, state, seconds, bank, kind ?? queue, event_id, range, error];
}
