/** What each of a bank's gates does once it is resolved. */

import { Postponed, type Consequences } from '../../gates/consequence.js';
import type { Gate } from '../../gates/gate.js';
import { onceFor, strandHeld } from '../../gates/outbox/release.js';
import { markDecided } from '../../gates/store.js';
import type { Json } from '../../values/json.js';
import type { Bank } from '../bank.js';
import { beginCommand, storeCommands } from '../batch/commands.js';
import { lockBank } from '../clock/version.js';
import type { Transaction } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';
import { settleRoots } from '../events/roots.js';
import { wakeCoordinators } from '../jobs.js';
import { conclude } from './conclude.js';
import { commandOf, senderOf } from './held.js';
import { endpointsOf } from './jobs.js';
import { supersedeRivals } from './superseding.js';

export function consequencesOf(bank: Bank): Consequences {
  return {
    once: (transaction, gate) => onceFor(transaction, bank, gate, endpointsOf(bank)),
    async ordinary(transaction, gate) {
      if (gate.kind === 'proposal' && gate.intent === 'approve') return carryOut(transaction, bank, gate);
      await lockBank(transaction, bank);
      await settleRoots(transaction, bank, await conclude(transaction, bank, [gate.id]));
      return undefined;
    },
    doubted: (transaction, gate) => writeTogether(transaction, [strandHeld(bank, gate.id)]),
    marked: (transaction) => wakeCoordinators(transaction, bank),
  };
}

/** Runs the held command at the clock's instant. `decided_at` commits with it, as its proof. */
async function carryOut(transaction: Transaction, bank: Bank, gate: Gate): Promise<Json> {
  if (gate.decided_at !== null) return gate.result;
  const command = commandOf(bank, gate);
  const batch = await beginCommand(transaction, bank, command);
  if (typeof batch === 'string') throw new Postponed();
  const { now } = batch.core;
  const reply = await batch.run((core) => command.run(core, senderOf(gate)));
  await storeCommands(batch, [markDecided(bank, [gate.id], now)]);
  await supersedeRivals(transaction, bank, gate, now);
  return reply;
}
