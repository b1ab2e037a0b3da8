/** Where the banks stand, and the jobs of the fleet that runs them. */

import { z } from 'zod';
import { pageSchema } from '../postgres/bank/page.js';
import { JobState } from '../postgres/driver/job-states.js';
import { formatDay } from '../values/calendar/day.js';
import { shown } from '../values/shown.js';
import { NOTHING, pageLimit } from './input.js';
import { action, read } from './operation.js';
import { found } from './replies.js';

const statuses = () => import('../postgres/status/status.js');
const jobs = () => import('../postgres/driver/jobs.js');

const BankView = z.object({
  bank: z.string(),
  currency: z.string(),
  time_zone: z.string(),
  clock: z.enum(['simulated', 'wall']),
  start: shown.day,
});

const ByJobId = z.strictObject({ id: z.string() });

export const BANK_OPERATIONS = {
  get_status: read({
    summary: 'The clock, what is owed, and what the bank waits on',
    route: { path: '/status' },
    cli: { words: 'status', byHand: 'With --check, its exit code says whether there is a warning' },
    input: NOTHING,
    reply: async () => (await statuses()).Status,
    run: async ({ bank }) => (await statuses()).readStatus(bank),
  }),
  list_banks: read({
    summary: 'The banks that the token is for',
    scope: 'banks',
    route: { path: '/v1/banks' },
    cli: { words: 'banks list', byHand: "It also shows each bank's clock, schema and count of accounts" },
    input: NOTHING,
    reply: pageSchema(BankView),
    async run({ runtime, caller }) {
      const data = (await runtime.banksOf(caller)).map((bank) => ({
        bank: bank.name,
        currency: bank.currency.code,
        time_zone: bank.calendar.timeZone,
        clock: bank.clock,
        start: formatDay(bank.start),
      }));
      return { data, next: null };
    },
  }),
  get_queues: read({
    summary: "Each queue's depth and age, with the newest jobs in a state",
    scope: 'database',
    route: { path: '/v1/queues' },
    cli: { words: 'queue list', byHand: "It can watch, and keep to one bank's jobs" },
    input: z.strictObject({
      state: JobState.optional().describe('By default, active or failed'),
      limit: pageLimit,
    }),
    async reply() {
      const { QueueView, JobView } = await jobs();
      return z.object({ queues: z.array(QueueView).readonly(), jobs: z.array(JobView).readonly() });
    },
    async run({ runtime }, { state, limit }) {
      const { listJobs, readQueues } = await jobs();
      const { pool } = runtime.banks.host.database;
      const listed = await listJobs(pool, { states: state ? [state] : ['active', 'failed'], limit });
      return { queues: await readQueues(pool), jobs: listed };
    },
  }),
  get_job: read({
    summary: 'One job in full',
    scope: 'database',
    route: { path: '/v1/jobs/:id' },
    cli: { words: 'queue show', arguments: ['id'] },
    input: ByJobId,
    reply: async () => (await jobs()).JobView,
    run: async ({ runtime }, { id }) =>
      found(await (await jobs()).readJob(runtime.banks.host.database.pool, id), 'job', id),
  }),
  retry_job: action({
    summary: 'Queue a failed job again',
    scope: 'database',
    permission: 'operate',
    route: { path: '/v1/jobs/:id/retry', status: 202 },
    cli: { words: 'queue retry', arguments: ['id'] },
    input: ByJobId,
    reply: z.object({ retried: z.string() }),
    async run({ runtime, key }, { id }) {
      const { underRegistryKey } = await import('../postgres/keys/keyed.js');
      const { readJob, retryJob } = await jobs();
      const { database } = runtime.banks.host;
      const reply = { retried: id };
      await underRegistryKey(database, key, { kind: 'retry_job', input: id }, async (transaction) => {
        await retryJob(database, found(await readJob(transaction, id), 'job', id), transaction);
        return reply;
      });
      return reply;
    },
    say: ({ retried }) => `Queued ${retried} again.`,
  }),
};
