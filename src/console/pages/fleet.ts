import { z } from 'zod';
import { parsed } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { listJobs, readJob, readQueues, retryJob } from '../../postgres/driver/jobs.js';
import { underRegistryKey } from '../../postgres/keys/keyed.js';
import { readProcesses } from '../../postgres/status/processes.js';
import { LIVE, page, PAGE_SIZE } from '../page.js';

export const fleet = page({
  name: 'fleet',
  path: '/fleet',
  section: 'fleet',
  spansBanks: true,
  async read({ bank }) {
    const { pool } = bank.database;
    const { workers, coordinators } = await readProcesses(bank);
    const active = await listJobs(pool, { states: ['active'], limit: PAGE_SIZE });
    return {
      title: 'Fleet',
      live: active.length > 0 ? LIVE.busy : LIVE.idle,
      workers,
      coordinators,
      queues: await readQueues(pool),
      active,
      failed: await listJobs(pool, { states: ['failed'], limit: PAGE_SIZE }),
    };
  },
  actions: {
    retry_job: {
      permission: 'operate',
      async run({ web, bank: { database }, form, key }) {
        const { job } = parsed(z.object({ job: z.string() }), form);
        await web.inTurn(() =>
          underRegistryKey(database, key, { kind: 'retry_job', input: job }, async (transaction) => {
            await retryJob(database, found(await readJob(transaction, job), 'job', job), transaction);
            return {};
          }),
        );
      },
    },
  },
});
