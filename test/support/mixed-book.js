/** A week across a month's end, with every built-in product. 10,000.00 at 3.65% earns 1.00 a day. */
export const MIXED_BOOK = {
  start: '2026-01-28',
  end: '2026-02-04',
  market: { base: { '2025-01-01': '3.65', '2026-01-30': '7.3' } },
  policy: { lending: { tracks: 'base', share: '200' } },
  treasury: { cash_rate: '3.65' },
  products: {
    saver: { rules: 'savings', rate: '3.65' },
    current: { rules: 'current', rate: '3.65', overdraft_limit: '10000', overdraft_rate: '36.5' },
    notice: { rules: 'notice', rate: '0', notice_days: 30 },
    bond: { rules: 'term_deposit', rate: { tracks: 'base' }, term_months: 12 },
    loan: { rules: 'loan', rate: { tracks: 'lending' }, term_months: 12 },
  },
  accounts: [
    { account: 'saver', product: 'saver', balance: '10000', opened: '2025-06-01', accrued: '27.004' },
    { account: 'current', product: 'current', balance: '10000' },
    { account: 'notice', product: 'notice', balance: '500' },
    { account: 'bond', product: 'bond', balance: '10000' },
    { account: 'loan', product: 'loan', balance: '10000', opened: '2026-01-02' },
  ],
  payments: [
    { at: '2026-01-30T09:00:00Z', from: 'current', to: 'saver', amount: '10000', reference: '=SUM(A1:A9)' },
    { at: '2026-01-30T10:00:00Z', from: 'current', amount: '1000', reference: 'rent, "flat 2"' },
    { at: '2026-01-31T10:00:00Z', from: 'notice', amount: '100' },
    { at: '2026-01-31T11:00:00Z', from: '@nobody', to: 'saver', amount: '5' },
  ],
};
