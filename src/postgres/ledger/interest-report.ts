/** The interest certificate: what each customer was paid and charged in a tax year. */

import { sql } from 'slonik';
import { z } from 'zod';
import { LEDGER } from '../../core/runner/effects.js';
import { dayFrom, formatDay, type Day } from '../../values/calendar/day.js';
import { entryOf } from '../../values/collections.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { abs } from '../../values/money/decimal.js';
import { shown } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import type { Paging } from '../bank/page.js';
import { readClock } from '../clock/clock.js';
import { listCustomers, readCustomer } from '../customers/views.js';
import { arrayOf, asDate, column } from '../driver/columns.js';

const Interest = {
  interest_paid: shown.amount.describe('Their share of what the bank paid'),
  interest_charged: shown.amount.describe('Their share of what it charged'),
};

export const InterestReport = z
  .object({
    tax_year: z.int(),
    from: shown.day,
    to: shown.day,
    currency: z.string(),
    notes: z.array(z.string()).describe('Why the figures may not be those of the whole year'),
    data: z.array(
      z.object({
        customer: z.string(),
        name: z.string().nullable(),
        ...Interest,
        accounts: z.array(z.object({ account: z.string(), joint: z.boolean(), ...Interest })),
      }),
    ),
    next: z.string().nullable().describe('Give it as `after` for the next page. Null on the last'),
  })
  .meta({ id: 'InterestReport' });

export type InterestReport = z.infer<typeof InterestReport>;

export interface InterestQuery extends Paging<string> {
  /** The calendar year in which it starts. */
  readonly tax_year: number;
  readonly starts?: { readonly month: number; readonly date: number } | undefined;
  readonly customer?: string | undefined;
}

export async function readInterestReport(bank: Bank, query: InterestQuery): Promise<InterestReport> {
  const { tax_year, customer } = query;
  const { month, date } =
    query.starts ?? (bank.currency.code === 'GBP' ? { month: 4, date: 6 } : { month: 1, date: 1 });
  const [from, to] = [dayFrom(tax_year, month, date), dayFrom(tax_year + 1, month, date) - 1];
  const { data, next } =
    customer === undefined
      ? await listCustomers(bank, query)
      : { data: [await readCustomer(bank, customer)].filter((each) => each !== null), next: null };
  const notes = await notesOn(bank, from, to);
  const shares = await readShares(
    bank,
    data.map((each) => each.customer),
    from,
    to,
  );
  const figures = (parts: readonly Share[]): Record<keyof typeof Interest, string> => ({
    interest_paid: formatAmount(
      parts.reduce((sum, { paid }) => sum + paid, 0n),
      bank.currency,
    ),
    interest_charged: formatAmount(
      parts.reduce((sum, { charged }) => sum + charged, 0n),
      bank.currency,
    ),
  });
  return {
    tax_year,
    from: formatDay(from),
    to: formatDay(to),
    currency: bank.currency.code,
    notes,
    data: data.map(({ customer: id, name }) => {
      const own = [...(shares.get(id) ?? [])];
      return {
        customer: id,
        name,
        ...figures(own.map(([, share]) => share)),
        accounts: own.map(([account, share]) => ({ account, joint: share.joint, ...figures([share]) })),
      };
    }),
    next,
  };
}

async function notesOn(bank: Bank, from: Day, to: Day): Promise<string[]> {
  const isClosed = await bank.database.pool.exists(
    sql.unsafe`select from ${table(bank, 'closes')} where day >= ${asDate(to)}`,
  );
  const { today } = await readClock(bank.database.pool, bank);
  return [
    ...(bank.start > from
      ? [`This bank's postings begin on ${formatDay(bank.start)}. Earlier interest is not counted.`]
      : []),
    ...(isClosed
      ? []
      : [`The tax year has not been closed. This is what had been posted by ${formatDay(today)}.`]),
  ];
}

interface Share {
  joint: boolean;
  paid: Amount;
  charged: Amount;
}

const Holding = z.object({
  customer: z.string(),
  account: z.string(),
  place: z.number(),
  among: z.bigint(),
  paid: column.bigint,
  charged: column.bigint,
});

/** By customer and account. A posting belongs to the year of its value date, and to those who held the account when it was made. */
async function readShares(
  bank: Bank,
  customers: readonly string[],
  from: Day,
  to: Day,
): Promise<Map<string, Map<string, Share>>> {
  const holdings = table(bank, 'holdings');
  const rows = await bank.database.pool.any(sql.type(Holding)`
    select customer, (select name from ${table(bank, 'accounts')} where id = h.account_id) as account, place, paid, charged,
      (select count(*) from ${holdings} where account_id = h.account_id and since_cause = h.since_cause) as among
    from unnest(${arrayOf('text', customers)}) wanted,
      lateral (select * from ${holdings} where customer = wanted offset 0) h,
      lateral (
        select coalesce(sum(amount) filter (where ledger_account = ${LEDGER.interestExpense}), 0) as paid,
          coalesce(-sum(amount) filter (where ledger_account = ${LEDGER.interestIncome}), 0) as charged
        from ${table(bank, 'postings')}
        where account_id = h.account_id and value_date between ${asDate(from)} and ${asDate(to)}
          and (at, cause_id) > (since, since_cause) and (until is null or (at, cause_id) < (until, until_cause))
      ) interest
    where paid <> 0 or charged <> 0 order by account`);
  const shares = new Map<string, Map<string, Share>>();
  for (const { customer, account, place, among, paid, charged } of rows) {
    const own = entryOf(shares, customer, () => new Map<string, Share>());
    const share = entryOf(own, account, () => ({ joint: false, paid: 0n, charged: 0n }));
    share.joint ||= among > 1n;
    share.paid += shareOf(paid, among, place);
    share.charged += shareOf(charged, among, place);
  }
  return shares;
}

/** Equal shares that sum to the whole. The first holders each have one of the minor units that are left over. */
function shareOf(whole: Amount, among: bigint, place: number): Amount {
  const odd = BigInt(place) < abs(whole % among) ? 1n : 0n;
  return whole / among + (whole < 0n ? -odd : odd);
}
