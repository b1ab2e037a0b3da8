/** The accounts that were in arrears at the last close. The close lists them, so that no reader has to search the book. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { DayClose } from '../../core/ledger/close.js';
import type { Day } from '../../values/calendar/day.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, asDate, column, type Write } from '../driver/columns.js';

function positionsBehind(bank: Bank, day: Day): FragmentSqlToken {
  return sql.fragment`${table(bank, 'positions')} where day = ${asDate(day)} and arrears > 0`;
}

/** One more read of a day costs less than an index would cost each of the pass's inserts. */
export function arrearsWrites(bank: Bank, { day, products }: DayClose): Write[] {
  if (products.every(({ arrears }) => arrears === 0n)) return [];
  return [
    sql.fragment`insert into ${table(bank, 'close_arrears')} (product, day, accounts)
      select product, day, array_agg(account_id order by account_id) from ${positionsBehind(bank, day)} group by 1, 2
      on conflict (product) do update set day = excluded.day, accounts = excluded.accounts`,
  ];
}

const Listed = z.object({ product: z.string(), arrears: column.bigint, ids: z.custom<number[]>() });

/** By product. A close that an older build made has no list and is searched. */
export function readListedArrears(bank: Bank, day: Day): Promise<readonly z.infer<typeof Listed>[]> {
  return bank.database.pool.any(sql.type(Listed)`
    select product, arrears, to_json(coalesce(
      (select accounts from ${table(bank, 'close_arrears')} where product = c.product and day = c.day),
      array(select account_id from ${positionsBehind(bank, day)} and product = c.product order by 1))) as ids
    from ${table(bank, 'close_products')} c where day = ${asDate(day)} and arrears > 0 order by product`);
}

export function readNames(bank: Bank, ids: readonly number[]): Promise<readonly string[]> {
  return bank.database.pool.anyFirst(sql.type(z.object({ name: z.string() }))`
    select name from ${table(bank, 'accounts')} where id = any (${arrayOf('int4', ids)})`);
}
