/** The sequence: work that can touch two accounts, run in order, in batches, by one writer for each bank. */

import type { DatabasePoolConnection } from 'slonik';
import { Batch, BEFORE_ALL } from '../../core/batch/batch.js';
import { isRow, runItems, type Item, type KnownFaults } from '../../core/due/items.js';
import { Effects, stepsOf } from '../../core/runner/effects.js';
import { Fault } from '../../core/runner/fault.js';
import { endOf } from '../../rules/parameters/history.js';
import { liftDueBlocks } from '../accounts/blocks.js';
import type { Bank } from '../bank/bank.js';
import { isPastPause, limitsOf, readTimeline, sequenceMayRun } from '../timeline/timeline.js';
import { awaitLock } from '../clock/version.js';
import { Conflict } from '../driver/errors.js';
import { log } from '../driver/log.js';
import { pipelinedOn } from '../driver/pipeline.js';
import type { Transaction } from '../driver/pool.js';
import { findRepeats, isRepeatedStep } from '../events/repeats.js';
import { resumeStalled } from '../events/swept.js';
import { sendWork, wakeCoordinators } from '../bank/jobs.js';
import { prepareItems, readItems, readWaiting } from './due.js';
import { longRun } from './long-run.js';
import { StoredBatch } from './stored-batch.js';

/** A live bank's payments wait for the batch in hand, so its batches are the shorter. */
const BATCH_SIZES = { simulated: 20_000, wall: 1000 };

/** A batch that has been deciding for this long is stored, so that its progress shows and its lock is let go. */
const LONGEST_BATCH_MS = 1500;

/** After this long a job hands back its slot, so that one long scenario cannot keep other banks waiting. */
const TIME_SLICE_MS = 4000;

interface Progress {
  readonly ran: number;
  /** More may be due at once. */
  readonly more: boolean;
}

interface BatchOptions {
  readonly size?: number;
  /** A command is waiting for the bank to reach the present. */
  readonly forCommand?: boolean;
}

/** The `sequence` job: runs batches until nothing more is due. True if it ran any, and none is left. */
export async function runSequenceJob(bank: Bank): Promise<boolean> {
  const largest = batchSizeOf(bank);
  const deadline = performance.now() + TIME_SLICE_MS;
  // A batch that was cut short suggests that the next will be too, and reading far ahead would be wasted.
  for (let size = largest, hasRun = false; ; hasRun = true) {
    const { ran, more } = await runBatch(bank, size);
    if (!more) return hasRun || ran > 0;
    if (performance.now() > deadline) {
      await sendWork(bank.database.pool, bank, [{ kind: 'sequence' }]);
      return false;
    }
    size = Math.min(largest, 2 * ran + 16);
  }
}

function batchSizeOf(bank: Bank): number {
  return bank.batchSize ?? BATCH_SIZES[bank.clock];
}

/** Retries the blocked accounts that are due it, then runs up to `size` due items, in one transaction. */
export function runBatch(bank: Bank, size?: number): Promise<Progress> {
  return bank.database.pool.connect((connection) => runBatchOn(connection, bank, { size }));
}

export async function runBatchOn(
  connection: DatabasePoolConnection,
  bank: Bank,
  { size = batchSizeOf(bank), forCommand = false }: BatchOptions,
): Promise<Progress> {
  const knownFaults = new Map<number, Fault>();
  for (;;) {
    let effects: Effects | undefined;
    try {
      return await pipelinedOn(connection, (transaction) =>
        decideAndStore(
          transaction,
          bank,
          { size, forCommand, knownFaults },
          (batch) => (effects = batch.changes.effects),
        ),
      );
    } catch (error) {
      if (error instanceof Conflict) continue;
      // Only the database knows every step that a root has used. Its refusal is turned into a fault.
      const repeats =
        effects && isRepeatedStep(error) ? await findRepeats(connection, bank, stepsOf(effects)) : [];
      if (repeats.every(({ event }) => knownFaults.has(event))) throw error;
      for (const { event, fault } of repeats) knownFaults.set(event, fault);
    }
  }
}

