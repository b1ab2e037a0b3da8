/** The ledger close: a finished day summed by product and ledger account, and reconciled. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { dayShare } from '../../values/calendar/day-count.js';
import type { Day } from '../../values/calendar/day.js';
import { asDate, insertRows, selectRows } from '../driver/columns.js';
import { dispatch } from '../driver/pipeline.js';
import type { Session } from '../driver/pool.js';
import type { Rate } from '../../values/money/rate.js';
import { table, type Bank } from '../bank.js';
import { LEDGER } from '../../core/runner/effects.js';
import { postingsSince } from './postings.js';

const Tally = z.object({
  /** Accounts that should have a position for the day, and have none. */
  unprojected: z.number(),
  /** What each product's accounts earned on the day before, which their new positions record. */
  interest: z.array(z.object({ product: z.string(), paid: z.string(), earned: z.string() })),
});

export type Tally = z.infer<typeof Tally>;

/** Counts a day's positions against the accounts, in one snapshot. */
export function tallyDay(session: Session, bank: Bank, day: Day): Promise<Tally> {
  return session.one(sql.type(Tally)`
    select (
        (select count(*) from ${table(bank, 'accounts')}
          where first_day <= ${asDate(day)} and (last_day is null or last_day >= ${asDate(day)}))
        - coalesce(sum(positions), 0)
      )::int4 as unprojected,
      coalesce(json_agg(json_build_object('product', product, 'paid', paid::text, 'earned', earned::text)), '[]')
        as interest
    from (
      select product, count(*) as positions, coalesce(sum(earned) filter (where earned > 0), 0) as paid,
        coalesce(-sum(earned) filter (where earned < 0), 0) as earned
      from ${table(bank, 'positions')} where day = ${asDate(day)} group by product
    ) p`);
}

const Standing = z.object({
  product: z.string(),
  accounts: z.string(),
  balance: z.string(),
  arrears: z.string(),
  accrued: z.string(),
});

const Posted = z.object({
  product: z.string(),
  ledger_account: z.string(),
  postings: z.string(),
  amount: z.string(),
  from_accruals: z.string(),
});

/** A day's positions by product, and its postings by product and ledger account. */
export interface Sums {
  readonly standing: readonly z.infer<typeof Standing>[];
  readonly posted: readonly z.infer<typeof Posted>[];
}

/** For a day whose rows can no longer change. A pool sums the two tables at once. */
export async function sumDay(session: Session, bank: Bank, day: Day): Promise<Sums> {
  const [standing, posted] = await Promise.all([
    session.any(sql.type(Standing)`
      select product, count(*)::text as accounts, sum(balance) as balance, sum(arrears) as arrears,
        sum(accrued) as accrued
      from ${table(bank, 'positions')} where day = ${asDate(day)} group by product`),
    session.any(sql.type(Posted)`
      select product, ledger_account, count(*)::text as postings, sum(amount) as amount,
        coalesce(sum(amount) filter (where accrual is not null), 0) as from_accruals
      from ${postingsSince(bank, day)} p where booked_on = ${asDate(day)} group by product, ledger_account`),
  ]);
  return { standing, posted };
}

export interface Close {
  readonly day: Day;
  readonly cause: number;
  /** The next day's. */
  readonly tally: Tally;
  readonly sums: Sums;
  readonly cashRate: Rate;
}

/**
 * Each product's control total is the last close's plus the day's postings. It is stored beside the sum of the
 * positions, never made to agree with it, so a break stays in sight.
 */
export async function closeDay(
  session: Session,
  bank: Bank,
  { day, cause, tally, sums, cashRate }: Close,
): Promise<void> {
  const interest = selectRows(tally.interest, {
    product: ['text', (row) => row.product],
    paid: ['numeric', (row) => row.paid],
    earned: ['numeric', (row) => row.earned],
  });
  const standing = selectRows(sums.standing, {
    product: ['text', (row) => row.product],
    accounts: ['int4', (row) => row.accounts],
    balance: ['numeric', (row) => row.balance],
    arrears: ['numeric', (row) => row.arrears],
    accrued: ['numeric', (row) => row.accrued],
  });
  const posted = insertRows(sums.posted, {
    product: ['text', (row) => row.product],
    day: ['day', () => day],
    ledger_account: ['text', (row) => row.ledger_account],
    postings: ['int4', (row) => row.postings],
    amount: ['numeric', (row) => row.amount],
    from_accruals: ['numeric', (row) => row.from_accruals],
  });
  const close = sql.unsafe`
    with ledger as (
      insert into ${table(bank, 'close_ledger')} ${posted} returning *
    ), parts (product, accounts, balance, control, arrears, accrued, paid, earned) as (
      select product, accounts, balance, 0::numeric, arrears, accrued, 0::numeric, 0::numeric from (${standing}) standing
      union all
      select product, 0, 0, control, 0, 0, 0, 0 from ${table(bank, 'close_products')} where day = ${asDate(day - 1)}
      union all
      select product, 0, 0, amount, 0, 0, 0, 0 from ledger
      union all
      select product, 0, 0, 0, 0, paid - earned, paid, earned from (${interest}) interest
    ), products as (
      insert into ${table(bank, 'close_products')}
      select ${asDate(day)}, product, sum(accounts), sum(balance), sum(control), sum(arrears), sum(accrued),
        sum(paid), sum(earned)
      from parts group by product
      returning balance = control as agrees
    )
    insert into ${table(bank, 'closes')}
    select ${asDate(day)}, ${cause}, net_cash, ${cashRate},
      net_cash * ${cashRate * dayShare('act/365', day, day)}::numeric,
      not exists (select from products where not agrees) and transfers = 0, ${accruedIn(bank, day)}
    from (
      select coalesce(sum(amount) filter (where ledger_account = ${LEDGER.transfers}), 0) as transfers,
        coalesce(sum(amount) filter (where ledger_account = ${LEDGER.cash}), 0)
          + coalesce((select net_cash from ${table(bank, 'closes')} where day = ${asDate(day - 1)}), 0) as net_cash
      from ledger
    ) totals`;
  await dispatch(session, close);
}

/** Ids follow the order of opening, so a day's new accounts are found without reading the rest. */
function accruedIn(bank: Bank, day: Day): FragmentSqlToken {
  const accounts = table(bank, 'accounts');
  const lastBy = (last: Day): FragmentSqlToken => sql.fragment`
    coalesce((select id from ${accounts} where first_day <= ${asDate(last)} order by id desc limit 1), 0)`;
  return sql.fragment`(
    select coalesce(sum(accrued_in), 0) from ${accounts} where id > ${lastBy(day - 1)} and id <= ${lastBy(day)})`;
}
