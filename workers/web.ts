import { consoleRouter } from '../src/console/router.js';
import { log } from '../src/postgres/driver/log.js';
import { runProcess } from '../src/fleet/process.js';
import { startWatchdog } from '../src/fleet/watchdog.js';
import { addressFrom, startWeb } from '../src/http/server.js';
import { WEB_CONNECTIONS } from '../src/http/web.js';

const address = addressFrom(process.env);

await runProcess({ role: 'web', connections: WEB_CONNECTIONS }, async (banks, signal) => {
  await startWatchdog(banks.host);
  const { url, drained } = await startWeb(banks, address, signal, consoleRouter);
  log.info({ url }, 'web started');
  await drained;
});
