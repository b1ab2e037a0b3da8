/** Arrears by their age, for each product and each account. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Account } from '../../core/runner/account.js';
import type { Rulebook } from '../../core/runner/facts.js';
import { Fault } from '../../core/runner/fault.js';
import { particularsOf } from '../../core/runner/particulars.js';
import { formatDay, type Day, type Instant } from '../../values/calendar/day.js';
import { compareBytes, listOf } from '../../values/collections.js';
import { formatAmount } from '../../values/money/amount.js';
import { shown } from '../../values/shown.js';
import { accountsAsTheyStand } from '../accounts/views.js';
import { readAccounts } from '../accounts/read.js';
import type { Bank } from '../bank/bank.js';
import { pageOf, type Paging } from '../bank/page.js';
import { ONE_MOMENT } from '../driver/snapshot.js';
import { readPresent } from '../parameters/rulebook.js';

const BANDS = ['1-29', '30-59', '60-89', '90+'] as const;

const Sums = z.object({
  accounts: z.int(),
  arrears: shown.amount,
  balance: shown.amount.describe('All that those accounts owe'),
});

const Aged = Sums.extend({
  bands: z.array(Sums.extend({ days: z.enum(BANDS) })).describe("By each account's oldest arrears"),
});

export const ArrearsReport = z
  .object({
    day: shown.day,
    products: z.array(Aged.extend({ product: z.string() })),
    total: Aged,
    accounts: z.array(
      z.object({
        account: z.string(),
        product: z.string(),
        days_past_due: z.int().nullable().describe('Null where its rules do not say'),
        arrears: shown.amount,
        balance: shown.amount,
      }),
    ),
    next: z.string().nullable().describe('Where more accounts follow, give this as `after`'),
  })
  .meta({ id: 'ArrearsReport' });

export type ArrearsReport = z.infer<typeof ArrearsReport>;

const Row = z.object({ account: z.string(), product: z.string(), arrears: z.bigint(), balance: z.bigint() });

export type InArrears = z.infer<typeof Row> & { readonly days: number | null };

/** The sums are of the whole bank, and the accounts come a page at a time. */
export async function readArrears(bank: Bank, { after = '', limit }: Paging<string>): Promise<ArrearsReport> {
  const { today, all } = await bank.database.pool.transaction(async (session) => {
    await session.query(ONE_MOMENT);
    const { now, today: day, rulebook } = await readPresent(session, bank);
    const rows = await session.any(sql.type(Row)`
      select account, product, arrears, -balance as balance
      from (${accountsAsTheyStand(bank, sql.fragment`where status <> 'closed'`)}) a
      where arrears > 0 order by account`);
    // An account that is blocked, or that the pass has yet to reach, has its state on an earlier day.
    const ages = new Map<string, number | null>();
    let names = rows.map(({ account }) => account);
    for (let on = day; names.length > 0 && on >= bank.start; on -= 1) {
      for (const account of await readAccounts(session, bank, { names }, { day: on })) {
        if (account.version === null) continue;
        ages.set(account.name, daysPastDue(rulebook, account, now, day));
      }
      names = names.filter((name) => !ages.has(name));
    }
    return {
      today: day,
      all: rows.map((row): InArrears => ({ ...row, days: ages.get(row.account) ?? null })),
    };
  }, 0);

  const byProduct = new Map<string, InArrears[]>();
  for (const row of all) listOf(byProduct, row.product).push(row);
  const following = all.filter(({ account }) => compareBytes(account, after) > 0).slice(0, limit + 1);
  const page = pageOf(following, limit, ({ account }) => account);
  return {
    day: formatDay(today),
    products: [...byProduct]
      .sort(([a], [b]) => compareBytes(a, b))
      .map(([product, rows]) => ({ product, ...agedOf(bank, rows) })),
    total: agedOf(bank, all),
    accounts: page.data.map((row) => shownBehind(bank, row)),
    next: page.next,
  };
}

/** Null where its rules fail, or do not say. */
export function daysPastDue(rulebook: Rulebook, account: Account, now: Instant, today: Day): number | null {
  const found = particularsOf(rulebook, account, now, today);
  const since = found instanceof Fault ? undefined : found.pastDueSince;
  return since === undefined ? null : today - since;
}

export function shownBehind(
  { currency }: Bank,
  { account, product, days, arrears, balance }: InArrears,
): ArrearsReport['accounts'][number] {
  return {
    account,
    product,
    days_past_due: days,
    arrears: formatAmount(arrears, currency),
    balance: formatAmount(balance, currency),
  };
}

export function agedOf({ currency }: Bank, all: readonly InArrears[]): z.infer<typeof Aged> {
  const sumsOf = (rows: readonly InArrears[]): z.infer<typeof Sums> => ({
    accounts: rows.length,
    arrears: formatAmount(
      rows.reduce((sum, { arrears }) => sum + arrears, 0n),
      currency,
    ),
    balance: formatAmount(
      rows.reduce((sum, { balance }) => sum + balance, 0n),
      currency,
    ),
  });
  return {
    ...sumsOf(all),
    bands: BANDS.map((days) => ({ days, ...sumsOf(all.filter((row) => bandOf(row) === days)) })),
  };
}

/** What was missed today is in the first band. Arrears of unknown age are in none. */
export function bandOf({ days }: InArrears): (typeof BANDS)[number] | undefined {
  return days === null ? undefined : BANDS[Math.min(Math.floor(days / 30), BANDS.length - 1)];
}
