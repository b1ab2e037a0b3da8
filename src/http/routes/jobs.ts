import { z } from 'zod';
import { JobState } from '../../postgres/driver/job-states.js';
import { JobView, listJobs, QueueView, readJob, readQueues, retryJob } from '../../postgres/driver/jobs.js';
import { underRegistryKey } from '../../postgres/keys/keyed.js';
import { found } from '../problem.js';
import { forEveryBank, NOTHING, pageLimit, parsed, rootRoute, type Route } from '../route.js';

const params = z.object({ id: z.string() });

export const JOB_ROUTES: readonly Route[] = [
  rootRoute({
    name: 'get_queues',
    method: 'get',
    path: '/v1/queues',
    summary: "Each queue's depth and age, with the newest jobs in a state: by default, active or failed",
    permission: 'read',
    query: z.strictObject({ state: JobState.optional(), limit: pageLimit }),
    replies: { 200: z.object({ queues: z.array(QueueView), jobs: z.array(JobView) }) },
    handle: (call) =>
      forEveryBank(call, async ({ host: { database } }) => {
        const { state, limit } = call.query;
        const jobs = await listJobs(database.pool, { states: state ? [state] : ['active', 'failed'], limit });
        return { status: 200, body: { queues: await readQueues(database.pool), jobs } };
      }),
  }),
  rootRoute({
    name: 'get_job',
    method: 'get',
    path: '/v1/jobs/:id',
    summary: 'One job in full',
    permission: 'read',
    params,
    replies: { 200: JobView },
    handle: (call) =>
      forEveryBank(call, async ({ host: { database } }) => {
        const { id } = call.params;
        return { status: 200, body: found(await readJob(database.pool, id), 'job', id) };
      }),
  }),
  rootRoute({
    name: 'retry_job',
    method: 'post',
    path: '/v1/jobs/:id/retry',
    summary: 'Queue a failed job again',
    permission: 'operate',
    params,
    replies: { 202: z.object({ retried: z.string() }) },
    handle: (call) =>
      forEveryBank(call, async ({ host: { database } }) => {
        const { id } = call.params;
        parsed(NOTHING, call.body);
        const asked = { kind: 'retry_job', input: id };
        const body = await underRegistryKey(database, call.key, asked, async (transaction) => {
          await retryJob(database, found(await readJob(transaction, id), 'job', id), transaction);
          return { retried: id };
        });
        return { status: 202, body };
      }),
  }),
];
