/** A sweep at full speed takes every core that it can reach, so it gives way while clients are paying. */

import { sql } from 'slonik';
import { pause } from '../driver/pause.js';
import { table, type Bank } from '../bank/bank.js';

const REST_FOR_EACH_MS = 3;

/** Short, since a resting job keeps its worker's slot, and a sweep that stands still is replayed. */
const LONGEST_REST_MS = 250;

/** Rests after a shard, for longer the longer it took. */
export async function giveWay(bank: Bank, workedMs: number): Promise<void> {
  if (await isTakingPayments(bank)) await pause(Math.min(REST_FOR_EACH_MS * workedMs, LONGEST_REST_MS));
}

/** Whether the latest payment is a client's, and was made in the last second. */
export async function isTakingPayments(bank: Bank): Promise<boolean> {
  const session = await bank.database.replayable();
  return session.exists(sql.unsafe`
    select from ${table(bank, 'events')} where id = (select max(cause_id) from ${table(bank, 'payments')})
      and raised_by <> 'scenario' and raised_at > now() - interval '1 second'`);
}
