import { setTimeout as sleep } from 'node:timers/promises';

/** Waits, unless `signal` aborts first. */
export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => undefined);
}
