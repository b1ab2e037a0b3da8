/** Net interest income, as accrued. It reads the closes alone, so its cost does not follow the book's size. */

import { z } from 'zod';
import { cycleStart } from '../../values/calendar/cycle.js';
import { dayShare } from '../../values/calendar/day-count.js';
import { civil, formatDay, type Day } from '../../values/calendar/day.js';
import { entryOf, listOf } from '../../values/collections.js';
import { InvalidInput } from '../../values/errors.js';
import { formatAmount, type Currency } from '../../values/money/amount.js';
import { abs, divideHalfEven, formatDecimal, max } from '../../values/money/decimal.js';
import { shown, shownDay, shownInterest } from '../../values/shown.js';
import type { RecordedRulebook } from '../bank.js';
import type { DayClose, ProductClose } from './close.js';
import type { Rulebook } from '../runner/facts.js';
import { OtherIncome, otherIncomeOf, type Posted } from './other-income.js';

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
  periods: z.array(
    IncomeSpan.extend({
      period: z.string().describe('2026-01, 2026-Q1 or 2026'),
      other_income: OtherIncome.optional(),
    }),
  ),
  other_income: OtherIncome.optional().describe(
    'Fees, waivers and the like over the whole span, if there are any',
  ),
  notes: z.array(z.string()),
}).meta({ id: 'Income' });

export type Income = z.infer<typeof Income>;

export interface IncomeQuery {
  /** Both days are included. */
  readonly from?: Day | undefined;
  readonly to?: Day | undefined;
  readonly period?: keyof typeof PERIODS | undefined;
}

interface Reporting {
  readonly name: string;
  readonly currency: Currency;
  readonly hasCashRate: boolean;
}

const PERIODS = {
  month: (day: Day) => formatDay(day).slice(0, 7),
  quarter: (day: Day) => `${civil(day).year}-Q${Math.ceil(civil(day).month / 3)}`,
  year: (day: Day) => `${civil(day).year}`,
};

/** What the report needs of a day's close. */
export interface DayFigures extends Pick<DayClose, 'day' | 'netCash' | 'cashRate' | 'treasuryInterest'> {
  readonly products: readonly Pick<ProductClose, 'product' | 'balance' | 'arrears' | 'paid' | 'earned'>[];
}

/** A product's sums over the days of one month; or with no product, the treasury's. */
interface Month extends Record<(typeof SUMS)[number], bigint> {
  readonly product: string | null;
  readonly first: Day;
  readonly last: Day;
}

/** `at_cash_rate` is what the balance would have earned at the cash rate, short of the day's share. */
const SUMS = [
  'balance_days',
  'asset_days',
  'closing',
  'arrears',
  'earned',
  'paid',
  'at_cash_rate',
  'treasury',
] as const;

export const NO_CASH_RATE = 'No cash_rate is given, so net cash earns and costs nothing';

/** Whether anyone has said what net cash earns, even if that is nothing. */
export function givesCashRate({ settings }: Pick<RecordedRulebook, 'settings'>): boolean {
  return settings.some(({ scope, value }) => scope === 'treasury' && value !== null);
}

const DAY_SHARE = dayShare('act/365', 0, 0);

/** `closes` are in order. */
export function incomeOf(bank: Reporting, closes: readonly DayFigures[], query: IncomeQuery = {}): Income {
  const { from = -Infinity, to = Infinity, period = 'month' } = query;
  if (to < from) throw new InvalidInput('to: is before from');
  if (!Object.hasOwn(PERIODS, period)) throw new InvalidInput('period: must be month, quarter or year');
  const months = monthsOf(closes.filter(({ day }) => day >= from && day <= to));
  const periods = new Map<string, Month[]>();
  for (const month of months) listOf(periods, PERIODS[period](month.first)).push(month);
  return {
    bank: bank.name,
    currency: bank.currency.code,
    from: shownDay(months[0]?.first ?? null),
    to: shownDay(months.at(-1)?.last ?? null),
    periods: [...periods].map(([name, within]) => ({ period: name, ...spanOf(bank, within) })),
    ...spanOf(bank, months),
    notes: bank.hasCashRate ? [] : [`${NO_CASH_RATE}.`],
  };
}

/** The report with what else was posted, in each of its periods and in all. Each sum is of days in one month. */
export function withOtherIncome(
  report: Income,
  rulebook: Rulebook,
  posted: readonly (Posted & { readonly day: Day })[],
  { period = 'month' }: IncomeQuery = {},
): Income {
  const byPeriod = new Map<string, Posted[]>();
  for (const each of posted) listOf(byPeriod, PERIODS[period](each.day)).push(each);
  const periods = report.periods.map((each) => ({
    ...each,
    ...otherIncomeOf(rulebook, byPeriod.get(each.period) ?? []),
  }));
  return { ...report, periods, ...otherIncomeOf(rulebook, posted) };
}

/** In order, each month's treasury first. A product is in every close after its first. */
function monthsOf(closes: readonly DayFigures[]): Month[] {
  const byMonth = new Map<Day, DayFigures[]>();
  for (const close of closes) listOf(byMonth, cycleStart('monthly', close.day)).push(close);
  return [...byMonth.values()].flatMap((days) => {
    const [last, months] = [days.at(-1)?.day ?? 0, new Map<string | null, Month>()];
    const monthOf = (product: string | null, first: Day): Month =>
      entryOf(
        months,
        product,
        () => ({ product, first, last, ...Object.fromEntries(SUMS.map((key) => [key, 0n])) }) as Month,
      );
    for (const { day, netCash, cashRate, treasuryInterest, products } of days) {
      const treasury = monthOf(null, day);
      treasury.asset_days += max(netCash, 0n);
      treasury.treasury += treasuryInterest;
      for (const { product, balance, arrears, earned, paid } of products) {
        const month = Object.assign(monthOf(product, day), { closing: balance, arrears });
        month.balance_days += balance;
        month.asset_days += max(-balance, 0n);
        month.earned += earned;
        month.paid += paid;
        month.at_cash_rate += balance * cashRate;
      }
    }
    return [...months.values()];
  });
}

function spanOf(bank: Reporting, months: readonly Month[]): IncomeSpan {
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
  { currency }: Reporting,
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
