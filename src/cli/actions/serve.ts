import { LocalFleet } from '../../fleet/local-fleet.js';
import { runProcess } from '../../fleet/process.js';
import { addressFrom, startWeb } from '../../http/server.js';
import { WEB_CONNECTIONS } from '../../http/web.js';

export async function serve({ workers }: { workers: number }): Promise<void> {
  const address = addressFrom(process.env);
  await runProcess({ role: 'coordinator and web', connections: WEB_CONNECTIONS }, async (banks, signal) => {
    const fleet = new LocalFleet(banks, workers, { lasts: true });
    try {
      await fleet.coordinate();
      const { url, drained } = await startWeb(banks, address, AbortSignal.any([signal, fleet.failed]));
      console.error(
        `Daybook is serving at ${url}. Make a token with: daybook token create PERSON --role ROLE`,
      );
      await drained;
      fleet.failed.throwIfAborted();
    } finally {
      await fleet.stop();
    }
  });
}
