/** The sequence: work that can touch two accounts, run in order, in batches, by one writer for each bank. */

import type { Transaction } from '../driver/pool.js';
import { preparing } from '../driver/prepared.js';
import { endOf } from '../../rules/parameters/history.js';
import { liftDueBlocks } from '../accounts/blocks.js';
import type { Bank } from '../bank.js';
import { lockBank } from '../clock/clock.js';
import { isWithheld, outlookOf, readTimeline, sequenceMayRun } from '../clock/timeline.js';
import { findRepeats, isRepeatedStep, stepsOf } from '../events/repeats.js';
import { releaseHeld } from '../events/swept.js';
import { insertRefusals, type RefusedRow } from '../feed/feed.js';
import { sendWork, wakeCoordinators } from '../jobs.js';
import type { Fault } from '../../core/runner/fault.js';
import { Batch } from '../../core/batch/batch.js';
import { isRow, prepareItems, readItems, runEvent, runRow, type Item } from '../../core/batch/items.js';
import { longRun } from './long-run.js';

/** A live bank's payments wait for the batch in hand, so its batches are the shorter. */
const BATCH_SIZES = { simulated: 20_000, wall: 1000 };

/** How many items are decided while Postgres stores those before them. */
const PART_SIZE = 1000;

/** A batch that has been deciding for this long is stored, so that its progress shows and its lock is let go. */
const LONGEST_BATCH_MS = 1500;

/** After this long a job hands back its slot, so that one long feed cannot keep other banks waiting. */
const TIME_SLICE_MS = 4000;

interface Progress {
  readonly ran: number;
  /** More may be due at once. */
  readonly more: boolean;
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
export async function runBatch(bank: Bank, size = batchSizeOf(bank), forCommand = false): Promise<Progress> {
  const { pool, pipelines } = bank.database;
  const knownFaults = new Map<number, Fault>();
  for (;;) {
    let batch: Batch | undefined;
    try {
      // A web process's few pipelines are for payments.
      return await (forCommand ? pool : pipelines).transaction((transaction) =>
        decideAndStore(transaction, bank, { size, forCommand, knownFaults }, (begun) => (batch = begun)),
      );
    } catch (error) {
      // Only the database knows every step that a root has used. Its refusal is turned into a fault.
      const effects = isRepeatedStep(error) ? batch?.runner.draft.effects : undefined;
      const repeats = effects ? await findRepeats(pool, bank, stepsOf(effects)) : [];
      if (repeats.every(({ event }) => knownFaults.has(event))) throw error;
      for (const { event, fault } of repeats) knownFaults.set(event, fault);
    }
  }
}

interface Attempt {
  readonly size: number;
  readonly forCommand: boolean;
  readonly knownFaults: ReadonlyMap<number, Fault>;
}

async function decideAndStore(
  transaction: Transaction,
  bank: Bank,
  { size, forCommand, knownFaults }: Attempt,
  begun: (batch: Batch) => void,
): Promise<Progress> {
  await lockBank(transaction, bank);
  let timeline = await readTimeline(preparing(transaction), bank);
  const lifted = timeline.retry_due && !forCommand ? await liftDueBlocks(transaction, bank, size) : [];
  if (lifted.length > 0) timeline = await readTimeline(transaction, bank);
  const outlook = outlookOf(bank, timeline, forCommand);
  const { horizon, feedRuns } = outlook;
  const heads = { event: timeline.event, feed: feedRuns ? timeline.feed : null };
  const due = sequenceMayRun(outlook) ? await readItems(transaction, bank, heads, horizon, size) : [];
  const items = timeline.pause && !forCommand ? due.filter((item) => !isWithheld(item, timeline.pause)) : due;
  const [first] = items;
  if (!first && lifted.length === 0) {
    await wakeCoordinators(transaction, bank);
    return { ran: 0, more: false };
  }

  // Overdue work posts today, after everything that its account has missed. A freed account with nothing to run
  // is caught up no further than an item that waits at this instant.
  const start = first ?? (outlook.item?.at === timeline.now ? outlook.item : null);
  const from = start && start.at >= timeline.now ? start : endOf(timeline.now);
  const hasSweeps = timeline.swept !== null && timeline.swept.at <= horizon;
  const batch = await Batch.begin(transaction, bank, {
    clock: timeline,
    from,
    horizon,
    hasSweeps,
    frees: lifted.length > 0,
  });
  begun(batch);
  if (timeline.blocked) await batch.turns.read(transaction, timeline.now);
  const reachable = items.filter((item) => batch.reaches(item));
  await prepareItems(batch, reachable);
  await batch.books.load(lifted.map(({ account }) => account));
  const rows = reachable.filter(isRow);
  const isFull = rows.length === BATCH_SIZES.simulated && bank.batchSize === undefined;
  const isLong = isFull && !timeline.pause && !forCommand;
  // No event came before these rows, but one may come before the next.
  if (isLong && timeline.event) batch.stopAt(timeline.event);
  const ran = await runItems(batch, isLong ? longRun(batch, rows, horizon) : [reachable], knownFaults);
  if (lifted.some(({ account }) => !batch.books.blocks.has(account))) batch.writes.push(releaseHeld(bank));
  await batch.store.flush(lifted);

  const more = ran < items.length || ran >= size || lifted.length === size || !batch.reaches(endOf(horizon));
  if (!more && (forCommand || ran === 0)) await wakeCoordinators(transaction, bank);
  return { ran, more };
}

/** Runs items until one is out of the batch's reach, or it has run for long enough. Returns how many it ran. */
async function runItems(
  batch: Batch,
  stretches: Iterable<readonly Item[]> | AsyncIterable<readonly Item[]>,
  knownFaults: ReadonlyMap<number, Fault>,
): Promise<number> {
  const refused: RefusedRow[] = [];
  const deadline = performance.now() + LONGEST_BATCH_MS;
  let ran = 0;
  running: for await (const items of stretches) {
    for (const item of items) {
      if (!batch.reaches(item)) break running;
      if (ran > 0 && ran % PART_SIZE === 0) {
        if (performance.now() > deadline) break running;
        await batch.store.sendAhead();
      }
      batch.now = Math.max(batch.now, item.at);
      await (isRow(item) ? runRow(batch, item, refused) : runEvent(batch, item, knownFaults));
      ran += 1;
    }
  }
  batch.writes.push(insertRefusals(batch.bank, refused));
  return ran;
}
