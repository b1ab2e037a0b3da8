/** Net interest income, as accrued. It reads the closes alone, so its cost does not follow the book's size. */

import { sql } from 'slonik';
import { z } from 'zod';
import { dayShare } from '../../values/calendar/day-count.js';
import { civil, formatDay, type Day } from '../../values/calendar/day.js';
import { asDate, column } from '../driver/columns.js';
import { formatAmount } from '../../values/money/amount.js';
import { abs, divideHalfEven, formatDecimal } from '../../values/money/decimal.js';
import { InvalidInput } from '../../values/errors.js';
import { table, type Bank } from '../bank.js';
import { shown, shownDay, shownInterest } from './shown.js';

export const IncomeFigures = z.object({
  average_balance: shown.amount,
  closing_balance: shown.amount,
  arrears: shown.amount.describe('At the close'),
  interest_earned: shown.amount,
  interest_paid: shown.amount,
  treasury: shown.amount.describe("What the bank's own net cash earned, or cost"),
  net_interest_income: shown.amount,
  margin: shown.rate
    .nullable()
    .describe("A product's is over the cash rate, on its balance; the bank's is on its earning assets"),
});

export type IncomeFigures = z.infer<typeof IncomeFigures>;

const IncomeSpan = z.object({
  days: z.int(),
  products: z.array(IncomeFigures.extend({ product: z.string() })),
  total: IncomeFigures,
});

export type IncomeSpan = z.infer<typeof IncomeSpan>;

export const Income = IncomeSpan.extend({
  bank: z.string(),
  currency: z.string(),
  from: shown.day.nullable().describe('The first closed day that is counted'),
  to: shown.day.nullable(),
  periods: z.array(IncomeSpan.extend({ period: z.string().describe('2026-01, 2026-Q1 or 2026') })),
}).meta({ id: 'Income' });

export type Income = z.infer<typeof Income>;

export interface IncomeQuestion {
  /** Both days are included. */
  readonly from?: Day | undefined;
  readonly to?: Day | undefined;
  readonly period?: keyof typeof PERIODS | undefined;
}

const PERIODS = {
  month: (day: Day) => formatDay(day).slice(0, 7),
  quarter: (day: Day) => `${civil(day).year}-Q${Math.ceil(civil(day).month / 3)}`,
  year: (day: Day) => `${civil(day).year}`,
};

/** A product's sums over the days of one month; or with no product, the treasury's. */
const Month = z.object({
  product: z.string().nullable(),
  first: column.day,
  last: column.day,
  balance_days: column.bigint,
  asset_days: column.bigint,
  closing: column.bigint,
  arrears: column.bigint,
  earned: column.bigint,
  paid: column.bigint,
  /** What the balance would have earned at the cash rate, short of the day's share. */
  at_cash_rate: column.bigint,
  treasury: column.bigint,
});

type Month = z.infer<typeof Month>;

const DAY_SHARE = dayShare('act/365', 0, 0);

export async function readIncome(bank: Bank, question: IncomeQuestion = {}): Promise<Income> {
  const { from = -Infinity, to = Infinity, period = 'month' } = question;
  if (to < from) throw new InvalidInput('to: is before from');
  const months = await readMonths(bank, question);
  const periods = new Map<string, Month[]>();
  for (const month of months) {
    const name = PERIODS[period](month.first);
    periods.set(name, [...(periods.get(name) ?? []), month]);
  }
  return {
    bank: bank.name,
    currency: bank.currency.code,
    from: shownDay(months[0]?.first ?? null),
    to: shownDay(months.at(-1)?.last ?? null),
    periods: [...periods].map(([name, within]) => ({ period: name, ...spanOf(bank, within) })),
    ...spanOf(bank, months),
  };
}

/** In order, each month's treasury first. A product is in every close after its first. */
function readMonths(bank: Bank, { from, to }: IncomeQuestion): Promise<readonly Month[]> {
  return bank.database.pool.any(sql.type(Month)`
    with days as (
      select *, max(day) over (partition by date_trunc('month', day)) as last from ${table(bank, 'closes')}
      where day between ${asDate(Math.max(from ?? bank.start, bank.start))} and coalesce(${asDate(to ?? null)}, 'infinity')
    )
    select null as product, min(day) as first, last, 0 as balance_days, sum(greatest(net_cash, 0)) as asset_days,
      0 as closing, 0 as arrears, 0 as earned, 0 as paid, 0 as at_cash_rate, sum(treasury_interest) as treasury
    from days group by last
    union all
    select product, min(day), last, sum(balance), sum(greatest(-balance, 0)), sum(balance) filter (where day = last),
      sum(arrears) filter (where day = last), sum(interest_earned), sum(interest_paid), sum(balance * cash_rate), 0
    from days join ${table(bank, 'close_products')} using (day) group by last, product
    order by last, product nulls first`);
}

function spanOf(bank: Bank, months: readonly Month[]): IncomeSpan {
  const last = months.at(-1)?.last ?? 0;
  const days = last - (months[0]?.first ?? 1) + 1;
  const names = [...new Set(months.flatMap(({ product }) => product ?? []))].sort((a, b) => (a < b ? -1 : 1));
  const products = names.map((product) => {
    const own = months.filter((month) => month.product === product);
    const overCash = net(own) + sum(own, 'at_cash_rate') * DAY_SHARE;
    return {
      product,
      ...figuresOf(bank, own, days, last),
      margin: yearly(overCash, abs(sum(own, 'balance_days'))),
    };
  });
  const total = {
    ...figuresOf(bank, months, days, last),
    margin: yearly(net(months), sum(months, 'asset_days')),
  };
  return { days, products, total };
}

function figuresOf(
  { currency }: Bank,
  months: readonly Month[],
  days: number,
  last: Day,
): Omit<IncomeFigures, 'margin'> {
  const atClose = months.filter((month) => month.last === last);
  return {
    average_balance: formatAmount(divideHalfEven(sum(months, 'balance_days'), BigInt(days || 1)), currency),
    closing_balance: formatAmount(sum(atClose, 'closing'), currency),
    arrears: formatAmount(sum(atClose, 'arrears'), currency),
    interest_earned: shownInterest(sum(months, 'earned'), currency),
    interest_paid: shownInterest(sum(months, 'paid'), currency),
    treasury: shownInterest(sum(months, 'treasury'), currency),
    net_interest_income: shownInterest(net(months), currency),
  };
}

function sum(months: readonly Month[], key: Exclude<keyof Month, 'product' | 'first' | 'last'>): bigint {
  return months.reduce((total, month) => total + month[key], 0n);
}

function net(months: readonly Month[]): bigint {
  return sum(months, 'earned') - sum(months, 'paid') + sum(months, 'treasury');
}

/** The rate, in percent to two decimals, at which those daily balances would accrue that much. */
function yearly(accrual: bigint, balanceDays: bigint): string | null {
  return balanceDays === 0n
    ? null
    : formatDecimal(divideHalfEven(accrual, balanceDays * DAY_SHARE * 10_000n), 2);
}
