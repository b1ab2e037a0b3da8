/** A ledger account's entries between two days, by the day that each was booked. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { isInChart } from '../../core/ledger/chart.js';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { formatAmount, total, type Amount } from '../../values/money/amount.js';
import { shown } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, column } from '../driver/columns.js';
import { readPresent } from '../parameters/rulebook.js';
import { readLastClosed } from './close.js';
import { debitAndCredit, readJournal } from './journal.js';
import { WORKED_OUT_AT_CLOSE } from './ledger-lines.js';
import { isLedgerAccountUsed } from './payments.js';
import { postingsSince } from './postings.js';
import type { StatementQuery } from './statement.js';

const LedgerEntry = z
  .object({
    day: shown.day,
    debit: shown.amount,
    credit: shown.amount,
    balance: shown.amount.describe("The ledger account's, after this entry. A debit balance is positive"),
    product: z.string().nullable(),
    posting_id: shown.id.nullable().describe('Null, like all that follows, on a line of the journal'),
    value_date: shown.day.nullable(),
    account: z.string().nullable(),
    step: z.string().nullable(),
    cause_id: shown.id.nullable(),
    reference: z.string().nullable(),
    external_id: z.string().nullable().describe("A reversal has its payment's"),
  })
  .meta({ id: 'LedgerEntry' });

export type LedgerEntry = z.infer<typeof LedgerEntry>;

export const LedgerStatement = z
  .object({
    ledger_account: z.string(),
    currency: z.string(),
    from: shown.day,
    to: shown.day,
    opening_balance: shown.amount.describe('A debit balance is positive'),
    entries: z.array(LedgerEntry),
    closing_balance: shown.amount.describe('At the end of the period, on every page'),
    next: z.string().nullable().describe('Give it as `after` for more of the entries'),
  })
  .meta({ id: 'LedgerStatement' });

export type LedgerStatement = z.infer<typeof LedgerStatement>;

/** An entry before it has its balance. `cursor` rises from each to the next. */
const Movement = LedgerEntry.omit({ debit: true, credit: true, balance: true }).extend({
  cursor: column.number,
  day: column.day,
  amount: z.bigint(),
  posting_id: column.number.nullable(),
  value_date: column.day.nullable(),
  cause_id: column.number.nullable(),
});

type Movement = z.infer<typeof Movement>;

/** One ledger account over a period. */
interface Movements {
  readonly opening: Amount;
  closing(): Promise<Amount>;
  sumThrough(cursor: number): Promise<Amount>;
  after(cursor: number, limit: number): Promise<readonly Movement[]>;
}

export type Days = Pick<StatementQuery, 'from' | 'to'>;

/** Whether it is built in, declared or in use. */
export async function isLedgerAccount(bank: Bank, name: string): Promise<boolean> {
  const { pool } = bank.database;
  if (WORKED_OUT_AT_CLOSE.includes(name) || isInChart((await readPresent(pool, bank)).rulebook, name))
    return true;
  return isLedgerAccountUsed(pool, bank, name);
}

/** The days default to the bank's first and its today. */
async function open(bank: Bank, name: string, days: Days): Promise<Movements & { from: Day; to: Day }> {
  if (days.to !== undefined && days.to < (days.from ?? days.to)) throw new InvalidInput('to: is before from');
  if (days.to !== undefined && days.to < bank.start)
    throw new InvalidInput(`The bank starts on ${formatDay(bank.start)}`);
  const from = Math.max(days.from ?? bank.start, bank.start);
  const to = days.to ?? Math.max((await readPresent(bank.database.pool, bank)).today, from);
  return {
    from,
    to,
    ...(await (WORKED_OUT_AT_CLOSE.includes(name) ? fromJournal : fromPostings)(bank, name, from, to)),
  };
}

async function fromJournal(bank: Bank, name: string, from: Day, to: Day): Promise<Movements> {
  const unposted = { posting_id: null, value_date: null, account: null, step: null, cause_id: null };
  const movements: Movement[] = [];
  let opening = 0n;
  for await (const { day, lines } of readJournal(bank)) {
    if (day > to) break;
    for (const [, product, amount] of lines.filter(([each]) => each === name)) {
      const cursor = movements.length + 1;
      if (day < from) opening += amount;
      else movements.push({ cursor, day, product, amount, ...unposted, reference: null, external_id: null });
    }
  }
  const sumThrough = (cursor?: number): Amount =>
    total(movements.slice(0, cursor).map(({ amount }) => amount));
  return {
    opening,
    closing: () => Promise.resolve(opening + sumThrough()),
    sumThrough: (cursor) => Promise.resolve(sumThrough(cursor)),
    after: (cursor, limit) => Promise.resolve(movements.slice(cursor, cursor + limit)),
  };
}

