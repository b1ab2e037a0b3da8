/** Every kind of job that a worker takes. */

import { startWorker } from '../fleet/worker.js';
import type { Banks } from '../postgres/banks/banks.js';
import { startProjections } from './projection/jobs.js';

/** Resolves once it is taking them. Closing its database stops it. */
export async function startAllJobs(
  banks: Banks,
  { schedules }: { readonly schedules: boolean },
): Promise<void> {
  await startWorker(banks);
  await startProjections(banks);
  if (schedules) await (await import('./schedules/jobs.js')).startScheduleJobs(banks);
}
