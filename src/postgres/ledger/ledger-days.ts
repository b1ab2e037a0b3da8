/** From a line of the trial balance down to its postings, by way of the closes, so that no read searches the book. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { LEDGER } from '../../core/runner/effects.js';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { formatAmount, total, type Amount } from '../../values/money/amount.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, column } from '../driver/columns.js';
import { debitAndCredit } from './journal.js';
import { readLedgerAtCloses, type DayLines } from './ledger-lines.js';
import { readPostings, type PostingView } from './posting-views.js';
import { lastPostingId } from './postings.js';

/** A ledger account, or one product's part of it. */
export interface LedgerLine {
  readonly name: string;
  readonly product?: string | undefined;
}

/** A debit balance is positive. */
export interface LedgerDays {
  readonly opening: string;
  /** Those on which it moved, or had postings. */
  readonly days: readonly { day: string; debit: string; credit: string; balance: string; postings: number }[];
  readonly closing: string;
}

/** A condition on postings, or on their sums in `close_ledger`. Interest leaves what has accrued as it is posted. */
function touching({ name, product }: LedgerLine): FragmentSqlToken {
  const [first, second] =
    name === 'accrued_interest' ? [LEDGER.interestIncome, LEDGER.interestExpense] : [name, name];
  const side =
    name === 'customer_balances' ? sql.fragment`true` : sql.fragment`ledger_account in (${first}, ${second})`;
  return product === undefined ? side : sql.fragment`${side} and product = ${product}`;
}

const Posted = z.object({ day: column.day, postings: column.number, amount: column.bigint });

function readPosted(
  bank: Bank,
  line: LedgerLine,
  from: Day,
  to: Day,
): Promise<readonly z.infer<typeof Posted>[]> {
  return bank.database.pool.any(sql.type(Posted)`
    select day, sum(postings) as postings, sum(amount) as amount from ${table(bank, 'close_ledger')}
    where day between ${asDate(from)} and ${asDate(to)} and ${touching(line)} group by day`);
}

/** `to` must have closed. */
export async function readLedgerDays(bank: Bank, line: LedgerLine, from: Day, to: Day): Promise<LedgerDays> {
  const closes = await readLedgerAtCloses(bank, from - 1, to);
  const counts = new Map(
    (await readPosted(bank, line, from, to)).map(({ day, postings }) => [day, postings]),
  );
  const balanceIn = ({ lines }: DayLines): Amount =>
    total(
      lines.map(([name, product, debit]) =>
        name === line.name && product === (line.product ?? product) ? debit : 0n,
      ),
    );
  const opening = total(closes.filter(({ day }) => day < from).map(balanceIn));
  let balance = opening;
  const days = closes
    .filter(({ day }) => day >= from)
    .flatMap((close) => {
      const [change, postings] = [balanceIn(close) - balance, counts.get(close.day) ?? 0];
      balance += change;
      if (change === 0n && postings === 0) return [];
      const shown = {
        ...debitAndCredit(change, bank.currency),
        balance: formatAmount(balance, bank.currency),
      };
      return { day: formatDay(close.day), ...shown, postings };
    });
  return {
    opening: formatAmount(opening, bank.currency),
    days,
    closing: formatAmount(balance, bank.currency),
  };
}

/** Postings have no index by ledger account, so a page looks through at most this many. */
export const LOOKED_AT = 100_000;

/** The last id that was looked at, and how many of the day's postings have been found up to it. */
export interface Place {
  readonly after?: number | undefined;
  readonly seen: number;
}

export interface DayPostings {
  /** In the whole day. The amount is the customers' side. */
  readonly count: number;
  readonly amount: string;
  readonly postings: readonly PostingView[];
  readonly next: Place | null;
}

const Ids = z.object({ before: column.number, last: column.number });

/** For a day that has closed. */
export async function readDayPostings(
  bank: Bank,
  line: LedgerLine,
  day: Day,
  { after, seen, limit }: Place & { readonly limit: number },
): Promise<DayPostings> {
  const [{ postings: count, amount } = { postings: 0, amount: 0n }] = await readPosted(bank, line, day, day);
  const { before, last } = await bank.database.pool.one(sql.type(Ids)`
    select coalesce((select id from ${table(bank, 'postings_before')} where day = ${asDate(day)}), 0) as before,
      ${lastPostingId(bank)} as last`);
  const start = after ?? before;
  const postings = await readPostings(
    bank,
    sql.fragment`where id > ${start} and id <= ${start + LOOKED_AT} and booked_on = ${asDate(day)} and ${touching(line)}
      order by id limit ${Math.max(Math.min(limit, count - seen), 0)}`,
  );
  const next = { after: postings[limit - 1]?.id ?? start + LOOKED_AT, seen: seen + postings.length };
  const hasMore = next.seen < count && next.after < last;
  return { count, amount: formatAmount(amount, bank.currency), postings, next: hasMore ? next : null };
}
