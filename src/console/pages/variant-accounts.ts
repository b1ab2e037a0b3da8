/** The pages below a what-if's figures: the accounts that make one, and one account's postings. */

import { z } from 'zod';
import { shortMonth } from '../../analysis/charts/figures.js';
import { partsWith } from '../../analysis/projection/inputs.js';
import { findWhatIf } from '../../analysis/projection/record.js';
import { placeOfVariant } from '../../analysis/projection/results.js';
import { groupsOf, MOST_RUN_TOGETHER } from '../../analysis/projection/sections.js';
import { accountsBehind } from '../../analysis/what-if/accounts.js';
import { explainIn, lookUp } from '../../analysis/what-if/what-if.js';
import { serialId } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import type { Database } from '../../postgres/driver/database.js';
import { asCsv } from '../../postgres/exports/exports.js';
import { parseDay } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import { accountId, bankName, subjectName } from '../../values/names.js';
import { grouped } from '../../values/wording.js';
import { page, PAGE_SIZE, type Page } from '../page.js';

const COLUMNS = {
  account: 'text',
  product: 'text',
  balance: 'amount',
  income: 'amount',
  difference: 'amount',
} as const;

/** Which stretch of the book a page has. */
export const PLACE = { section: serialId.default(1), stretch: serialId.default(1) };

const variantAccounts = page({
  name: 'variant-accounts',
  path: '/what-ifs/:name/accounts',
  section: 'what-if',
  spansBanks: true,
  asks: z.object({
    name: bankName,
    variant: bankName,
    baseline: bankName.optional(),
    product: subjectName.optional(),
    month: z
      .string()
      .regex(/^[12]\d{3}-(0[1-9]|1[0-2])$/, 'must be a month, such as 2026-01')
      .optional(),
    ...PLACE,
    download: z.literal('csv').optional(),
  }),
  async read({ web, bank, asked: { name, month, section, stretch, download, ...figure } }) {
    const projection = found(await findWhatIf(bank.database, name), 'what_if', name);
    const first = month === undefined ? undefined : parseDay(`${month}-01`);
    const release = web.claimWholeRead();
    const { accounts, ...behind } = await accountsBehind(web.banks, projection, {
      ...figure,
      month: first,
      place: download ? undefined : { section, stretch },
    }).finally(release);
    if (download) {
      const rows = accounts.map((each) => [
        each.account,
        each.product,
        each.balance,
        each.income,
        each.difference,
      ]);
      const filename = `${[name, figure.variant, figure.product, month].filter(Boolean).join('-')}.csv`;
      return { filename, chunks: asCsv({ columns: COLUMNS, chunks: [rows] }) };
    }
    return {
      title: `${figure.product ?? 'Every product'} in ${figure.variant}${month ? `, ${shortMonth(month)}` : ''}`,
      ...behind,
      count: accounts.length,
      accounts: accounts.slice(0, PAGE_SIZE),
    };
  },
});

async function refuseIfTooLarge(
  database: Database,
  name: string,
  variant: string,
  account: string,
): Promise<void> {
  const projection = await findWhatIf(database, name);
  if (!projection) return;
  const place = placeOfVariant(projection, variant);
  const groups = await groupsOf(database, projection.id, [place]);
  const large = groups.filter(({ accounts }) => accounts > MOST_RUN_TOGETHER);
  if (large.length === 0) return;
  const own = await partsWith(database, projection.id, place, [account]);
  const { accounts } = large.find(({ parts }) => own.some((part) => parts.includes(part))) ?? {};
  if (accounts)
    throw new Refusal(
      'too_large',
      `${account} is among ${grouped(accounts)} accounts that pay each other, which is too many for a page to run. daybook why --what-if explains it`,
    );
}

const variantAccount = page({
  name: 'variant-account',
  path: '/what-ifs/:name/why',
  section: 'what-if',
  spansBanks: true,
  asks: z.object({ name: bankName, variant: bankName, account: accountId }),
  async read({ web, bank, asked: { name, variant, account } }) {
    const whatIf = found(await lookUp(web.banks, name), 'what_if', name);
    await refuseIfTooLarge(bank.database, name, variant, account);
    const explained = await explainIn(whatIf, variant, account, { limit: PAGE_SIZE });
    return { title: `${account} in ${variant}`, explained: found(explained, 'account', account) };
  },
});

export const VARIANT_ACCOUNT_PAGES: readonly Page[] = [variantAccounts, variantAccount];
