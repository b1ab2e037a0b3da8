/** The jobs of a swept event. Each reads what is left to do from the record, so any may be repeated. */

import { sql } from 'slonik';
import { column } from '../../db/columns.js';
import type { AccountRange } from '../accounts/read.js';
import { table, type Bank } from '../bank.js';
import { selectSwept, SweptEvent } from '../events/swept.js';
import { sendWork } from '../jobs.js';
import { readRulebook } from '../parameters/rulebook.js';
import { finishSweep } from './finish.js';
import { countRangesLeft, unfinishedRanges } from './ranges.js';
import { runShard } from './shard.js';
import { sweepOf, type Sweep } from './sweep.js';

/** Raises an event, or replays it: fans out the ranges that are unfinished. */
export async function runRootJob(bank: Bank, eventId: number): Promise<void> {
  const sweep = await readSweep(bank, eventId);
  if (!sweep) return;
  const { pool } = bank.database;
  const ranges = await unfinishedRanges(sweep);
  if (ranges.length > 1) {
    return sendWork(
      pool,
      bank,
      ranges.map((range) => ({ kind: 'shard', event: eventId, ...range })),
    );
  }
  // A small book is bound by hops between jobs, so its lone shard runs here.
  for (const range of ranges) await runShard(sweep, range);
  await finishSweep(sweep);
}

export async function runShardJob(bank: Bank, eventId: number, { first, last }: AccountRange): Promise<void> {
  const sweep = await readSweep(bank, eventId);
  if (!sweep) return;
  await runShard(sweep, { first, last });
  if ((await countRangesLeft(sweep)) === 0) await finishSweep(sweep);
}

/** The event's sweep, if it is pending, due, and has no earlier one still under way. */
export async function readSweep(bank: Bank, eventId: number): Promise<Sweep | undefined> {
  const { pool } = bank.database;
  const found = await pool.maybeOne(sql.type(SweptEvent.extend({ revision: column.number }))`
    select e.*, revision from (${selectSwept(bank)} and id = ${eventId}) e, ${table(bank, 'clock')}
    where e.at <= clock.now and not exists (
      ${selectSwept(bank)} and not held and (at, ordinal) < (e.at, e.ordinal))`);
  return found ? sweepOf(bank, found, await readRulebook(pool, bank, found.revision)) : undefined;
}
