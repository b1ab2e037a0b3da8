/** What value dates have done to accounts. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Correction } from '../../core/batch/value-dates/correction.js';
import type { Corrected } from '../../core/history.js';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { formatAccrual } from '../../values/money/accrual.js';
import { formatAmount } from '../../values/money/amount.js';
import { shown } from '../../values/shown.js';
import { idOfAccount } from '../accounts/read.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, column, insertRows, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';

export function insertCorrections(bank: Bank, corrections: readonly Correction[]): Write | null {
  if (corrections.length === 0) return null;
  return sql.fragment`insert into ${table(bank, 'corrections')} ${insertRows(corrections, {
    cause_id: ['int8', (row) => row.cause],
    account_id: ['int4', (row) => row.account.id],
    booked_on: ['day', (row) => row.bookedOn],
    value_date: ['day', (row) => row.valueDate],
    posted: ['int8', (row) => row.posted],
    product: ['text', (row) => row.account.product],
    was: ['numeric', (row) => row.was],
    interest_paid: ['numeric', (row) => row.paid],
    interest_earned: ['numeric', (row) => row.earned],
    accrued: ['numeric', (row) => row.accrued],
  })}`;
}

export function readCorrected(session: Session, bank: Bank, account: string): Promise<readonly Corrected[]> {
  return session.any(sql.type(z.object({ valueDate: column.day, bookedOn: column.day }))`
    select distinct value_date as "valueDate", booked_on as "bookedOn" from ${table(bank, 'corrections')}
    where account_id = ${idOfAccount(bank, account)}`);
}

/** A subquery, as JSON: what a day's corrections add to each product's interest. */
export function correctionsOn(bank: Bank, day: Day): FragmentSqlToken {
  return sql.fragment`(
    select coalesce(json_agg(json_build_object('product', product, 'paid', paid::text, 'earned', earned::text)), '[]')
    from (
      select product, sum(interest_paid) as paid, sum(interest_earned) as earned from ${table(bank, 'corrections')}
      where booked_on = ${asDate(day)} group by product
    ) sums)`;
}

export const CorrectionView = z
  .object({
    value_date: shown.day,
    to: shown.day.describe('The last day whose interest it changed'),
    earned: shown.amount.describe('Over those days, to six decimals; negative where it was charged'),
    would_have_earned: shown.amount,
    difference: shown.amount,
    posted: shown.amount.describe('The change to interest that had been posted'),
    accrued: shown.amount.describe('The change to the accrual'),
  })
  .describe("What its cause's value date did to the account's interest");

export type CorrectionView = z.infer<typeof CorrectionView>;

const Row = z.object({
  value_date: column.day,
  booked_on: column.day,
  posted: column.bigint,
  was: column.bigint,
  difference: column.bigint,
  accrued: column.bigint,
});

export async function readCorrection(
  bank: Bank,
  account: number,
  cause: number,
): Promise<CorrectionView | null> {
  const row = await bank.database.pool.maybeOne(sql.type(Row)`
    select value_date, booked_on, posted, was, interest_paid - interest_earned as difference, accrued
    from ${table(bank, 'corrections')} where account_id = ${account} and cause_id = ${cause}`);
  if (!row) return null;
  const { currency } = bank;
  return {
    value_date: formatDay(row.value_date),
    to: formatDay(row.booked_on - 1),
    earned: formatAccrual(row.was, currency),
    would_have_earned: formatAccrual(row.was + row.difference, currency),
    difference: formatAccrual(row.difference, currency),
    posted: formatAmount(row.posted, currency),
    accrued: formatAccrual(row.accrued, currency),
  };
}
