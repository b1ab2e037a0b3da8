/** Asks the fleet to run a simulated bank forward. */

import type { Reply } from '../../core/batch/keys.js';
import { formatInstant, type Instant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import type { Bank } from '../bank/bank.js';
import { wakeCoordinators } from '../bank/jobs.js';
import { readClock, updateClock } from '../clock/clock.js';
import type { Transaction } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';
import { underKey } from '../keys/keyed.js';

/** The key commits with the target, so a repeat that comes late cannot undo a newer request. */
export async function askAdvance(
  bank: Bank,
  until: Instant,
  key: string | undefined,
  prepare: (transaction: Transaction, now: Instant) => Promise<void>,
): Promise<Reply> {
  if (bank.clock === 'wall')
    throw new Refusal('wall_clock', "A wall clock keeps the wall's time. Advance a fork");
  return underKey(bank, key, { kind: 'advance', input: until }, async (transaction) => {
    const { now } = await readClock(transaction, bank);
    if (until < now) throw new Refusal('in_the_past', `The bank's clock is already at ${formatInstant(now)}`);
    await prepare(transaction, now);
    await writeTogether(transaction, [updateClock(bank, { target: until })]);
    await wakeCoordinators(transaction, bank);
    return { now: formatInstant(now), until: formatInstant(until) };
  });
}
