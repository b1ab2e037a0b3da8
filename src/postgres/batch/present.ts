/** A command runs at the present, so it waits for a bank that is behind, and helps it along. */

import type { DatabasePoolConnection } from 'slonik';
import { endOf } from '../../rules/parameters/history.js';
import { Refusal } from '../../values/errors.js';
import type { Bank } from '../bank/bank.js';
import { limitsOf, readTimeline, type Timeline } from '../timeline/timeline.js';
import { lockBank } from '../clock/version.js';
import { pause } from '../driver/pause.js';
import type { Transaction } from '../driver/pool.js';
import { runBatchOn } from './sequence.js';
import type { BatchPlan } from './stored-batch.js';

/** What must happen before anything can be done at the present. */
export type Behind = 'items_due' | 'day_due';

/** The code of the one refusal that the same request may not meet a moment later. */
export const CLOCK_BEHIND = 'clock_behind';

/** How long a command waits for a wall clock to reach the present. */
const PATIENCE_MS = 2000;
const RETRY_MS = 25;

export function clockBehind(): Refusal {
  return new Refusal(CLOCK_BEHIND, "The bank's clock is catching up with the present");
}

/** A plan for a batch of commands, whose horizon is the present. */
export function planAtPresent(bank: Bank, timeline: Timeline): BatchPlan | Behind {
  const { overtakes, item, horizon } = limitsOf(bank, timeline, true);
  if (!overtakes) return 'day_due';
  if (item) return 'items_due';
  const hasSweeps = timeline.swept !== null && timeline.swept.at <= horizon;
  return { clock: timeline, from: endOf(horizon), horizon, hasSweeps };
}

/** Repeats a transaction on one connection while the bank is behind. Undefined if it stays behind. */
export async function patientlyOn<T extends object | true>(
  connection: DatabasePoolConnection,
  bank: Bank,
  attempt: () => Promise<T | Behind>,
): Promise<T | undefined> {
  const deadline = performance.now() + PATIENCE_MS;
  do {
    const result = await attempt();
    if (result === 'items_due') await runBatchOn(connection, bank, { forCommand: true });
    else if (result === 'day_due') await pause(RETRY_MS);
    else return result;
  } while (performance.now() < deadline);
  return undefined;
}

/** The same, on a connection of the pool's. */
export async function patiently<T extends object | true>(
  bank: Bank,
  attempt: (transaction: Transaction) => Promise<T | Behind>,
): Promise<T | undefined> {
  // slonik closes a connection whose work throws, and a refusal is no reason to.
  const [outcome] = await bank.database.pool.connect((connection) =>
    Promise.allSettled([patientlyOn(connection, bank, () => connection.transaction(attempt))]),
  );
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}

/** Runs whatever is due by the present. False if the bank stays behind. */
export async function catchUp(bank: Bank): Promise<boolean> {
  return (await patiently(bank, (transaction) => presentFor(transaction, bank))) !== undefined;
}

/** Takes the bank's lock. The plan's horizon is the present. */
export async function presentFor(transaction: Transaction, bank: Bank): Promise<BatchPlan | Behind> {
  await lockBank(transaction, bank);
  return planAtPresent(bank, await readTimeline(transaction, bank));
}
