/** A seed's scenario: a small book in which a month and a tax year end, loans fall due and deposits mature within days. */

import { Draw } from './draw.js';
import { Calendar, dateOf, DAY_MS, monthsAfter } from './model/calendar.js';
import type { Book, Opening } from './model/terms.js';

export const HELD_OVER = 900;

const EACH_PRODUCT = 4;

/** Each with the months that start within a week of a change of its clocks. Santiago's change at midnight. */
const ZONES: Record<string, readonly number[]> = {
  UTC: [],
  'Asia/Kathmandu': [],
  'Europe/London': [4, 11],
  'America/New_York': [11],
  'America/Santiago': [4, 9],
  'Australia/Lord_Howe': [4, 10],
};

const TIERS = [
  { from: '2000', rate: '2.75' },
  { from: '5000', rate: '4.2' },
];

const ISA = { rules: 'savings', rate: '2.1', tiers: TIERS, tiering: 'banded', allowance: '2000' } as const;

const PRODUCTS: Book['products'] = {
  saver: { rules: 'savings', rate: '3.65' },
  tracker: {
    rules: 'savings',
    rate: { tracks: 'savings', spread: '0.1' },
    apply: 'daily',
    day_count: 'act/360',
  },
  tiered: { rules: 'savings', rate: '1.5', tiers: TIERS, tiering: 'whole' },
  isa: ISA,
  current: {
    rules: 'current',
    rate: '0.5',
    overdraft_limit: '400',
    overdraft_rate: '19.9',
    unpaid_fee: '15',
  },
  notice: { rules: 'notice', rate: '4.1', notice_days: 2 },
  bond: { rules: 'term_deposit', rate: '4.5', term_months: 1, at_maturity: 'roll_over' },
  fixed: { rules: 'term_deposit', rate: '5', term_months: 3, apply: 'maturity', break_penalty_days: 30 },
  loan: { rules: 'loan', rate: { tracks: 'base', spread: '2' }, term_months: 300 },
};

export function accountsOf(...products: string[]): string[] {
  return products.flatMap((product) => Array.from({ length: EACH_PRODUCT }, (_, n) => `${product}-${n}`));
}

/** Those that money can enter and leave at will. */
export const LIQUID = accountsOf('saver', 'tracker', 'tiered', 'current');

/** An hour of a day, at a minute that keeps it apart from other kinds of dated thing. */
export function instantIn(draw: Draw, calendar: Calendar, day: number, minute: number): string {
  return new Date(calendar.instantOf(day + (draw.between(0, 19) * 60 + minute) * 60_000)).toISOString();
}

export function drawBook(seed: number): Book {
  const draw = new Draw(seed, 'book');
  const [zone, changes] = draw.oneOf(Object.entries(ZONES));
  const calendar = new Calendar(zone);
  const month = changes.length > 0 ? draw.oneOf(changes) : draw.between(1, 12);
  const start = Date.UTC(draw.between(2028, 2030), month - 1, 1) - draw.between(1, 3) * DAY_MS;
  const day = (after: number): number => start + after * DAY_MS;
  return {
    start: dateOf(start),
    time_zone: zone,
    market: {
      base: Object.fromEntries(
        [-30, 1, 3, 6, 10].map((after, n) => [
          dateOf(day(after)),
          draw.decimal(1 + (n % 2) * 3, 4 + (n % 2) * 3),
        ]),
      ),
    },
    policy: { savings: { tracks: 'base', share: '80', rises_after_days: 2 } },
    products: { ...PRODUCTS, isa: { ...ISA, tax_year_starts: dateOf(day(draw.between(4, 6))).slice(5) } },
    accounts: Object.keys(PRODUCTS).flatMap((product) =>
      accountsOf(product).map((account, n) => drawOpening(draw, { account, product }, n, start)),
    ),
    payments: Array.from({ length: 80 }, (_, n) => {
      const isSaving = n % 4 === 0;
      return {
        at: instantIn(draw, calendar, day(n >> 2), 40 + (n % 4)),
        from: draw.oneOf(isSaving ? LIQUID : [...LIQUID, ...accountsOf('notice')]),
        to: draw.oneOf(isSaving ? accountsOf('isa') : LIQUID),
        amount: draw.decimal(1, 600),
      };
    }),
    // So that what is held decides some payments and instalments in every seed.
    commands: accountsOf('current').map((account) => ({
      at: new Date(calendar.instantOf(start) + 60_000).toISOString(),
      command: 'hold',
      account,
      amount: draw.decimal(300, 400),
    })),
  };
}

function drawOpening(draw: Draw, opening: Opening, n: number, start: number): Opening {
  const { rules, term_months = 0 } = PRODUCTS[opening.product] ?? {};
  if (rules === 'current') return { ...opening, balance: draw.decimal(0, 500) };
  if (opening.product === 'isa')
    return { ...opening, balance: draw.decimal(500, 9000), allowance_used: draw.decimal(1400, 2000) };
  if (rules !== 'loan' && rules !== 'term_deposit') return { ...opening, balance: draw.decimal(500, 9000) };
  const months = rules === 'loan' ? draw.between(1, 40) : term_months;
  // Counting back can clamp the day, which must still fall due after the start.
  let opened = monthsAfter(start + draw.between(1, 7) * DAY_MS, -months);
  while (monthsAfter(opened, months) <= start) opened += DAY_MS;
  const balance = rules === 'loan' ? draw.decimal(40_000, 140_000) : draw.decimal(1000, 20_000);
  const linked = n > 0 && { linked_account: `${rules === 'loan' ? 'current' : 'saver'}-${n}` };
  return { ...opening, opened: dateOf(opened), balance, ...linked };
}
