/** Makes a fork's changes, through the same acts as commands, in the transaction that makes the fork. */

import { publish } from '../../core/batch/acts.js';
import { Batch } from '../../core/batch/batch.js';
import type { PublicationRow } from '../../core/blueprint.js';
import { apply } from '../../core/commands/apply.js';
import { checkTerms } from '../../core/commands/terms.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { StoredBatch } from '../../postgres/batch/stored-batch.js';
import { readClock } from '../../postgres/clock/clock.js';
import type { Transaction } from '../../postgres/driver/pool.js';
import { endOf } from '../../rules/parameters/history.js';
import { inputToApply } from '../../scenario/fragment.js';
import { settingsFrom } from '../../scenario/terms.js';
import type { Instant } from '../../values/calendar/day.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import type { Changes } from './changes.js';
import { checkOpenings } from './openings.js';
import { stageMore } from './staging.js';

export const BY_FORK = 'fork';

/** Nothing real follows from a fork, so no approval holds its changes. */
const SENDER = { raisedBy: BY_FORK, source: null, approved: true };

/** The market comes first, so that the terms may track a series that is new. */
export async function amend(
  transaction: Transaction,
  fork: Bank,
  now: Instant,
  changes: Changes,
  market: readonly PublicationRow[],
): Promise<void> {
  const present = market.filter(({ at }) => at === now);
  await inBatch(transaction, fork, (batch) => {
    const { settings, publications } = batch.rulebook;
    checkTerms(batch, settings, [
      ...publications,
      ...market.map((row) => ({ ...row, ...endOf(row.at), cause: null })),
    ]);
    batch.store.eventIds.reserve(present.length);
    for (const row of present) publish(batch, row, 'present', SENDER);
  });
  await inBatch(transaction, fork, (batch) => changeTerms(batch, changes));
  const openings = changes.accounts.map((row) => ({
    kind: 'opening' as const,
    ...row,
    at: Math.max(row.at, now),
  }));
  await checkOpenings(transaction, fork, openings);
  await stageMore(transaction, fork, openings);
  const ahead = market.filter(({ at }) => at > now);
  await stageMore(
    transaction,
    fork,
    ahead.map((row) => ({ kind: 'publication', ...row })),
  );
  await stageMore(
    transaction,
    fork,
    changes.payments.map((row) => ({ kind: 'payment', ...row, at: Math.max(row.at, now) })),
  );
}

function changeTerms(batch: Batch, { definitions, settings }: Changes): void {
  const input = inputToApply({ definitions, settings: settingsFrom(batch.now, settings) });
  try {
    apply.read(batch.bank, input).run(batch, SENDER);
  } catch (error) {
    throw error instanceof Refusal ? new InvalidInput(`settings: ${error.message}`) : error;
  }
}

/** Nobody else can see the fork yet, so this needs no lock. */
async function inBatch(transaction: Transaction, fork: Bank, work: (batch: Batch) => void): Promise<void> {
  const clock = await readClock(transaction, fork);
  const batch = await StoredBatch.begin(transaction, fork, {
    clock,
    from: endOf(clock.now),
    horizon: clock.now,
    hasSweeps: true,
  });
  await batch.run(work);
  await batch.store();
}
