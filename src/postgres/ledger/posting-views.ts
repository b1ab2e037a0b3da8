/** Postings, as a statement, a cascade and the feed all show them. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { formatDay, formatInstant } from '../../values/calendar/day.js';
import { formatAmount } from '../../values/money/amount.js';
import { shown } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { column } from '../driver/columns.js';

export const PostingView = z
  .object({
    id: shown.id,
    at: shown.instant,
    booked_on: shown.day,
    value_date: shown.day,
    account: z.string(),
    amount: shown.amount,
    balance: shown.amount.describe("The account's, after this posting"),
    step: z.string(),
    counterparty: z.string().nullable(),
    ledger_account: z.string(),
    cause_id: shown.id,
    cause_kind: z.string(),
    reference: z.string().nullable(),
  })
  .meta({ id: 'Posting' });

export type PostingView = z.infer<typeof PostingView>;

const Row = PostingView.extend({
  id: column.number,
  at: column.instant,
  booked_on: column.day,
  value_date: column.day,
  amount: z.bigint(),
  balance: z.bigint(),
  cause_id: column.number,
});

/** `choice` is what follows `from postings`, with an order and a limit that an index serves. In order of id. */
export async function readPostings(bank: Bank, choice: FragmentSqlToken): Promise<PostingView[]> {
  const accounts = table(bank, 'accounts');
  const rows = await bank.database.pool.any(sql.type(Row)`
    select id, at, booked_on, value_date, (select name from ${accounts} where id = p.account_id) as account,
      amount, balance, step, (select name from ${accounts} where id = p.counterparty_id) as counterparty,
      ledger_account, cause_id, (select kind from ${table(bank, 'events')} where id = p.cause_id) as cause_kind,
      (select reference from ${table(bank, 'payments')} where cause_id = p.cause_id) as reference
    from (select * from ${table(bank, 'postings')} ${choice}) p order by id`);
  return rows.map((row) => ({
    ...row,
    at: formatInstant(row.at),
    booked_on: formatDay(row.booked_on),
    value_date: formatDay(row.value_date),
    amount: formatAmount(row.amount, bank.currency),
    balance: formatAmount(row.balance, bank.currency),
  }));
}
