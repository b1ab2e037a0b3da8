/** Ends a swept event, if its facts say that every account has been done. */

import { setTimeout } from 'node:timers/promises';
import { sql } from 'slonik';
import { z } from 'zod';
import { lagEnds } from '../../core/lags.js';
import { closeDay } from '../../core/ledger/close.js';
import type { Day } from '../../values/calendar/day.js';
import { table, type Bank } from '../bank/bank.js';
import { announceRates } from '../changes/announcements.js';
import { readClock } from '../clock/clock.js';
import { lockBank } from '../clock/version.js';
import type { Write } from '../driver/columns.js';
import { LOCKS } from '../driver/locks.js';
import { dispatch, pipelined } from '../driver/pipeline.js';
import type { Transaction } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';
import { scheduleLags } from '../events/lags.js';
import { endEvents, settleRoots } from '../events/roots.js';
import { stallEvent, readSwept } from '../events/swept.js';
import { closeWrites, sumDay, tallyDay, type Sums } from '../ledger/close.js';
import type { Sweep } from './sweep.js';

/** How long the transaction idles at a time. Postgres would end it after ten seconds. */
const IDLE_MS = 4000;

/** The sums of a day's postings can take this many times as long as the count of its positions. */
const SUMS_OVER_TALLY = 4;

/**
 * The commit is synchronous, so it also makes durable the accounts' asynchronous commits before it. An event
 * that only blocked accounts keep from ending is marked as stalled, and stays pending. False if it is
 * neither, or another has got there first.
 */
export function finishSweep(sweep: Sweep): Promise<boolean> {
  const { bank, event } = sweep;
  return pipelined(bank.database.pool, async (transaction) => {
    // The planner takes a new day for one row, and would sort the whole book to sum it by product.
    const lock = sql.fragment`select pg_advisory_xact_lock(${LOCKS.finishing}, ${bank.id}), set_config('enable_sort', 'off', true)`;
    await dispatch(transaction, lock);
    const pending = await readSwept(transaction, bank, event.at);
    if (!pending.some(({ id }) => id === event.id)) return false;
    const isFirstDay = pending.find(({ kind }) => kind === 'day')?.id === event.id;
    const followsNoSweep = pending[0]?.id === event.id;
    const isDone =
      sweep.kind === 'pass'
        ? isFirstDay && (await closeIfProjected(transaction, sweep, followsNoSweep))
        : (await readOwing(transaction, sweep)) === 'none';
    if (!isDone && !(await isStalled(transaction, sweep, isFirstDay))) return false;
    const ending = isDone ? endEvents(bank, [event.id]) : stallEvent(bank, event.id);
    const rates = sweep.kind === 'cascade' ? announceRates(bank, sweep.rulebook, event) : null;
    await writeTogether(transaction, [ending, await lagsAfter(transaction, sweep), rates]);
    if (isDone) await settleRoots(transaction, bank, [event.root_id]);
    return true;
  });
}

/** Whether someone is in `finishSweep`. A large book's close takes seconds, in which no fact moves. */
export async function isBeingFinished(bank: Bank): Promise<boolean> {
  const session = await bank.database.replayable();
  return session.exists(sql.unsafe`
    select from pg_locks where locktype = 'advisory' and classid = ${LOCKS.finishing} and objid = ${bank.id} and objsubid = 2
      and database = (select oid from pg_database where datname = current_database())`);
}

/**
 * With no earlier sweep pending, the day before can no longer change, so other connections sum it while today is
 * counted. Otherwise a freed account may yet write to it, until it has today's position.
 */
async function closeIfProjected(
  transaction: Transaction,
  { bank, context, rulebook }: Sweep,
  followsNoSweep: boolean,
): Promise<boolean> {
  const { today, cause } = context;
  const day = today - 1;
  const summing = followsNoSweep && day >= bank.start ? sumBeside(bank, day) : null;
  const began = performance.now();
  const tally = await tallyDay(transaction, bank, today);
  if (tally.unprojected > 0) return false;
  if (day < bank.start) return true;
  const early =
    summing && (await awaitSums(transaction, summing, SUMS_OVER_TALLY * (performance.now() - began)));
  const sums = early ?? (await sumDay(transaction, bank, day));
  await writeTogether(
    transaction,
    closeWrites(bank, cause, closeDay(rulebook, day, tally.before, { ...sums, ...tally })),
  );
  return true;
}

/** Null if it fails, since the transaction can sum for itself, and will meet any fault that lasts. */
function sumBeside(bank: Bank, day: Day): Promise<Sums | null> {
  return bank.database
    .replayable()
    .then((pool) => sumDay(pool, bank, day))
    .catch(() => null);
}

/** Null if they are overdue, as when no connection is free for them. */
async function awaitSums(
  transaction: Transaction,
  summing: Promise<Sums | null>,
  patienceMs: number,
): Promise<Sums | null> {
  for (let left = patienceMs; left > 0; left -= IDLE_MS) {
    const sums = await Promise.race([summing, setTimeout(IDLE_MS, 'late' as const, { ref: false })]);
    if (sums !== 'late') return sums;
    await transaction.query(sql.unsafe`select`);
  }
  return null;
}

/** Days close in order, so one that is whole is still stalled by an earlier one that is not. */
async function isStalled(transaction: Transaction, sweep: Sweep, isFirstDay: boolean): Promise<boolean> {
  const blocks = sql.unsafe`select from ${table(sweep.bank, 'blocks')}`;
  if (!(await transaction.exists(blocks)) || (await readOwing(transaction, sweep)) === 'some') return false;
  // A block is lifted under the bank's lock, which also releases what it stalled. Looking again under that lock
  // means that no event is marked as stalled by an account that has just been freed.
  await lockBank(transaction, sweep.bank);
  if (sweep.kind === 'pass' && !isFirstDay) return transaction.exists(blocks);
  return transaction.exists(sql.unsafe`
    select from ${table(sweep.bank, 'blocks')} b, lateral (
      select from ${table(sweep.bank, 'accounts')} a
      where a.name = b.account and ${sweep.concerns} and ${sweep.lacksFact} offset 0
    ) a`);
}

function readOwing(transaction: Transaction, sweep: Sweep): Promise<'none' | 'blocked' | 'some'> {
  return transaction.oneFirst(sql.type(z.object({ owing: z.enum(['none', 'blocked', 'some']) }))`
    select case when count(*) = 0 then 'none' when bool_and(blocked) then 'blocked' else 'some' end as owing
    from ${table(sweep.bank, 'accounts')} a where ${sweep.concerns} and ${sweep.lacksFact}`);
}

async function lagsAfter(
  transaction: Transaction,
  { kind, bank, rulebook, context }: Sweep,
): Promise<Write | null> {
  if (kind === 'pass') return null;
  const { own_lags } = await readClock(transaction, bank);
  return scheduleLags(bank, context, lagEnds(rulebook, own_lags, context.at));
}
