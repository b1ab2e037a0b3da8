/** Arrears by their age, for each product and each account. */

import { sql } from 'slonik';
import { z } from 'zod';
import { Fault } from '../../core/runner/fault.js';
import { particularsOf } from '../../core/runner/particulars.js';
import { formatDay } from '../../values/calendar/day.js';
import { compareBytes, listOf } from '../../values/collections.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { shown } from '../../values/shown.js';
import { accountsAsTheyStand } from '../accounts/views.js';
import { readAccounts } from '../accounts/read.js';
import type { Bank } from '../bank/bank.js';
import { pageOf, type Paging } from '../bank/page.js';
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

type Behind = z.infer<typeof Row> & { readonly days: number | null };

/** The sums are of the whole bank, and the accounts come a page at a time. */
export async function readArrears(bank: Bank, { after = '', limit }: Paging<string>): Promise<ArrearsReport> {
  const { today, all } = await bank.database.pool.transaction(async (session) => {
    await session.query(sql.unsafe`set transaction isolation level repeatable read, read only`);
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
        const found = particularsOf(rulebook, account, now, day);
        const since = found instanceof Fault ? undefined : found.pastDueSince;
        ages.set(account.name, since === undefined ? null : day - since);
      }
      names = names.filter((name) => !ages.has(name));
    }
    return { today: day, all: rows.map((row): Behind => ({ ...row, days: ages.get(row.account) ?? null })) };
  }, 0);

  const show = (amount: Amount): string => formatAmount(amount, bank.currency);
  const sumsOf = (rows: readonly Behind[]): z.infer<typeof Sums> => ({
    accounts: rows.length,
    arrears: show(rows.reduce((sum, { arrears }) => sum + arrears, 0n)),
    balance: show(rows.reduce((sum, { balance }) => sum + balance, 0n)),
  });
  const aged = (rows: readonly Behind[]): z.infer<typeof Aged> => ({
    ...sumsOf(rows),
    bands: BANDS.map((days) => ({ days, ...sumsOf(rows.filter((row) => bandOf(row) === days)) })),
  });
  const byProduct = new Map<string, Behind[]>();
  for (const row of all) listOf(byProduct, row.product).push(row);
  const following = all.filter(({ account }) => compareBytes(account, after) > 0).slice(0, limit + 1);
  const page = pageOf(following, limit, ({ account }) => account);
  return {
    day: formatDay(today),
    products: [...byProduct]
      .sort(([a], [b]) => compareBytes(a, b))
      .map(([product, rows]) => ({ product, ...aged(rows) })),
    total: aged(all),
    accounts: page.data.map(({ account, product, days, arrears, balance }) => {
      return { account, product, days_past_due: days, arrears: show(arrears), balance: show(balance) };
    }),
    next: page.next,
  };
}

/** What was missed today is in the first band. Arrears of unknown age are in none. */
function bandOf({ days }: Behind): (typeof BANDS)[number] | undefined {
  return days === null ? undefined : BANDS[Math.min(Math.floor(days / 30), BANDS.length - 1)];
}
