/** An account's postings between two value dates, with the balances that it would have shown had each come on time. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Day } from '../../values/calendar/day.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, asDate, column } from '../driver/columns.js';
import { readPostings, type PostingView } from './posting-views.js';

export interface Lines {
  readonly opening: Amount;
  readonly closing: Amount;
  /** One more than the limit, if there are more. */
  readonly within: readonly PostingView[];
}

const Row = z.object({
  opening: column.bigint,
  closing: column.bigint,
  lines: z.array(z.tuple([z.number(), column.bigint])),
});

export async function readByValueDate(
  bank: Bank,
  account: number,
  { from, to, after, limit }: { from: Day; to: Day; after: number; limit: number },
): Promise<Lines> {
  const { opening, closing, lines } = await bank.database.pool.one(sql.type(Row)`
    with dated as (
      select id, value_date, amount, sum(amount) over (order by value_date, id) as balance
      from ${table(bank, 'postings')} where account_id = ${account} and value_date <= ${asDate(to)}
    )
    select coalesce(sum(amount) filter (where value_date < ${asDate(from)}), 0) as opening,
      coalesce(sum(amount), 0) as closing, (
        select coalesce(json_agg(json_build_array(id, balance::text) order by value_date, id), '[]') from (
          select * from dated where value_date >= ${asDate(from)}
            and (${after === 0} or (value_date, id) > (select value_date, id from dated where id = ${after}::int8))
          order by value_date, id limit ${limit + 1}
        ) page
      ) as lines
    from dated`);
  const ids = lines.map(([id]) => id);
  const views = await readPostings(bank, sql.fragment`where id = any (${arrayOf('int8', ids)})`);
  const byId = new Map(views.map((view) => [view.id, view]));
  const within = lines.map(([id, balance]) => {
    return { ...(byId.get(id) as PostingView), balance: formatAmount(balance, bank.currency) };
  });
  return { opening, closing, within };
}
