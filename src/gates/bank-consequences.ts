/** What each of a bank's gates does once it is resolved. */

import { runTrial } from '../core/commands/trial-run.js';
import { Postponed, type Consequences } from './consequence.js';
import type { Gate } from '../postgres/gates/gate.js';
import { onceFor, strandGated } from './release.js';
import { markCarriedOut } from '../postgres/gates/store.js';
import type { Json } from '../values/json.js';
import type { Bank } from '../postgres/bank/bank.js';
import { beginCommand, storeCommands } from '../postgres/batch/commands.js';
import { lockBank } from '../postgres/clock/version.js';
import type { Transaction } from '../postgres/driver/pool.js';
import { writeTogether } from '../postgres/driver/together.js';
import { settleRoots } from '../postgres/events/roots.js';
import { wakeCoordinators } from '../postgres/bank/jobs.js';
import { conclude } from '../postgres/gates/conclude.js';
import { commandOf, senderOf } from './proposed.js';
import { endpointsOf } from '../postgres/gates/jobs.js';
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
    doubted: (transaction, gate) => writeTogether(transaction, [strandGated(bank, gate.id)]),
    marked: (transaction) => wakeCoordinators(transaction, bank),
  };
}

/** Runs the proposed command at the clock's instant. `decided_at` commits with it, as its proof. */
async function carryOut(transaction: Transaction, bank: Bank, gate: Gate): Promise<Json> {
  if (gate.decided_at !== null) return gate.result;
  const command = commandOf(bank, gate);
  const batch = await beginCommand(transaction, bank, command);
  if (typeof batch === 'string') throw new Postponed();
  const { now } = batch.core;
  const { at, changes, postings } = await batch.run((core) => runTrial(core, command, senderOf(gate)));
  const reply = await batch.run((core) => command.run(core, senderOf(gate)));
  await storeCommands(batch, [markCarriedOut(bank, gate.id, now, { effective_at: at, changes, postings })]);
  await supersedeRivals(transaction, bank, gate, now);
  return reply;
}
