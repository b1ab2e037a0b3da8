/** Makes a fork's changes, through the same acts as commands, in the transaction that makes the fork. */

import { publish } from '../../core/batch/acts.js';
import { Batch } from '../../core/batch/batch.js';
import type { PublicationRow, ScenarioRow } from '../../core/blueprint.js';
import { apply } from '../../core/commands/apply.js';
import { checkTerms } from '../../core/commands/terms.js';
import { AFTER_ITS_LINK, ordinalOf } from '../../core/ordinal.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { StoredBatch } from '../../postgres/batch/stored-batch.js';
import { readClock } from '../../postgres/clock/clock.js';
import type { Transaction } from '../../postgres/driver/pool.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import { endOf } from '../../rules/parameters/history.js';
import { inputToApply } from '../../scenario/fragment.js';
import { settingsFrom } from '../../scenario/terms.js';
import type { Instant } from '../../values/calendar/day.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import type { Changes } from './changes.js';
import { checkOpenings, readKnown } from './openings.js';
import { stageMore } from './staging.js';

export const BY_FORK = 'fork';

/** Nothing real follows from a fork, so no approval holds its changes. */
const SENDER = { raisedBy: BY_FORK, source: null, approved: true };

/** What a fork decides at its first instant, each in a batch of its own. The market comes first, so that the terms may track a series that is new. */
export function amendments(changes: Changes, market: readonly PublicationRow[]): ((batch: Batch) => void)[] {
  return [(batch) => changeMarket(batch, market), (batch) => changeTerms(batch, changes)];
}

type RowsOf<Kind> = Extract<ScenarioRow, { kind: Kind }>[];

type AddedRows = {
  openings: RowsOf<'opening'>;
  publications: RowsOf<'publication'>;
  payments: RowsOf<'payment'>;
};

/** The rows that a fork's changes add. At an instant, each runs after the source's own of its kind. */
export function addedRows(now: Instant, changes: Changes, market: readonly PublicationRow[]): AddedRows {
  return {
    openings: changes.accounts.map((row) => ({
      kind: 'opening' as const,
      ...row,
      at: Math.max(row.at, now),
    })),
    publications: market
      .filter(({ at }) => at > now)
      .map((row) => ({ kind: 'publication' as const, ...row, raisedBy: BY_FORK })),
    payments: changes.payments.map((row) => ({
      kind: 'payment' as const,
      ...row,
      at: Math.max(row.at, now),
    })),
  };
}

/** Returns the ranges of ordinals of the accounts and payments that it adds. */
export async function amend(
  transaction: Transaction,
  fork: Bank,
  now: Instant,
  changes: Changes,
  market: readonly PublicationRow[],
): Promise<[first: number, last: number][]> {
  for (const work of amendments(changes, market)) await inBatch(transaction, fork, work);
  const added = addedRows(now, changes, market);
  const { parameters } = (await readPresent(transaction, fork)).rulebook;
  await checkOpenings(parameters, added.openings, (names) => readKnown(transaction, fork, names));
  const lastOpening = await stageMore(transaction, fork, added.openings);
  await stageMore(transaction, fork, added.publications);
  const lastPayment = await stageMore(transaction, fork, added.payments);
  const ending = (last: number, { length }: readonly unknown[]): [number, number][] =>
    length > 0 ? [[last - length + 1, last]] : [];
  return [
    ...ending(ordinalOf('opening', lastOpening), added.openings),
    ...ending(ordinalOf('opening', lastOpening + AFTER_ITS_LINK), added.openings),
    ...ending(ordinalOf('payment', lastPayment), added.payments),
  ];
}

function changeMarket(batch: Batch, market: readonly PublicationRow[]): void {
  const { settings, publications } = batch.rulebook;
  const present = market.filter(({ at }) => at === batch.now);
  const restated = market.map((row) => ({ ...row, ...endOf(row.at), cause: null }));
  if (market.length > 0) checkTerms(batch, settings, [...publications, ...restated]);
  batch.store.eventIds.reserve(present.length);
  for (const row of present) publish(batch, row, 'present', SENDER);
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
export async function inBatch(
  transaction: Transaction,
  fork: Bank,
  work: (batch: Batch) => void,
): Promise<void> {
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
