/** How long an outside call may take. */

import { setMaxListeners } from 'node:events';
import type { Owner } from '../postgres/gates/gate.js';

/** A frozen process keeps a gate's lock for this long. */
export const PERMIT_MS = 10_000;

/** Shorter, so that a call is given up before anyone else can take it to have been cut short. */
const CALL_TIMEOUT_MS = PERMIT_MS - 2000;

/** What a stopping process gives the calls in hand. */
const GRACE_MS = 1000;

/** Leave to call. Take it before the lock or lease that it rests on was last known to hold. */
export interface Permit {
  readonly signal: AbortSignal;
  /** Reads the clock, since a process that has been frozen may run on before its timers do. */
  hasLapsed(): boolean;
}

/** `startingMs` is for a permit that many calls share: how long they may go on starting. */
export function takePermit({ database: { closing } }: Owner, startingMs = 0): Permit {
  const controller = new AbortController();
  const { signal } = controller;
  setMaxListeners(0, signal);
  const giveUpIn = (milliseconds: number): void =>
    void setTimeout(() => controller.abort(), milliseconds).unref();
  const lapsesAt = performance.now() + startingMs + CALL_TIMEOUT_MS;
  giveUpIn(startingMs + CALL_TIMEOUT_MS);
  closing.addEventListener('abort', () => giveUpIn(GRACE_MS), { signal });
  return { signal, hasLapsed: () => closing.aborted || performance.now() >= lapsesAt };
}
