/** What each of a bank's gates does once it is resolved. */

import { sql } from 'slonik';
import { writeTogether } from '../../db/columns.js';
import type { Transaction } from '../../db/pool.js';
import { Postponed, type Consequences } from '../../gates/consequence.js';
import type { Gate } from '../../gates/gate.js';
import { onceFor, strandHeld } from '../../gates/outbox/release.js';
import { closeGates, markDecided } from '../../gates/store.js';
import type { Json } from '../../rules/json.js';
import { table, type Bank } from '../bank.js';
import { lockBank } from '../clock/clock.js';
import type { CommandKind } from '../commands/command.js';
import { beginCommands, flushCommands } from '../commands/execute.js';
import { COMMANDS } from '../commands/kinds.js';
import { settleRoots } from '../events/roots.js';
import { wakeCoordinators } from '../jobs.js';
import { abandon, conclude } from './conclude.js';
import { endpointsOf } from './jobs.js';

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

/** Runs the stored command as its maker, at the clock's instant. `decided_at` commits with it, as its proof. */
async function carryOut(transaction: Transaction, bank: Bank, gate: Gate): Promise<Json> {
  if (gate.decided_at !== null) return gate.result;
  const { command: kind, input = null } = gate.payload;
  const known: CommandKind[] = Object.values(COMMANDS);
  const command = known.find((each) => each.kind === kind)?.read(bank, input);
  if (!command) throw new Error(`This build has no command ${JSON.stringify(kind)}`);
  const batch = await beginCommands(transaction, bank, [command]);
  if (typeof batch === 'string') throw new Postponed();
  const reply = await command.run(batch, {
    raisedBy: gate.maker ?? '',
    approvedBy: gate.resolved_by ?? '',
    source: `gate:${gate.id}`,
    approved: true,
  });
  batch.writes.push(markDecided(bank, [gate.id], batch.now));
  await flushCommands(batch);
  const stale = await supersedeRivals(transaction, bank, gate);
  await settleRoots(transaction, bank, await abandon(transaction, bank, stale));
  return reply;
}

/** Another proposal for a value that this one has just changed shows a `before` that is no longer so. */
function supersedeRivals(
  transaction: Transaction,
  bank: Bank,
  { id, subject, payload }: Gate,
): Promise<readonly number[]> {
  if (subject === null && payload.command !== 'apply') return Promise.resolve([]);
  const gates = table(bank, 'gates');
  const placesOf = (rows: ReturnType<typeof sql.fragment>): ReturnType<typeof sql.fragment> => sql.fragment`
    select g.id, c->>'scope' as scope, c->>'subject' as subject, c->>'key' as key, coalesce(c->>'at', '') as at
    from (select id, payload from ${gates} where ${rows} offset 0) g, json_array_elements(payload->'changes') c
    where c->>'key' <> 'balance'`;
  const which = sql.fragment`
    select rival.id, (select now from ${table(bank, 'clock')}) as at
    from (${placesOf(sql.fragment`status = 'open' and kind = 'proposal'`)}) rival
    join (${placesOf(sql.fragment`id = ${id}`)}) own using (scope, subject, key, at)`;
  return closeGates(transaction, bank, 'superseded', which);
}