/**
 * What follows `from`: a ledger account's postings booked on a day or later. Interest is left out, as it is in the
 * trial balance, having been counted when it accrued. What a posting gives the customer is this account's debit.
 */
export function ledgerPostings(bank: Bank, name: string, from: Day): FragmentSqlToken {
  return sql.fragment`${postingsSince(bank, from)} p where ledger_account = ${name} and accrual is null`;
}

const Sum = z.object({ sum: column.bigint });

async function fromPostings(bank: Bank, name: string, from: Day, to: Day): Promise<Movements> {
  const { pool } = bank.database;
  const closed = (await readLastClosed(pool, bank)) ?? bank.start - 1;
  // The closes have the sums of all but the last day or two.
  const balanceAt = (day: Day): Promise<Amount> =>
    pool.oneFirst(sql.type(Sum)`
      select (
        select coalesce(sum(amount - from_accruals), 0) from ${table(bank, 'close_ledger')}
        where ledger_account = ${name} and day <= ${asDate(Math.min(day, closed))}
      ) + (
        select coalesce(sum(amount), 0) from ${ledgerPostings(bank, name, closed + 1)} and booked_on <= ${asDate(day)}
      ) as sum`);
  const within = sql.fragment`${ledgerPostings(bank, name, from)} and booked_on <= ${asDate(to)}`;
  return {
    opening: await balanceAt(from - 1),
    closing: () => balanceAt(to),
    sumThrough: (cursor) =>
      pool.oneFirst(sql.type(Sum)`select coalesce(sum(amount), 0) as sum from ${within} and id <= ${cursor}`),
    after: (cursor, limit) =>
      pool.any(sql.type(Movement)`
        select id as cursor, booked_on as day, p.amount, product, id as posting_id, value_date, step, p.cause_id,
          (select name from ${table(bank, 'accounts')} where id = p.account_id) as account,
          reference, coalesce(
            details ->> 'external_id',
            (select details ->> 'external_id' from ${table(bank, 'payments')} where cause_id = paid.reverses)
          ) as external_id
        from (select * from ${within} and id > ${cursor} order by id limit ${limit}) p
          left join lateral (select * from ${table(bank, 'payments')} where cause_id = p.cause_id offset 0) paid on true
        order by id`),
  };
}

function entriesOf({ currency }: Bank, before: Amount, movements: readonly Movement[]): LedgerEntry[] {
  let balance = before;
  return movements.map(({ cursor: _cursor, day, amount, value_date, ...rest }) => ({
    day: formatDay(day),
    ...debitAndCredit(amount, currency),
    balance: formatAmount((balance += amount), currency),
    value_date: value_date === null ? null : formatDay(value_date),
    ...rest,
  }));
}

export async function readLedgerStatement(
  bank: Bank,
  name: string,
  period: StatementQuery,
): Promise<LedgerStatement | undefined> {
  if (!(await isLedgerAccount(bank, name))) return undefined;
  const { after = 0, limit } = period;
  const account = await open(bank, name, period);
  const movements = await account.after(after, limit + 1);
  const before = account.opening + (await account.sumThrough(after));
  return {
    ledger_account: name,
    currency: bank.currency.code,
    from: formatDay(account.from),
    to: formatDay(account.to),
    opening_balance: formatAmount(account.opening, bank.currency),
    entries: entriesOf(bank, before, movements.slice(0, limit)),
    closing_balance: formatAmount(await account.closing(), bank.currency),
    next: movements.length > limit ? String(movements[limit - 1]?.cursor) : null,
  };
}

const ROWS_AT_ONCE = 5000;

/** The whole period, however many pages it would take. The days are checked before any entry is read. */
export async function readLedgerEntries(
  bank: Bank,
  name: string,
  days: Days,
): Promise<AsyncIterable<LedgerEntry[]>> {
  const account = await open(bank, name, days);
  return (async function* () {
    for (let cursor = 0, balance = account.opening; ;) {
      const movements = await account.after(cursor, ROWS_AT_ONCE);
      const last = movements.at(-1);
      if (!last) return;
      yield entriesOf(bank, balance, movements);
      balance += total(movements.map(({ amount }) => amount));
      cursor = last.cursor;
    }
  })();
}
