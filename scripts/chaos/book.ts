/** A seed's scenario: a small book in which a month ends, loans fall due and deposits mature within days. */

import { Draw } from './draw.js';
import { dateOf, DAY_MS, monthsAfter, type Book, type Opening } from './model/terms.js';

export const HELD_OVER = 900;

const EACH_PRODUCT = 4;

const PRODUCTS: Book['products'] = {
  saver: { rules: 'savings', rate: '3.65' },
  tracker: {
    rules: 'savings',
    rate: { tracks: 'savings', spread: '0.1' },
    apply: 'daily',
    day_count: 'act/360',
  },
  current: { rules: 'current', rate: '0.5', overdraft_limit: '400', overdraft_rate: '19.9' },
  notice: { rules: 'notice', rate: '4.1', notice_days: 2 },
  bond: { rules: 'term_deposit', rate: '4.5', term_months: 1, at_maturity: 'roll_over' },
  fixed: { rules: 'term_deposit', rate: '5', term_months: 3, apply: 'maturity' },
  loan: { rules: 'loan', rate: { tracks: 'base', spread: '2' }, term_months: 300 },
};

export function accountsOf(...products: string[]): string[] {
  return products.flatMap((product) => Array.from({ length: EACH_PRODUCT }, (_, n) => `${product}-${n}`));
}

/** Those that money can enter and leave at will. */
export const LIQUID = accountsOf('saver', 'tracker', 'current');

/** An hour of a day, at a minute that keeps it apart from other kinds of dated thing. */
export function instantIn(draw: Draw, day: number, minute: number): string {
  return new Date(day + (draw.between(0, 19) * 60 + minute) * 60_000).toISOString();
}

export function drawBook(seed: number): Book {
  const draw = new Draw(seed, 'book');
  const start = Date.UTC(2027, draw.between(1, 24), 1) - draw.between(1, 3) * DAY_MS;
  const day = (after: number): number => start + after * DAY_MS;
  return {
    start: dateOf(start),
    market: {
      base: Object.fromEntries(
        [-30, 1, 3, 6, 10].map((after, n) => [
          dateOf(day(after)),
          draw.decimal(1 + (n % 2) * 3, 4 + (n % 2) * 3),
        ]),
      ),
    },
    policy: { savings: { tracks: 'base', share: '80', rises_after_days: 2 } },
    products: PRODUCTS,
    accounts: Object.keys(PRODUCTS).flatMap((product) =>
      accountsOf(product).map((account, n) => drawOpening(draw, { account, product }, n, start)),
    ),
    payments: Array.from({ length: 80 }, (_, n) => ({
      at: instantIn(draw, day(n >> 2), 40 + (n % 4)),
      from: draw.oneOf([...LIQUID, ...accountsOf('notice')]),
      to: draw.oneOf(LIQUID),
      amount: draw.decimal(1, 600),
    })),
  };
}

function drawOpening(draw: Draw, opening: Opening, n: number, start: number): Opening {
  const { rules, term_months = 0 } = PRODUCTS[opening.product] ?? {};
  if (rules === 'current') return { ...opening, balance: draw.decimal(0, 500) };
  if (rules !== 'loan' && rules !== 'term_deposit') return { ...opening, balance: draw.decimal(500, 9000) };
  const months = rules === 'loan' ? draw.between(1, 40) : term_months;
  // Counting back can clamp the day, which must still fall due after the start.
  let opened = monthsAfter(start + draw.between(1, 7) * DAY_MS, -months);
  while (monthsAfter(opened, months) <= start) opened += DAY_MS;
  const balance = rules === 'loan' ? draw.decimal(40_000, 140_000) : draw.decimal(1000, 20_000);
  const linked = n > 0 && { linked_account: `${rules === 'loan' ? 'current' : 'saver'}-${n}` };
  return { ...opening, opened: dateOf(opened), balance, ...linked };
}