/** Runs one batch of what a command is waiting for, in a transaction that someone else will end. */
export async function runDueIn(transaction: Transaction, bank: Bank): Promise<void> {
  await decideAndStore(transaction, bank, {
    size: batchSizeOf(bank),
    forCommand: true,
    knownFaults: new Map(),
  });
}

async function decideAndStore(
  transaction: Transaction,
  bank: Bank,
  { size, forCommand, knownFaults }: Required<BatchOptions> & { readonly knownFaults: KnownFaults },
  begun?: (batch: Batch) => void,
): Promise<Progress> {
  await awaitLock(transaction, bank);
  let timeline = await readTimeline(transaction, bank);
  const lifted = timeline.retry_due && !forCommand ? await liftDueBlocks(transaction, bank, size) : [];
  if (lifted.length > 0) timeline = await readTimeline(transaction, bank);

  const limits = limitsOf(bank, timeline, forCommand);
  const { horizon, stagedRowsRun } = limits;
  const heads = { event: timeline.event, staged: stagedRowsRun ? timeline.staged : null };
  const due = sequenceMayRun(limits) ? await readItems(transaction, bank, heads, horizon, size) : [];
  const items =
    timeline.pause && !forCommand ? due.filter((item) => !isPastPause(item, timeline.pause)) : due;
  const [first] = items;
  if (!first && lifted.length === 0) {
    await wakeCoordinators(transaction, bank);
    return { ran: 0, more: false };
  }

  // Overdue work posts today, after everything that its account has missed. A freed account with nothing to run
  // is caught up no further than an item that waits at this instant.
  const start = first ?? (limits.item?.at === timeline.now ? limits.item : null);
  const from = start && start.at >= timeline.now ? start : endOf(timeline.now);
  const hasSweeps = timeline.swept !== null && timeline.swept.at <= horizon;
  const batch = await StoredBatch.begin(transaction, bank, {
    clock: timeline,
    from,
    horizon,
    hasSweeps,
    lifted,
  });
  const { core, loader } = batch;
  begun?.(core);
  if (timeline.blocked && bank.clock === 'simulated')
    for (const step of await readWaiting(transaction, bank, timeline.now)) core.waiting.add(step);

  const reachable = items.filter((item) => core.reaches(item));
  await prepareItems(batch, reachable);
  await loader.loadAccounts(lifted.map(({ account }) => account));
  const rows = reachable.filter(isRow);
  const isFull = rows.length === BATCH_SIZES.simulated && bank.batchSize === undefined;
  const isLong = isFull && !timeline.pause && !forCommand;
  // No event came before these rows, but one may come before the next.
  if (isLong && timeline.event) core.stopAt(timeline.event);
  const ran = await runStretches(batch, isLong ? longRun(batch, rows, horizon) : [reachable], knownFaults);

  const isAnyFreed = lifted.some(({ account }) => !loader.blocks.has(account));
  await batch.store([isAnyFreed ? resumeStalled(bank) : null]);
  for (const { to, refusal } of core.changes.refusals.filter(
    ({ refusal }) => refusal.code === 'rules_failed',
  ))
    log.warn({ bank: bank.name, account: to, reason: refusal.message }, 'an opening was refused');

  const more = ran < items.length || ran >= size || lifted.length === size || !core.reaches(endOf(horizon));
  if (!more && (forCommand || ran === 0)) await wakeCoordinators(transaction, bank);
  return { ran, more };
}

/** Runs items until one is out of the batch's reach, or it has run for long enough. Returns how many it ran. */
async function runStretches(
  batch: StoredBatch,
  stretches: Iterable<readonly Item[]> | AsyncIterable<readonly Item[]>,
  knownFaults: KnownFaults,
): Promise<number> {
  const deadline = performance.now() + LONGEST_BATCH_MS;
  const stopIfLate = (): void => {
    if (performance.now() > deadline) batch.core.stopAt(BEFORE_ALL);
  };
  let total = 0;
  for await (const items of stretches) {
    const ran = await batch.decide(runItems(batch.core, items, knownFaults), stopIfLate);
    total += ran;
    if (ran < items.length) break;
  }
  return total;
}
