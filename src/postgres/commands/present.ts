/** A command runs at the present, so it waits for a bank that is behind, and helps it along. */

import { pause } from '../driver/listener.js';
import type { Transaction } from '../driver/pool.js';
import { Refusal } from '../../values/errors.js';
import type { Bank } from '../bank.js';
import { lockBank } from '../clock/clock.js';
import { readTimeline } from '../clock/timeline.js';
import type { BatchPlan } from '../../core/batch/batch.js';
import { runBatch } from '../sequence/sequence.js';
import { planFor, type Behind } from './start.js';

/** The code of the one refusal that the same request may not meet a moment later. */
export const CLOCK_BEHIND = 'clock_behind';

/** How long a command waits for a wall clock to reach the present. */
const PATIENCE_MS = 2000;
const RETRY_MS = 25;

export function clockBehind(): Refusal {
  return new Refusal(CLOCK_BEHIND, "The bank's clock is catching up with the present");
}

/** Repeats a transaction while the bank is behind. Undefined if it stays behind. */
export async function patiently<T extends object | true>(
  bank: Bank,
  attempt: (transaction: Transaction) => Promise<T | Behind>,
): Promise<T | undefined> {
  const deadline = performance.now() + PATIENCE_MS;
  do {
    const result = await bank.database.pool.transaction(attempt);
    if (result === 'items_due') await runBatch(bank, undefined, true);
    else if (result === 'day_due') await pause(RETRY_MS);
    else return result;
  } while (performance.now() < deadline);
  return undefined;
}

/** Runs whatever is due by the present. False if the bank stays behind. */
export async function catchUp(bank: Bank): Promise<boolean> {
  return (await patiently(bank, (transaction) => presentFor(transaction, bank))) !== undefined;
}

/** Takes the bank's lock. The plan's horizon is the present. */
export async function presentFor(transaction: Transaction, bank: Bank): Promise<BatchPlan | Behind> {
  await lockBank(transaction, bank);
  return planFor(bank, await readTimeline(transaction, bank));
}
