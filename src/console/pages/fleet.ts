import { OPERATIONS } from '../../operations/table.js';
import { listJobs, readQueues } from '../../postgres/driver/jobs.js';
import { listFleet, readProcesses } from '../../postgres/status/processes.js';
import { formOf } from '../forms.js';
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
      members: await listFleet(pool),
      queues: await readQueues(pool),
      active,
      failed: await listJobs(pool, { states: ['failed'], limit: PAGE_SIZE }),
    };
  },
  actions: {
    retry_job: formOf(OPERATIONS.retry_job, {
      without: ['id'],
      reads: ({ job }) => ({ id: job, job: undefined }),
    }),
  },
});
