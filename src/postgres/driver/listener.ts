import type pg from 'pg';
import { Connection } from './connection.js';
import { logTrouble } from './log.js';
import { pause } from './pause.js';
import type { ConnectionSpec } from './settings.js';

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 2000;

/** Hears a channel until `signal` aborts, connecting again whenever the session is lost. */
export async function listen(
  spec: ConnectionSpec,
  channel: string,
  hear: (payload: string) => void,
  signal: AbortSignal,
): Promise<void> {
  let client: pg.Client | undefined;
  signal.addEventListener('abort', () => void client?.end(), { once: true });
  let delay = FIRST_DELAY_MS;
  while (!signal.aborted) {
    try {
      const opened = (client = await new Connection(spec).connect());
      const ended = new Promise((resolve) => opened.once('end', resolve));
      opened.on('notification', ({ payload = '' }) => hear(payload));
      await opened.query(`listen ${opened.escapeIdentifier(channel)}`);
      delay = FIRST_DELAY_MS;
      if (!signal.aborted) await ended;
    } catch (error) {
      if (!signal.aborted) logTrouble('listening for notifications', error);
    }
    await client?.end();
    await pause(delay, signal);
    delay = Math.min(delay * 2, LONGEST_DELAY_MS);
  }
}
