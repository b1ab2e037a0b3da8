import { log } from '../src/postgres/driver/log.js';
import { runCoordinator } from '../src/fleet/coordinator.js';
import { runProcess } from '../src/fleet/process.js';

await runProcess({ role: 'coordinator' }, async (banks, signal) => {
  await banks.host.database.queue();
  log.info('coordinator started');
  await runCoordinator(banks, signal);
});
