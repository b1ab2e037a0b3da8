import { setFlagsFromString } from 'node:v8';
import { startAllJobs } from '../src/analysis/jobs.js';
import { log } from '../src/postgres/driver/log.js';
import { runProcess, untilAborted } from '../src/fleet/process.js';
import { startWatchdog } from '../src/fleet/watchdog.js';
import { WORKER_SLOTS } from '../src/fleet/worker.js';

// A fleet has a worker for each core, so threads that help to collect its garbage only take turns from other workers.
setFlagsFromString('--no-parallel-scavenge');

const runsSchedules = process.env.DAYBOOK_SCHEDULES !== 'off';

await runProcess({ role: 'worker', slots: WORKER_SLOTS, cron: runsSchedules }, async (banks, signal) => {
  await startWatchdog(banks.host);
  await startAllJobs(banks, { schedules: runsSchedules });
  log.info('worker started');
  if (process.connected) process.send?.('ready');
  await untilAborted(signal);
});
