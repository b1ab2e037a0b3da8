/** The sums that a day's close is made from, and the close as rows. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { DayClose, DaySums } from '../../core/ledger/close.js';
import type { Day } from '../../values/calendar/day.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, column, insertRows, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { arrearsWrites } from './close-arrears.js';
import { correctionsOn } from './corrections.js';
import { postingsSince } from './postings.js';

const Interest = z.array(z.object({ product: z.string(), paid: column.bigint, earned: column.bigint }));

const Tally = z.object({
  /** Accounts that should have a position for the day, and have none. */
  unprojected: z.number(),
  /** What each product's accounts earned on the day before, which their new positions record. */
  interest: Interest,
  /** What the value dates that were booked on the day before add to that. */
  corrections: Interest,
  /** The accruals that came in on the day before, and what was brought forward to it. */
  accruedIn: column.bigint,
  before: z.object({
    netCash: column.bigint,
    products: z.array(z.object({ product: z.string(), control: column.bigint })),
  }),
});

/** Counts a day's positions against the accounts, in one snapshot, and reads what else closing the day before needs. */
export function tallyDay(session: Session, bank: Bank, day: Day): Promise<z.infer<typeof Tally>> {
  const lastClosed = asDate(day - 2);
  return session.one(sql.type(Tally)`
    select (
      (select count(*) from ${table(bank, 'accounts')}
        where first_day <= ${asDate(day)} and (last_day is null or last_day >= ${asDate(day)}))
      - coalesce(sum(positions), 0)
    )::int4 as unprojected,
      coalesce(json_agg(json_build_object('product', product, 'paid', paid::text, 'earned', earned::text)), '[]') as interest,
      ${accruedIn(bank, day - 1)} as "accruedIn", ${correctionsOn(bank, day - 1)} as corrections,
      json_build_object(
        'netCash', coalesce((select net_cash from ${table(bank, 'closes')} where day = ${lastClosed}), 0)::text,
        'products', (
          select coalesce(json_agg(json_build_object('product', product, 'control', control::text)), '[]')
          from ${table(bank, 'close_products')} where day = ${lastClosed})) as before
    from (
      select product, count(*) as positions, coalesce(sum(earned) filter (where earned > 0), 0) as paid,
        coalesce(-sum(earned) filter (where earned < 0), 0) as earned
      from ${table(bank, 'positions')} where day = ${asDate(day)} group by product
    ) p`);
}

/** Ids follow the order of opening, so a day's new accounts are found without reading the rest. */
function accruedIn(bank: Bank, day: Day): FragmentSqlToken {
  const accounts = table(bank, 'accounts');
  const lastBy = (last: Day): FragmentSqlToken => sql.fragment`
    coalesce((select id from ${accounts} where first_day <= ${asDate(last)} order by id desc limit 1), 0)`;
  return sql.fragment`(
    select coalesce(sum(accrued_in), 0) from ${accounts} where id > ${lastBy(day - 1)} and id <= ${lastBy(day)})`;
}

const Positions = z.object({
  product: z.string(),
  accounts: column.number,
  balance: column.bigint,
  arrears: column.bigint,
  accrued: column.bigint,
});

const Postings = z.object({
  product: z.string(),
  ledgerAccount: z.string(),
  postings: column.number,
  amount: column.bigint,
  fromAccruals: column.bigint,
});

export type Sums = Pick<DaySums, 'positions' | 'postings'>;

/** For a day whose rows can no longer change. A pool sums the two tables at once. */
export async function sumDay(session: Session, bank: Bank, day: Day): Promise<Sums> {
  const [positions, postings] = await Promise.all([
    session.any(sql.type(Positions)`
      select product, count(*) as accounts, sum(balance) as balance, sum(arrears) as arrears, sum(accrued) as accrued
      from ${table(bank, 'positions')} where day = ${asDate(day)} group by product`),
    session.any(sql.type(Postings)`
      select product, ledger_account as "ledgerAccount", count(*) as postings, sum(amount) as amount,
        coalesce(sum(amount) filter (where accrual is not null), 0) as "fromAccruals"
      from ${postingsSince(bank, day)} p where booked_on = ${asDate(day)} group by product, ledger_account`),
  ]);
  return { positions, postings };
}

/** `cause` is the next day's root. */
export function closeWrites(bank: Bank, cause: number, close: DayClose): Write[] {
  const day = ['day', (): Day => close.day] as const;
  return [
    sql.fragment`insert into ${table(bank, 'close_ledger')} ${insertRows(close.postings, {
      product: ['text', (row) => row.product],
      day,
      ledger_account: ['text', (row) => row.ledgerAccount],
      postings: ['int4', (row) => row.postings],
      amount: ['numeric', (row) => row.amount],
      from_accruals: ['numeric', (row) => row.fromAccruals],
    })}`,
    sql.fragment`insert into ${table(bank, 'close_products')} ${insertRows(close.products, {
      product: ['text', (row) => row.product],
      day,
      accounts: ['int4', (row) => row.accounts],
      balance: ['numeric', (row) => row.balance],
      control: ['numeric', (row) => row.control],
      arrears: ['numeric', (row) => row.arrears],
      accrued: ['numeric', (row) => row.accrued],
      interest_paid: ['numeric', (row) => row.paid],
      interest_earned: ['numeric', (row) => row.earned],
    })}`,
    sql.fragment`
      insert into ${table(bank, 'closes')} (day, cause_id, net_cash, cash_rate, treasury_interest, reconciled, accrued_in)
      values (${asDate(close.day)}, ${cause}, ${close.netCash}, ${close.cashRate}, ${close.treasuryInterest},
        ${close.reconciled}, ${close.accruedIn})`,
    ...arrearsWrites(bank, close),
  ];
}

/** Null until a day has closed. */
export function readLastClosed(session: Session, bank: Bank): Promise<Day | null> {
  return session.oneFirst(
    sql.type(z.object({ day: column.day.nullable() }))`select max(day) as day from ${table(bank, 'closes')}`,
  );
}
