/** A stored bank's income report. */

import { sql } from 'slonik';
import { z } from 'zod';
import {
  givesCashRate,
  Income,
  incomeOf,
  withOtherIncome,
  type DayFigures,
  type IncomeQuery,
} from '../../core/ledger/income.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, column } from '../driver/columns.js';
import { readPresent } from '../parameters/rulebook.js';

type ProductRow = [product: string, balance: string, arrears: string, paid: string, earned: string];

const Row = z.object({
  day: column.day,
  netCash: column.bigint,
  cashRate: column.bigint,
  treasuryInterest: column.bigint,
  products: z.custom<ProductRow[]>().transform((rows) =>
    rows.map(([product, balance, arrears, paid, earned]) => {
      return {
        product,
        balance: BigInt(balance),
        arrears: BigInt(arrears),
        paid: BigInt(paid),
        earned: BigInt(earned),
      };
    }),
  ),
});

const Posted = z.object({ day: column.day, ledgerAccount: z.string(), amount: column.bigint });

export async function readIncome(bank: Bank, query: IncomeQuery = {}): Promise<Income> {
  const { rulebook } = await readPresent(bank.database.pool, bank);
  const reporting = { ...bank, hasCashRate: givesCashRate(rulebook) };
  const days = await readDayFigures(bank, query);
  const posted = await bank.database.pool.any(sql.type(Posted)`
    select date_trunc('month', day::timestamp)::date as day, ledger_account as "ledgerAccount", sum(amount) as amount from ${table(bank, 'close_ledger')}
    where day between ${asDate(days[0]?.day ?? null)} and ${asDate(days.at(-1)?.day ?? null)} group by 1, 2`);
  return withOtherIncome(incomeOf(reporting, days, query), rulebook, posted, query);
}

export function readDayFigures(bank: Bank, query: IncomeQuery = {}): Promise<readonly DayFigures[]> {
  const { from = bank.start, to = null } = query;
  return bank.database.pool.any(sql.type(Row)`
    select day, net_cash as "netCash", cash_rate as "cashRate", treasury_interest as "treasuryInterest", (
      select coalesce(json_agg(array[product, balance::text, arrears::text, interest_paid::text, interest_earned::text]), '[]')
      from ${table(bank, 'close_products')} where day = c.day) as products
    from ${table(bank, 'closes')} c
    where day between ${asDate(Math.max(from, bank.start))} and coalesce(${asDate(to)}, 'infinity') order by day`);
}
