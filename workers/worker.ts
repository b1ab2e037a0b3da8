import { log } from '../src/db/log.js';
import { runProcess, untilAborted } from '../src/fleet/process.js';
import { startWorker, WORKER_SLOTS } from '../src/fleet/worker.js';

await runProcess({ role: 'worker', slots: WORKER_SLOTS }, async (banks, signal) => {
  await startWorker(banks);
  log.info('worker started');
  if (process.connected) process.send?.('ready');
  await untilAborted(signal);
});
