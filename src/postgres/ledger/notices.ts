/** The payments that an account has given notice of, and has yet to make. */

import { sql } from 'slonik';
import { z } from 'zod';
import { formatAmount } from '../../values/money/amount.js';
import { idOfAccount } from '../accounts/read.js';
import { table, type Bank } from '../bank/bank.js';
import { column } from '../driver/columns.js';

const Row = z.object({
  id: column.number,
  to: z.string().nullable(),
  amount: z.bigint(),
  due: column.instantText.nullable(),
  total: column.bigint,
});

export interface Notices {
  readonly total: string;
  /** The soonest first. */
  readonly payments: readonly { id: number; to: string | null; amount: string; due: string | null }[];
}

export async function readNotices(bank: Bank, account: string, limit: number): Promise<Notices> {
  const [accounts, events] = [table(bank, 'accounts'), table(bank, 'events')];
  const rows = await bank.database.pool.any(sql.type(Row)`
    select cause_id as id, (select name from ${accounts} where id = payee_id) as "to", amount, sum(amount) over () as total,
      (select min(at) from ${events} where root_id = p.cause_id and parent_id is not null and status = 'pending') as due
    from ${table(bank, 'payments')} p
    where deferred and payer_id = ${idOfAccount(bank, account)}
      and (select status from ${events} where id = p.cause_id) = 'waiting'
    order by due, id limit ${limit}`);
  return {
    total: formatAmount(rows[0]?.total ?? 0n, bank.currency),
    payments: rows.map(({ id, to, amount, due }) => ({
      id,
      to,
      amount: formatAmount(amount, bank.currency),
      due,
    })),
  };
}
