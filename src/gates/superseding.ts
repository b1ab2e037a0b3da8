/** A proposal whose subject has changed is superseded, so that nobody approves a `before` that is no longer so. */

import { sql, type FragmentSqlToken } from 'slonik';
import type { Difference } from '../core/commands/command.js';
import { preview } from '../core/commands/proposals.js';
import { findGate, type Gate } from '../postgres/gates/gate.js';
import { closeGates } from '../postgres/gates/store.js';
import type { GateView } from '../postgres/gates/views.js';
import type { Instant } from '../values/calendar/day.js';
import { InvalidInput, Refusal } from '../values/errors.js';
import { table, type Bank } from '../postgres/bank/bank.js';
import { beginCommand } from '../postgres/batch/commands.js';
import { clockBehind, patiently } from '../postgres/batch/present.js';
import { asTimestamp } from '../postgres/driver/columns.js';
import type { Transaction } from '../postgres/driver/pool.js';
import { settleRoots } from '../postgres/events/roots.js';
import { abandon } from '../postgres/gates/conclude.js';
import { commandOf, senderOf } from './proposed.js';

/** The open proposals for a value that this one has just changed, at the same instant. */
export async function supersedeRivals(
  transaction: Transaction,
  bank: Bank,
  gate: Gate,
  now: Instant,
): Promise<void> {
  if (isMovement(gate)) return;
  const placesOf = (rows: FragmentSqlToken): FragmentSqlToken => sql.fragment`
    select g.id, c->>'scope' as scope, c->>'subject' as subject, c->>'key' as key, coalesce(c->>'at', '') as at
    from (select id, payload from ${table(bank, 'gates')} where ${rows} offset 0) g,
      json_array_elements(payload->'changes') c
    where c->>'key' <> 'balance'`;
  const rivals = sql.fragment`
    select rival.id, ${asTimestamp(now)} as at
    from (${placesOf(sql.fragment`status = 'open' and kind = 'proposal'`)}) rival
    join (${placesOf(sql.fragment`id = ${gate.id}`)}) own using (scope, subject, key, at)`;
  await supersede(transaction, bank, rivals);
}

/**
 * Anything else may have changed it too: a dated setting, the market, a workflow, a payment into an account that is
 * to close. So it is tried again as it is about to be approved.
 */
export async function supersedeIfStale(bank: Bank, id: number): Promise<void> {
  const gate = await findGate(bank.database.pool, bank, id);
  if (gate?.kind !== 'proposal' || gate.status !== 'open' || isMovement(gate)) return;
  const isChecked = await patiently(bank, async (transaction) => {
    try {
      const command = commandOf(bank, gate);
      const batch = await beginCommand(transaction, bank, command);
      if (typeof batch === 'string') return batch;
      const { changes } = await batch.run((core) => preview(core, command, senderOf(gate)));
      const { now } = batch.core;
      if (isStale(gate, changes, now))
        await supersede(transaction, bank, sql.fragment`select ${id}::int8 as id, ${asTimestamp(now)} as at`);
    } catch (error) {
      // Its consequence will meet the same refusal, and record it.
      if (!(error instanceof Refusal || error instanceof InvalidInput)) throw error;
    }
    return true;
  });
  if (!isChecked) throw clockBehind();
}

type Proposed = Pick<GateView, 'payload'>;

/** Whether a proposal that would now make these changes is no longer what was proposed. */
export function isStale(gate: Proposed, changes: readonly Difference[], now: Instant): boolean {
  // A withdrawal is of one decision, whatever would stand in its place.
  if (isMovement(gate) || gate.payload.command === 'withdrawal') return false;
  return standing(changes, now) !== standing(changesOf(gate), now);
}

function changesOf({ payload }: Proposed): readonly Difference[] {
  return (payload.changes ?? []) as readonly Difference[];
}

/** It moves or reserves a stated amount, whatever the balances and the other holds are by then. */
function isMovement(gate: Proposed): boolean {
  if (gate.payload.command === 'hold' || gate.payload.command === 'hold_adjustment') return true;
  const changes = changesOf(gate);
  return changes.length > 0 && changes.every(({ key }) => key === 'balance');
}

/** Changes are decided in any order, so what precedes one that is still ahead is no part of its subject. */
function standing(changes: readonly Difference[], now: Instant): string {
  return changes
    .map(({ at, scope, subject, key, before, after }) =>
      JSON.stringify([scope, subject, key, after, at !== undefined && Date.parse(at) > now ? at : [before]]),
    )
    .toSorted()
    .join();
}

async function supersede(transaction: Transaction, bank: Bank, which: FragmentSqlToken): Promise<void> {
  const closed = await closeGates(transaction, bank, 'superseded', which);
  await settleRoots(transaction, bank, await abandon(transaction, bank, closed));
}
