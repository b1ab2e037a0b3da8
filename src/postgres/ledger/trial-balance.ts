/** The ledger at the close of a day, with interest as accrued. It reads the closes alone. */

import { sql } from 'slonik';
import { z } from 'zod';
import { LEDGER } from '../../core/runner/effects.js';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { roundAccrual, type Accrual } from '../../values/money/accrual.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { max } from '../../values/money/decimal.js';
import { shown } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, column } from '../driver/columns.js';

const Sides = z.object({ debit: shown.amount, credit: shown.amount });

export const TrialBalance = Sides.extend({
  bank: z.string(),
  currency: z.string(),
  day: shown.day,
  lines: z.array(Sides.extend({ ledger_account: z.string(), product: z.string().nullable() })),
  balanced: z.boolean(),
}).meta({ id: 'TrialBalance' });

export type TrialBalance = z.infer<typeof TrialBalance>;

/** A credit is a negative debit. */
type Line = readonly [ledgerAccount: string, product: string | null, debit: Amount];

const sums = { paid: column.bigint, earned: column.bigint };
const Product = z.object({ product: z.string(), balance: column.bigint, accrued: column.bigint, ...sums });
const Posted = z.object({ ledger_account: z.string(), amount: column.bigint, from_accruals: column.bigint });
const Closes = z.object({ day: column.day.nullable(), treasury: column.bigint, accrued_in: column.bigint });

/** `asked` defaults to the last day closed. */
export async function readTrialBalance(bank: Bank, asked?: Day): Promise<TrialBalance> {
  const { pool } = bank.database;
  const { day, treasury, accrued_in } = await pool.one(sql.type(Closes)`
    select max(day) as day, coalesce(sum(treasury_interest), 0) as treasury, coalesce(sum(accrued_in), 0) as accrued_in
    from ${table(bank, 'closes')} where day <= coalesce(${asDate(asked ?? null)}, 'infinity')`);
  if (day === null || day !== (asked ?? day)) throw notClosed(bank, asked, day);
  const products = await pool.any(sql.type(Product)`
    select product, sum(balance) filter (where day = ${asDate(day)}) as balance,
      sum(accrued) filter (where day = ${asDate(day)}) as accrued, sum(interest_paid) as paid, sum(interest_earned) as earned
    from ${table(bank, 'close_products')} where day <= ${asDate(day)} group by 1 order by 1`);
  const posted = await pool.any(sql.type(Posted)`
    select ledger_account, sum(amount) as amount, sum(from_accruals) as from_accruals
    from ${table(bank, 'close_ledger')} where day <= ${asDate(day)} group by 1 order by 1`);
  const accruals: Line[] = [
    ...products.map(({ product, accrued }): Line => ['accrued_interest', product, -rounded(accrued)]),
    ...products.map(({ product, earned }): Line => [LEDGER.interestIncome, product, -rounded(earned)]),
    ...products.map(({ product, paid }): Line => [LEDGER.interestExpense, product, rounded(paid)]),
    ['accruals_brought_in', null, rounded(accrued_in)],
  ];
  // What accrued, and is neither posted nor still held, is the fractions that rules dropped.
  const dropped =
    total(posted.map((each) => each.from_accruals)) - total(accruals.map(([, , debit]) => debit));
  return sheetOf(bank, day, [
    ...posted.map(({ ledger_account, amount, from_accruals }): Line => [
      ledger_account,
      null,
      amount - from_accruals,
    ]),
    ...products.map(({ product, balance }): Line => ['customer_balances', product, -balance]),
    ...accruals,
    ['interest_rounding', null, dropped],
    ['treasury_accrued', null, rounded(treasury)],
    ['treasury_income', null, -rounded(treasury)],
  ]);
}

function sheetOf({ name, currency }: Bank, day: Day, all: readonly Line[]): TrialBalance {
  const sidesOf = (lines: readonly Line[]): z.infer<typeof Sides> => ({
    debit: formatAmount(total(lines.map(([, , debit]) => max(debit, 0n))), currency),
    credit: formatAmount(total(lines.map(([, , debit]) => max(-debit, 0n))), currency),
  });
  const lines = all
    .filter(([, , debit]) => debit !== 0n)
    .map((line) => ({ ledger_account: line[0], product: line[1], ...sidesOf([line]) }));
  const sides = sidesOf(all);
  return {
    bank: name,
    currency: currency.code,
    day: formatDay(day),
    lines,
    ...sides,
    balanced: sides.debit === sides.credit,
  };
}

function notClosed(bank: Bank, asked: Day | undefined, last: Day | null): InvalidInput {
  if (asked !== undefined && asked < bank.start)
    return new InvalidInput(`The bank starts on ${formatDay(bank.start)}`);
  return new InvalidInput(
    last === null ? 'No day has closed yet' : `The last day closed is ${formatDay(last)}`,
  );
}

function rounded(accrual: Accrual): Amount {
  return roundAccrual(accrual, 'half_even');
}

function total(amounts: readonly Amount[]): Amount {
  return amounts.reduce((sum, amount) => sum + amount, 0n);
}
