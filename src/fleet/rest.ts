import type { Bank } from '../postgres/bank/bank.js';
import { isAtRest, readOwed } from '../postgres/timeline/owed.js';
import { planTick } from '../postgres/timeline/tick.js';
import { readTimeline, type Timeline } from '../postgres/timeline/timeline.js';
import { DAY_MS } from '../values/calendar/day.js';
import { isUnreachable } from '../postgres/driver/errors.js';
import { pause } from '../postgres/driver/pause.js';
import { logTrouble } from '../postgres/driver/log.js';

const POLL_MS = 50;

/** Until its last day a run is watched only for progress, and each look takes time from the fleet. */
const DISTANT_POLL_MS = 200;

/** Where a bank came to a stop: at rest at its target, or short of it with only blocked accounts left. */
export type Halt = 'at_rest' | 'blocked';

/** Watches the record until the fleet has taken a bank as far as it can go. Throws `signal`'s reason. */
export async function awaitHalt(
  bank: Bank,
  signal: AbortSignal,
  seen?: (timeline: Timeline) => void,
): Promise<Halt> {
  for (;;) {
    signal.throwIfAborted();
    let isDistant = false;
    try {
      const timeline = await readTimeline(bank.database.pool, bank);
      seen?.(timeline);
      const halt = await haltOf(bank, timeline);
      if (halt) return halt;
      isDistant = (bank.clock === 'wall' ? bank.wall() : timeline.target) - timeline.now > DAY_MS;
    } catch (error) {
      if (!isUnreachable(error)) throw error;
      logTrouble('watching the bank', error);
    }
    await pause(isDistant ? DISTANT_POLL_MS : POLL_MS, signal);
  }
}

/** Waits until the fleet has done all that a paused clock allows. Throws `signal`'s reason. */
export async function awaitStandstill(bank: Bank, signal: AbortSignal): Promise<void> {
  while (isBusy(bank, await readTimeline(bank.database.pool, bank))) {
    await pause(POLL_MS, signal);
    signal.throwIfAborted();
  }
}

/** Undefined while the bank is on its way. */
export async function readHalt(bank: Bank): Promise<Halt | undefined> {
  return haltOf(bank, await readTimeline(bank.database.pool, bank));
}

function isBusy(bank: Bank, timeline: Timeline): boolean {
  // A retry that merely comes round again is not waited for: with enough blocked accounts one is always due.
  const { work, move } = planTick(bank, { ...timeline, retry_due: timeline.retry_asked });
  return work.length > 0 || move !== null;
}

async function haltOf(bank: Bank, timeline: Timeline): Promise<Halt | undefined> {
  if (isBusy(bank, timeline)) return undefined;
  if (timeline.blocked) return 'blocked';
  if (bank.clock === 'simulated' && timeline.now < timeline.target) return undefined;
  return isAtRest(await readOwed(bank.database.pool, bank, timeline)) ? 'at_rest' : undefined;
}
