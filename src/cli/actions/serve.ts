import type { Banks } from '../../postgres/banks/banks.js';
import { CONSOLE_PATH, SIGN_IN_PATH, withQuery } from '../../console/links.js';
import { consoleRouter } from '../../console/router.js';
import { issueLink, LINK_MINUTES } from '../../console/sessions.js';
import { LocalFleet } from '../../fleet/local-fleet.js';
import { runProcess } from '../../fleet/process.js';
import { startWatchdog } from '../../fleet/watchdog.js';
import { addressFrom, startWeb } from '../../http/server.js';
import { WEB_CONNECTIONS } from '../../http/web.js';
import { localUser } from '../arguments.js';

export async function serve({ workers }: { workers: number }): Promise<void> {
  const address = addressFrom(process.env);
  await runProcess({ role: 'coordinator and web', connections: WEB_CONNECTIONS }, async (banks, signal) => {
    const fleet = new LocalFleet(banks, workers, { lasts: true });
    try {
      await Promise.all([fleet.coordinate(), startWatchdog(banks.host)]);
      const code = await linkFor(banks, address.host);
      const stopping = AbortSignal.any([signal, fleet.failed]);
      const { url, drained } = await startWeb(banks, address, stopping, consoleRouter);
      const signIn = code
        ? `Open this link to sign in to the console. It works once, within ${LINK_MINUTES} minutes:\n\n  ${url}${withQuery(SIGN_IN_PATH, { code })}\n`
        : `Sign in to the console, at ${url}${CONSOLE_PATH}, with a token.`;
      console.error(
        `Daybook is serving at ${url}. ${signIn}\nMake a token with: daybook token create PERSON --role ROLE`,
      );
      await drained;
      fleet.failed.throwIfAborted();
    } finally {
      await fleet.stop();
    }
  });
}

/** Only where nothing but this machine can reach the server. The person is the one that commands record. */
async function linkFor({ host: { database } }: Banks, host: string): Promise<string | undefined> {
  const isLocal = ['127.0.0.1', '::1', 'localhost'].includes(host);
  return isLocal ? issueLink(database.pool, localUser()) : undefined;
}
