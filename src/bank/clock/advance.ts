/** Asks the fleet to run a simulated bank forward. */

import { formatInstant, type Instant } from '../../calendar/day.js';
import { writeTogether } from '../../db/columns.js';
import { Refusal } from '../../rules/errors.js';
import type { Bank } from '../bank.js';
import type { Reply } from '../commands/command.js';
import { Keys } from '../commands/keys.js';
import { wakeCoordinators } from '../jobs.js';
import { lockBank, readClock, updateClock } from './clock.js';

/** The key commits with the target, so a repeat that comes late cannot undo a newer request. */
export async function askAdvance(bank: Bank, until: Instant, key?: string): Promise<Reply> {
  if (bank.clock === 'wall')
    throw new Refusal('wall_clock', "A wall clock keeps the wall's time. Advance a fork");
  const asked = { kind: 'advance', input: until };
  return bank.database.pool.transaction(async (transaction) => {
    await lockBank(transaction, bank);
    const keys = await Keys.read(transaction, bank, key === undefined ? [] : [key]);
    const first = key === undefined ? undefined : keys.recall(key, asked);
    if (first) return first;
    const { now } = await readClock(transaction, bank);
    if (until < now) throw new Refusal('in_the_past', `The bank's clock is already at ${formatInstant(now)}`);
    const reply = { now: formatInstant(now), until: formatInstant(until) };
    if (key !== undefined) keys.remember(key, asked, reply);
    await writeTogether(transaction, [updateClock(bank, { target: until }), keys.write(bank)]);
    await wakeCoordinators(transaction, bank);
    return reply;
  });
}
