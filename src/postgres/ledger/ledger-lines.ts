/** The ledger's balances at each close, with interest as accrued. The trial balance and the journal are both made of these. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { LEDGER } from '../../core/runner/effects.js';
import type { Day } from '../../values/calendar/day.js';
import { roundAccrual, type Accrual } from '../../values/money/accrual.js';
import { total, type Amount } from '../../values/money/amount.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, column } from '../driver/columns.js';

/** A credit is a negative debit. */
export type Line = readonly [ledgerAccount: string, product: string | null, debit: Amount];

export interface DayLines {
  readonly day: Day;
  readonly lines: readonly Line[];
}

/** The ledger accounts that are worked out at each close, in whole or in part, and so are no sum of postings. */
export const WORKED_OUT_AT_CLOSE: readonly string[] = [
  'customer_balances',
  'accrued_interest',
  LEDGER.interestIncome,
  LEDGER.interestExpense,
  'accruals_brought_in',
  'interest_rounding',
  'treasury_accrued',
  'treasury_income',
];

const Close = z.object({ day: column.day, treasury: column.bigint, accrued_in: column.bigint });

const Product = z.object({
  day: column.day,
  product: z.string(),
  balance: column.bigint,
  accrued: column.bigint,
  paid: column.bigint,
  earned: column.bigint,
});

const Posted = z.object({
  day: column.day,
  ledger_account: z.string(),
  amount: column.bigint,
  from_accruals: column.bigint,
});

/** The balances at each close from one day to another. `to` must have closed, so that its rows can no longer change. */
export async function readLedgerAtCloses(bank: Bank, from: Day, to: Day): Promise<DayLines[]> {
  const { pool } = bank.database;
  // All earlier days are summed into the first.
  const day = sql.fragment`greatest(day, ${asDate(from)})`;
  const rowsOf = (name: string): FragmentSqlToken =>
    sql.fragment`${table(bank, name)} where day <= ${asDate(to)}`;
  const closes = await pool.any(sql.type(Close)`
    select ${day} as day, sum(treasury_interest) as treasury, sum(accrued_in) as accrued_in
    from ${rowsOf('closes')} group by 1 order by 1`);
  const products = await pool.any(sql.type(Product)`
    select ${day} as day, product, coalesce(sum(balance) filter (where day >= ${asDate(from)}), 0) as balance,
      coalesce(sum(accrued) filter (where day >= ${asDate(from)}), 0) as accrued,
      sum(interest_paid) as paid, sum(interest_earned) as earned
    from ${rowsOf('close_products')} group by 1, 2 order by 1, 2`);
  const posted = await pool.any(sql.type(Posted)`
    select ${day} as day, ledger_account, sum(amount) as amount, sum(from_accruals) as from_accruals
    from ${rowsOf('close_ledger')} group by 1, 2 order by 1, 2`);
  const [productsOn, postedOn] = [byDay(products), byDay(posted)];
  const totals = new Totals();
  return closes.map((close) => {
    totals.add(close, productsOn.get(close.day) ?? [], postedOn.get(close.day) ?? []);
    return { day: close.day, lines: totals.lines() };
  });
}

function byDay<Row extends { day: Day }>(rows: readonly Row[]): Map<Day, Row[]> {
  const days = new Map<Day, Row[]>(rows.map(({ day }) => [day, []]));
  for (const row of rows) days.get(row.day)?.push(row);
  return days;
}

/** Exact sums of the closes so far. Only the lines are rounded, so rounding never builds up. */
class Totals {
  #treasury: Accrual = 0n;
  #accruedIn: Accrual = 0n;
  #postedInterest: Amount = 0n;
  readonly #products = new Map<string, z.infer<typeof Product>>();
  readonly #posted = new Map<string, Amount>();

  add(
    close: z.infer<typeof Close>,
    products: readonly z.infer<typeof Product>[],
    posted: readonly z.infer<typeof Posted>[],
  ): void {
    this.#treasury += close.treasury;
    this.#accruedIn += close.accrued_in;
    for (const row of products) {
      const { paid = 0n, earned = 0n } = this.#products.get(row.product) ?? {};
      this.#products.set(row.product, { ...row, paid: paid + row.paid, earned: earned + row.earned });
    }
    for (const { ledger_account, amount, from_accruals } of posted) {
      this.#posted.set(ledger_account, (this.#posted.get(ledger_account) ?? 0n) + amount - from_accruals);
      this.#postedInterest += from_accruals;
    }
  }

  lines(): Line[] {
    const products = [...this.#products.values()];
    const accruals: Line[] = [
      ...products.map(({ product, accrued }): Line => ['accrued_interest', product, -rounded(accrued)]),
      ...products.map(({ product, earned }): Line => [LEDGER.interestIncome, product, -rounded(earned)]),
      ...products.map(({ product, paid }): Line => [LEDGER.interestExpense, product, rounded(paid)]),
      ['accruals_brought_in', null, rounded(this.#accruedIn)],
    ];
    // What accrued, and is neither posted nor still owed, is the fractions that rules dropped.
    const dropped = this.#postedInterest - total(accruals.map(([, , debit]) => debit));
    return [
      ...[...this.#posted].map(([name, amount]): Line => [name, null, amount]),
      ...products.map(({ product, balance }): Line => ['customer_balances', product, -balance]),
      ...accruals,
      ['interest_rounding', null, dropped],
      ['treasury_accrued', null, rounded(this.#treasury)],
      ['treasury_income', null, -rounded(this.#treasury)],
    ];
  }
}

function rounded(accrual: Accrual): Amount {
  return roundAccrual(accrual, 'half_even');
}
