/** One finished day, from its close. */

import { sql } from 'slonik';
import { z } from 'zod';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { formatAmount } from '../../values/money/amount.js';
import { max } from '../../values/money/decimal.js';
import { shownInterest } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, column } from '../driver/columns.js';

type Figures<Name extends string> = { readonly product: string } & Readonly<Record<Name, string>>;

export interface CloseView {
  readonly day: string;
  readonly reconciled: boolean;
  readonly accounts: number;
  /** The sums of the products whose balance is the customers' money, and of those that they owe. */
  readonly deposits: string;
  readonly lending: string;
  readonly products: readonly (Figures<'balance' | 'interest_paid' | 'interest_earned'> & {
    accounts: number;
  })[];
}

export type Booked = Figures<'ledger_account' | 'amount'> & { readonly postings: number };

const Product = z.object({
  product: z.string(),
  accounts: z.number(),
  balance: column.bigint,
  interest_paid: column.bigint,
  interest_earned: column.bigint,
  reconciled: z.boolean(),
});

export async function readClose(bank: Bank, day: Day): Promise<CloseView | undefined> {
  const rows = await bank.database.pool.any(sql.type(Product)`
    select product, accounts, balance, interest_paid, interest_earned, reconciled
    from ${table(bank, 'closes')} join ${table(bank, 'close_products')} using (day)
    where day = ${asDate(day)} order by product`);
  if (!rows[0]) return undefined;
  const { currency } = bank;
  const side = (sign: bigint): string =>
    formatAmount(
      rows.reduce((sum, { balance }) => sum + max(balance * sign, 0n), 0n),
      currency,
    );
  return {
    day: formatDay(day),
    reconciled: rows[0].reconciled,
    accounts: rows.reduce((sum, { accounts }) => sum + accounts, 0),
    deposits: side(1n),
    lending: side(-1n),
    products: rows.map(({ product, accounts, balance, interest_paid, interest_earned }) => ({
      product,
      accounts,
      balance: formatAmount(balance, currency),
      interest_paid: shownInterest(interest_paid, currency),
      interest_earned: shownInterest(interest_earned, currency),
    })),
  };
}

/** All the day's postings, whatever caused them. Nothing until it has closed. */
export function readBooked(bank: Bank, day: Day): Promise<readonly Booked[]> {
  const amount = column.bigint.transform((sum) => formatAmount(sum, bank.currency));
  const Row = z.object({ product: z.string(), ledger_account: z.string(), postings: z.number(), amount });
  return bank.database.pool.any(sql.type(Row)`
    select product, ledger_account, postings, amount from ${table(bank, 'close_ledger')}
    where day = ${asDate(day)} order by ledger_account, product`);
}
