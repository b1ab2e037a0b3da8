/** Rates, balances and income through time, on so many evenly spaced days however long the bank has run. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Day } from '../../values/calendar/day.js';
import { asDate, column } from '../driver/columns.js';
import { roundAccrual } from '../../values/money/accrual.js';
import { formatAmount } from '../../values/money/amount.js';
import { formatRate, type Rate } from '../../values/money/rate.js';
import { endOf, type Point } from '../../rules/parameters/history.js';
import { table, type Bank } from '../bank/bank.js';
import { readPresent } from '../parameters/rulebook.js';

const DAYS_SHOWN = 180;

export interface Trend {
  readonly days: readonly Day[];
  /** A value for each day, as a decimal string; null where there was none. */
  readonly lines: readonly { readonly name: string; readonly values: readonly (string | null)[] }[];
}

/** Both ends are among them. */
function spaced(first: Day, last: Day): Day[] {
  const length = Math.max(0, Math.min(last - first + 1, DAYS_SHOWN));
  return Array.from(
    { length },
    (_, index) => first + Math.round((index * (last - first)) / (length - 1 || 1)),
  );
}

/** At the end of each day, and today as they stand. */
export async function readRateTrends(bank: Bank): Promise<Record<'market' | 'policy' | 'product', Trend>> {
  const { now, today, rulebook } = await readPresent(bank.database.pool, bank);
  const { parameters, publications, settings } = rulebook;
  const days = spaced(bank.start, today);
  const points = days.map((day) => endOf(Math.min(now, bank.calendar.startOf(day + 1) - 1)));
  const trendOf = (names: readonly string[], rateAt: (name: string, point: Point) => unknown): Trend => ({
    days,
    lines: [...new Set(names)].map((name) => ({
      name,
      values: points.map((point) => ifKnown(() => rateAt(name, point))),
    })),
  });
  const policies = settings.filter(({ scope, at }) => scope === 'policy' && at <= now);
  const rateOf = parameters.rateOf.bind(parameters);
  return {
    market: trendOf(
      publications.map(({ series }) => series),
      rateOf,
    ),
    policy: trendOf(
      policies.map(({ subject }) => subject),
      rateOf,
    ),
    product: trendOf(
      parameters.products(endOf(now)),
      (name, point) => parameters.productTerms(name, point).rate,
    ),
  };
}

/** A product may not have been there yet, or this build may lack its rules. */
function ifKnown(rate: () => unknown): string | null {
  try {
    const found = rate();
    return typeof found === 'bigint' ? formatRate(found as Rate) : null;
  } catch {
    return null;
  }
}

const Closed = z.object({
  day: column.day,
  product: z.string(),
  balance: column.bigint,
  interest: column.bigint,
  treasury: column.bigint,
});

/** From the closes: each product's balance, and the day's net interest income. */
export async function readBookTrends(
  bank: Bank,
  through: Day,
): Promise<Record<'balances' | 'income', Trend>> {
  const days = spaced(bank.start, through);
  const rows = await bank.database.pool.any(sql.type(Closed)`
    select day, product, balance, interest_earned - interest_paid as interest, treasury_interest as treasury
    from ${table(bank, 'closes')} join ${table(bank, 'close_products')} using (day)
    where day = any (${datesOf(days)}) order by product`);
  const balances = new Map<string, Map<Day, bigint>>();
  const income = new Map<Day, bigint>();
  for (const { day, product, balance, interest, treasury } of rows) {
    balances.set(product, (balances.get(product) ?? new Map<Day, bigint>()).set(day, balance));
    income.set(day, (income.get(day) ?? treasury) + interest);
  }
  const rounded = new Map([...income].map(([day, accrual]) => [day, roundAccrual(accrual, 'half_even')]));
  return {
    balances: { days, lines: [...balances].map(([name, byDay]) => lineOf(bank, name, days, byDay)) },
    income: { days, lines: [lineOf(bank, 'net interest income', days, rounded)] },
  };
}

/** At the end of each day whose position is still kept. */
export async function readBalanceTrend(bank: Bank, account: string): Promise<Trend> {
  const { pool } = bank.database;
  const { id, first, last } = await pool.one(sql.type(
    z.object({ id: z.number(), first: column.day, last: column.day }),
  )`
    select id, first_day as first, least(last_day, today) as last
    from ${table(bank, 'accounts')}, ${table(bank, 'clock')} where name = ${account}`);
  const days = spaced(Math.max(first, bank.start), last);
  const kept = await pool.any(sql.type(z.object({ day: column.day, balance: z.bigint() }))`
    select wanted as day, balance from unnest(${datesOf(days)}) wanted, lateral (
      select balance from ${table(bank, 'positions')} where day = wanted and account_id = ${id} offset 0
    ) p order by day`);
  return {
    days,
    lines: [lineOf(bank, 'balance', days, new Map(kept.map(({ day, balance }) => [day, balance])))],
  };
}

function datesOf(days: readonly Day[]): FragmentSqlToken {
  return sql.fragment`array(select ${asDate(0)} + unnest(${sql.array(days, 'int4')}))`;
}

function lineOf(
  { currency }: Bank,
  name: string,
  days: readonly Day[],
  byDay: Map<Day, bigint>,
): Trend['lines'][number] {
  const values = days.map((day) => byDay.get(day));
  return {
    name,
    values: values.map((amount) => (amount === undefined ? null : formatAmount(amount, currency))),
  };
}
