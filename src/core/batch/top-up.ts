/** The new business that keeps a product's balance where it was. */

import { sql } from 'slonik';
import { z } from 'zod';
import { asDate, column } from '../../postgres/driver/columns.js';
import { table } from '../../postgres/bank.js';
import type { OpeningRow } from '../blueprint.js';
import type { Origin } from '../../postgres/events/roots.js';
import { open, type Outcome } from './acts.js';
import type { Batch } from './batch.js';

/** It stands at a day's last instant, so the pass is over and every account has its position. */
export async function topUp(batch: Batch, row: OpeningRow, { source }: Origin): Promise<Outcome | undefined> {
  const { transaction, bank, today, runner } = batch;
  let standing = await transaction.oneFirst(sql.type(z.object({ sum: column.bigint }))`
    select coalesce(sum(balance), 0) as sum from ${table(bank, 'positions')}
    where day = ${asDate(today)} and product = ${row.product}`);
  // The batch stores its positions only when it ends.
  for (const { account, amount } of runner.draft.effects.postings)
    if (account.product === row.product) standing += amount;
  const balance = row.balance - standing;
  if (balance * row.balance <= 0n) return undefined;
  return open(batch, { ...row, balance, broughtIn: false }, { raisedBy: 'balance_sheet', source });
}
