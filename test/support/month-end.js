/** Six days of a small book, with a month's end, a change of rate and payments, for tests that interrupt the fleet. */
export const MONTH_END = {
  start: '2026-01-29',
  end: '2026-02-04',
  market: { base: { '2026-01-01': '4', '2026-02-02': '5' } },
  products: {
    saver: { rules: 'savings', rate: { tracks: 'base' } },
    mortgage: { rules: 'loan', rate: { tracks: 'base', spread: '1' }, term_months: 300 },
  },
  generate: { accounts: { saver: 40, mortgage: 20 }, payments_per_day: 10 },
};
