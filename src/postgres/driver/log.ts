import { pino } from 'pino';
import { reasonOf } from '../../values/errors.js';

/** JSON lines on standard error. */
export const log = pino({ level: process.env.LOG_LEVEL ?? 'info' }, process.stderr);

const QUIET_MS = 10_000;

const troubles = new Map<string, { loggedAt: number; skipped: number }>();

/**
 * Logs a failure that will be tried again, at most once in ten seconds for each `what`. Only the message is
 * kept: a driver's error object holds the query's values and the connection's settings.
 */
export function logTrouble(what: string, error: unknown, fields: object = {}): void {
  const last = troubles.get(what);
  if (last && performance.now() - last.loggedAt < QUIET_MS) {
    last.skipped += 1;
    return;
  }
  troubles.set(what, { loggedAt: performance.now(), skipped: 0 });
  const reason = typeof error === 'object' && error && 'message' in error ? error.message : error;
  log.warn({ ...fields, reason: reasonOf(reason), repeats: last?.skipped ?? 0 }, `${what} was interrupted`);
}
