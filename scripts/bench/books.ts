/** The scenarios that the benchmarks run. Every account and payment is generated from the seed. */

const PRODUCTS = {
  saver: { rules: 'savings', rate: '1.5' },
  tracker: { rules: 'savings', rate: { tracks: 'base', spread: '1' } },
  current: { rules: 'current', rate: '0.1', overdraft_limit: '500', overdraft_rate: '19.9' },
  notice: { rules: 'notice', rate: '2', notice_days: 35 },
  bond: { rules: 'term_deposit', rate: '3', term_months: 12, at_maturity: 'roll_over' },
  mortgage: { rules: 'loan', rate: { tracks: 'base', spread: '2' }, term_months: 300 },
};

/** Bank Rate moves once, at noon on this day. */
export const RATE_RISE = '2022-02-03';

export function book(
  accounts: Partial<Record<keyof typeof PRODUCTS, number>>,
  more: object = {},
  paymentsPerDay = 0,
): object {
  return {
    start: '2022-01-01',
    end: '2024-01-01',
    market: { base: { '2021-12-16': '0.25', [RATE_RISE]: '0.5' } },
    products: PRODUCTS,
    generate: { accounts, payments_per_day: paymentsPerDay },
    ...more,
  };
}

export function savingsBook(accounts: number, more: object = {}, paymentsPerDay = 0): object {
  return book({ saver: accounts / 2, tracker: accounts / 2 }, more, paymentsPerDay);
}

export function mixedBook(accounts: number, more: object = {}, paymentsPerDay = 0): object {
  const share = (percent: number): number => (accounts * percent) / 100;
  const mix = {
    saver: share(25),
    tracker: share(20),
    current: share(25),
    notice: share(5),
    bond: share(15),
    mortgage: share(10),
  };
  return book(mix, more, paymentsPerDay);
}

/** A mixed book that opens on a month's last day, with a payment for every ten accounts, and ends at that midnight. */
export function monthEndBook(accounts: number, name: string): object {
  return mixedBook(accounts, { name, start: '2022-01-31', end: '2022-02-01' }, accounts / 10);
}

/** The size of book that `BENCH_ACCOUNTS` asks for, or the usual one. */
export function sizeOr(usual: number): number {
  const accounts = Number(process.env.BENCH_ACCOUNTS || usual);
  if (accounts > 0 && accounts % 100 === 0) return accounts;
  throw new Error('BENCH_ACCOUNTS must be a whole number of hundreds, such as 50000');
}

/** Every account posts its interest every day. */
export function postingBook(accounts: number): object {
  const daily = {
    saver: { ...PRODUCTS.saver, apply: 'daily' },
    tracker: { ...PRODUCTS.tracker, apply: 'daily' },
  };
  return savingsBook(accounts, { products: daily });
}
