/** The tick: moves a bank's clock when nothing due is unfinished, and raises what is due where it lands. */

import { comparePoints } from '../../rules/parameters/history.js';
import { endsCycle } from '../../values/calendar/cycle.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { addPositionsPartition } from '../accounts/write.js';
import type { Bank } from '../bank/bank.js';
import { pipelined } from '../driver/pipeline.js';
import type { Transaction } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';
import { raiseDay } from '../events/roots.js';
import { sendWork, wakeCoordinators, type Work } from '../bank/jobs.js';
import { markPostingsBefore } from '../ledger/postings.js';
import { updateClock } from '../clock/clock.js';
import { limitsOf, readTimeline, sequenceMayRun, type Timeline } from './timeline.js';
import { lockBank } from '../clock/version.js';

export interface TickPlan {
  /** What is due, or will be once the clock has moved. */
  readonly work: readonly Work[];
  readonly move: { readonly to: Instant; readonly startsDay: boolean } | null;
}

/** How far an idle wall clock may trail the wall, so that following it costs one write a second. */
const WALL_SLACK_MS = 1000;

export function planTick(bank: Bank, timeline: Timeline): TickPlan {
  const limits = limitsOf(bank, timeline);
  const { swept, item, limit, midnight, horizon } = limits;
  const work: Work[] = timeline.retry_due || sequenceMayRun(limits) ? [{ kind: 'sequence' }] : [];
  if (swept && (!item || comparePoints(swept, item) < 0)) {
    if (!swept.stalled || !timeline.blocked) work.push({ kind: 'root', event: swept.id });
    return { work, move: swept.at > timeline.now ? { to: swept.at, startsDay: false } : null };
  }
  if (item) return { work, move: null };
  if (limit >= midnight) return { work, move: { to: midnight, startsDay: true } };
  const slack = bank.clock === 'wall' ? WALL_SLACK_MS : 1;
  return { work, move: horizon - timeline.now >= slack ? { to: horizon, startsDay: false } : null };
}

/**
 * Makes the move that the record allows, reading it again under the bank's lock, so that any number of
 * coordinators may try. The work that a move makes due is sent in its transaction, and returned.
 */
export function tick(bank: Bank): Promise<readonly Work[]> {
  return pipelined(bank.database.pool, async (transaction) => {
    const { move, work } = await moveClock(transaction, bank);
    if (!move) return [];
    await sendWork(transaction, bank, work);
    return work;
  });
}

/** As `tick`, for a worker that will do the work itself. A sweep that was due already has a job of its own. */
export async function tickForSelf(bank: Bank): Promise<readonly Work[]> {
  const { move, work } = await pipelined(bank.database.pool, (transaction) => moveClock(transaction, bank));
  return move ? work : work.filter(({ kind }) => kind === 'sequence');
}

async function moveClock(transaction: Transaction, bank: Bank): Promise<TickPlan> {
  await lockBank(transaction, bank);
  const timeline = await readTimeline(transaction, bank);
  const { move, work } = planTick(bank, timeline);
  if (move?.startsDay) {
    if (endsCycle('monthly', timeline.today))
      await addPositionsPartition(transaction, bank, timeline.today + 1);
    return { move, work: [await startDay(transaction, bank, timeline.today + 1)] };
  }
  if (move) await writeTogether(transaction, [updateClock(bank, { now: move.to })]);
  return { move, work };
}

/** Puts the clock at a day's first instant, with the day's root. Returns the root's work. */
export async function startDay(transaction: Transaction, bank: Bank, day: Day): Promise<Work> {
  const at = bank.calendar.startOf(day);
  const writes = [updateClock(bank, { now: at, today: day }), markPostingsBefore(bank, day)];
  const id = await raiseDay(transaction, bank, day, writes);
  return { kind: 'root', event: id };
}

/** Tells a simulated clock how far to go. It never goes back: an instant behind it makes it stand. */
export async function setTarget(bank: Bank, target: Instant): Promise<void> {
  await bank.database.pool.transaction(async (transaction) => {
    await lockBank(transaction, bank);
    await writeTogether(transaction, [updateClock(bank, { target })]);
    await wakeCoordinators(transaction, bank);
  });
}
