import { startProjections } from '../src/analysis/projection/jobs.js';
import { log } from '../src/postgres/driver/log.js';
import { runProcess, untilAborted } from '../src/fleet/process.js';
import { startWatchdog } from '../src/fleet/watchdog.js';
import { startWorker, WORKER_SLOTS } from '../src/fleet/worker.js';

const runsSchedules = process.env.DAYBOOK_SCHEDULES !== 'off';

await runProcess({ role: 'worker', slots: WORKER_SLOTS, cron: runsSchedules }, async (banks, signal) => {
  await startWatchdog(banks.host);
  await startWorker(banks);
  await startProjections(banks);
  if (runsSchedules) await (await import('../src/analysis/schedules/jobs.js')).startScheduleJobs(banks);
  log.info('worker started');
  if (process.connected) process.send?.('ready');
  await untilAborted(signal);
});
