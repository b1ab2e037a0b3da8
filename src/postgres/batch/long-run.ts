/**
 * A long run of staged payments among few accounts. Each batch reads and stores all of its accounts, so one that
 * is full goes on with the payments that follow, which it reads while Postgres stores those before them.
 */

import type { StagedRow } from '../../core/blueprint.js';
import type { Point } from '../../rules/parameters/history.js';
import type { Instant } from '../../values/calendar/day.js';
import { takeEventIds } from '../events/roots.js';
import { readStagedRows } from '../events/staged-rows.js';
import { prepareItems } from './due.js';
import { StoredBatch } from './stored-batch.js';

const STRETCH = 5000;

/** These bound a batch's memory, of which accounts take the most. */
const MAX_STRETCHES = 12;
const MAX_ACCOUNTS = 20_000;

/** The batch's first rows, which are ready to run, and then each stretch of payments after them, made ready. */
export async function* longRun(
  batch: StoredBatch,
  first: readonly StagedRow[],
  by: Instant,
): AsyncGenerator<readonly StagedRow[]> {
  let rows = first;
  for (let stretches = 0; ; stretches += 1) {
    const last = rows.at(-1);
    const isFull = rows.length >= STRETCH;
    const goesOn =
      isFull &&
      last?.kind === 'payment' &&
      stretches < MAX_STRETCHES &&
      batch.core.accounts.size <= MAX_ACCOUNTS;
    const reading = goesOn ? readAhead(batch, last, by) : null;
    yield rows;
    if (!reading) return;
    const [next, ids] = await reading;
    const other = next.findIndex((row) => row.kind !== 'payment' || !batch.core.reaches(row));
    rows = other < 0 ? next : next.slice(0, other);
    batch.loader.eventIds.add(ids);
    await prepareItems(batch, rows);
  }
}

function readAhead(
  { transaction, bank }: StoredBatch,
  after: Point,
  by: Instant,
): Promise<[StagedRow[], number[]]> {
  const reading = Promise.all([
    readStagedRows(transaction, bank, by, STRETCH, after),
    takeEventIds(transaction, bank, STRETCH),
  ]);
  // The batch may end without it, and then any failure is its commit's too.
  reading.catch(() => undefined);
  return reading;
}
