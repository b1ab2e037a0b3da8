/** The jobs of a swept event. Each reads what is left to do from the record, so any may be repeated. */

import { sql } from 'slonik';
import type { AccountRange } from '../accounts/read.js';
import { table, type Bank } from '../bank/bank.js';
import { BOUNDS, learnToday, Today } from '../clock/day-starts.js';
import { noticeMove } from '../clock/version.js';
import { column } from '../driver/columns.js';
import { selectSwept, SweptRow } from '../events/swept.js';
import { sendWork, type Work } from '../bank/jobs.js';
import { readRulebook } from '../parameters/rulebook.js';
import { finishSweep } from './finish.js';
import { giveWay } from './give-way.js';
import { isAnyRangeLeft, unfinishedRanges } from './ranges.js';
import { runShard } from './shard.js';
import { sweepOf, type Sweep } from './sweep.js';

/** Raises an event, or replays it: fans out the ranges that are unfinished. True if this ended the sweep. */
export async function runRootJob(bank: Bank, eventId: number): Promise<boolean> {
  const sweep = await readSweep(bank, eventId);
  if (!sweep) return false;
  const ranges = await unfinishedRanges(sweep);
  if (ranges.length > 1) {
    const shards = ranges.map((range): Work => ({ kind: 'shard', event: eventId, ...range }));
    await sendWork(bank.database.pool, bank, shards);
    return false;
  }
  // A small book is bound by hops between jobs, so its lone shard runs here.
  for (const range of ranges) await runShard(sweep, range);
  return finishSweep(sweep);
}

/** True if this ended the sweep. */
export async function runShardJob(
  bank: Bank,
  eventId: number,
  { first, last }: AccountRange,
): Promise<boolean> {
  const sweep = await readSweep(bank, eventId);
  if (!sweep) return false;
  const began = performance.now();
  await runShard(sweep, { first, last });
  if (!(await isAnyRangeLeft(sweep))) return finishSweep(sweep);
  await giveWay(bank, performance.now() - began);
  return false;
}

const Due = SweptRow.extend({ revision: column.number, skipped: column.number, ...Today.shape });

/** The event's sweep, if it is pending, due, and has no earlier one still under way. */
export async function readSweep(bank: Bank, eventId: number): Promise<Sweep | undefined> {
  const pool = await bank.database.replayable();
  const found = await pool.maybeOne(sql.type(Due)`
    select e.*, c.revision, c.today, c.bounds, ${noticeMove(bank)} as skipped
    from (${selectSwept(bank)} and id = ${eventId}) e,
      (select now, revision, today, ${BOUNDS} as bounds from ${table(bank, 'clock')} limit 1) c
    where e.at <= c.now and not exists (
      ${selectSwept(bank)} and not held and (at, ordinal) < (e.at, e.ordinal))`);
  if (!found) return undefined;
  await learnToday(pool, bank, found);
  const sweep = sweepOf(bank, found, await readRulebook(pool, bank, found.revision));
  return { ...sweep, idsSkipped: found.skipped };
}
