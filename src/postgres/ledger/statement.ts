/** An account's postings between two days, by the day that each was booked. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { formatAmount } from '../../values/money/amount.js';
import { shown } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, column } from '../driver/columns.js';
import { pageOf, type Paging } from '../bank/page.js';
import { PostingView, readPostings } from './posting-views.js';
import { readByValueDate, type Lines } from './statement-by-value.js';

export const Statement = z
  .object({
    account: z.string(),
    currency: z.string(),
    from: shown.day,
    to: shown.day,
    opening_balance: shown.amount,
    postings: z.array(PostingView),
    closing_balance: shown.amount.describe('At the end of the period, on every page'),
    next: z.string().nullable().describe('Give it as `after` for more of the postings'),
  })
  .meta({ id: 'Statement' });

export type Statement = z.infer<typeof Statement>;

/** Both days are included. They default to the account's first day and the bank's today. */
export interface StatementQuery extends Paging {
  readonly from?: Day | undefined;
  readonly to?: Day | undefined;
  readonly by?: 'booked_on' | 'value_date' | undefined;
}

const Span = z.object({ id: z.number(), first_day: column.day, today: column.day });

const Ends = z.object({ first: column.number, end: column.number, opening: z.bigint(), closing: z.bigint() });

export async function readStatement(
  bank: Bank,
  account: string,
  period: StatementQuery,
): Promise<Statement | undefined> {
  const { pool } = bank.database;
  const span = await pool.maybeOne(sql.type(Span)`
    select id, first_day, today from ${table(bank, 'accounts')}, ${table(bank, 'clock')} where name = ${account}`);
  if (!span) return undefined;
  const { after = 0, limit } = period;
  const from = period.from ?? Math.min(span.first_day, period.to ?? Infinity);
  const to = period.to ?? Math.max(span.today, from);
  if (to < from) throw new InvalidInput('to: is before from');
  const asked = { account, from, to, after, limit };
  const read = period.by === 'value_date' ? readByValueDate : readByBooking;
  const { opening, closing, within } = await read(bank, span.id, asked);
  const { data, next } = pageOf(within, limit, ({ id }) => id);
  return {
    account,
    currency: bank.currency.code,
    from: formatDay(from),
    to: formatDay(to),
    opening_balance: formatAmount(opening, bank.currency),
    postings: data,
    closing_balance: formatAmount(closing, bank.currency),
    next,
  };
}

async function readByBooking(
  bank: Bank,
  id: number,
  { account, from, to, after, limit }: { account: string; from: Day; to: Day; after: number; limit: number },
): Promise<Lines> {
  const { first, end, opening, closing } = await bank.database.pool.one(sql.type(Ends)`
    select first, "end", ${balanceBefore(bank, id, 'first')} as opening,
      ${balanceBefore(bank, id, 'end')} as closing
    from (select ${boundary(bank, id, from)} as first, ${boundary(bank, id, to + 1)} as "end" offset 0) ends`);
  const postings = await readPostings(
    bank,
    sql.fragment`where (account_id, id) >= (${id}, ${Math.max(first, after + 1)})
      order by account_id, id limit ${limit + 1}`,
  );
  // Postgres ends a scan on a pair of columns only when the first changes, so the end is found here.
  const within = postings.filter((each) => each.account === account && each.id < end);
  return { opening, closing, within };
}

/**
 * An id that parts the account's postings booked before `day` from the rest. Its booked days rise with its
 * ids, so halving finds one in a few dozen look-ups, and writers keep no index by account and day.
 */
function boundary(bank: Bank, account: number, day: Day): FragmentSqlToken {
  const last = lastBefore(bank, account, 'id', sql.fragment`${Number.MAX_SAFE_INTEGER}::int8`);
  return sql.fragment`(
    with recursive halving (low, high) as (
      select 0::int8, coalesce(${last}, 0) + 1
      union all
      select case when is_early then middle else low end, case when is_early then high else middle - 1 end
      from halving, lateral (select (low + high + 1) / 2 as middle) m, lateral (
        select coalesce(${lastBefore(bank, account, 'booked_on', sql.fragment`middle`)} < ${asDate(day)}, true)
          as is_early offset 0
      ) probe
      where low < high
    )
    select low from halving where low = high)`;
}

function balanceBefore(bank: Bank, account: number, end: 'first' | 'end'): FragmentSqlToken {
  const id = sql.fragment`${sql.identifier(['ends', end])}`;
  return sql.fragment`coalesce(${lastBefore(bank, account, 'balance', id)}, 0)`;
}

/**
 * A column of the account's last posting below an id. With the account as an equality, the planner may walk
 * all postings by id instead, which for a busy account that has gone quiet is most of the table.
 */
function lastBefore(bank: Bank, account: number, name: string, id: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`(
    select ${sql.identifier([name])} from (
      select * from ${table(bank, 'postings')} where (account_id, id) < (${account}::int4, ${id})
      order by account_id desc, id desc limit 1
    ) previous where account_id = ${account})`;
}
