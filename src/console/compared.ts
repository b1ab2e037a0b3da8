/** A comparison as the console shows it, with a link from each figure to its accounts, and as it is downloaded. */

import { z } from 'zod';
import { BRIDGE_PARTS } from '../analysis/compare/bridge.js';
import { comparisonCharts, monthName } from '../analysis/compare/charts.js';
import type { Compared, Comparison } from '../analysis/compare/comparison.js';
import { bridgedIn, changesOf, linesOf, shareOfFirst } from '../analysis/compare/sheet.js';
import { SPREAD, wordSeek } from '../analysis/inquiry/answers.js';
import type { WhatIfView } from '../analysis/what-if/view.js';
import { COMPARISON_FILES } from '../operations/forks.js';
import { TREASURY } from '../postgres/exports/report-sheets.js';
import { draw } from './charts.js';
import { Links } from './links.js';
import type { Download } from './page.js';

export const Format = z.enum(['csv', 'html', 'xlsx']);

export async function comparisonFile(
  comparison: Comparison,
  name: string,
  format: z.infer<typeof Format>,
): Promise<Download> {
  const file = await COMPARISON_FILES[format].write(comparison);
  return { filename: `${name}.${format}`, chunks: typeof file === 'string' ? Buffer.from(file) : file };
}

/** Where the accounts behind one of a bank's figures are shown, if anywhere. */
export type LinkToAccounts = (
  bank: Compared,
  of: { readonly product?: string; readonly month?: string },
) => string | undefined;

/** A stored bank lists its accounts as they stand. */
export const inBank: LinkToAccounts = ({ bank }, { product, month }) =>
  month === undefined ? new Links(bank).page('accounts', { product }) : undefined;

export function inWhatIf(to: Links, { name, keep }: WhatIfView, baseline?: string): LinkToAccounts {
  if (keep) return inBank;
  return ({ label }, of) =>
    to.page(`what-ifs/${encodeURIComponent(name)}/accounts`, { variant: label, baseline, ...of });
}

/** What `parts/comparison` is given. */
export function comparisonView(comparison: Comparison | null, behind?: LinkToAccounts): object {
  if (!comparison) return { comparison };
  const { banks, months, notes } = comparison;
  const ofProduct = (bank: Compared, product: string): string | undefined =>
    product === TREASURY ? undefined : behind?.(bank, { product });
  const lines = banks.map((bank) =>
    linesOf(bank).map((line) => ({ ...line, link: ofProduct(bank, line.product) })),
  );
  const byProduct = lines[0]?.map(({ product }, row) => ({
    name: product,
    cells: lines.map((own) => own[row]),
  }));
  const byMonth = months.map((each, row) => ({
    name: monthName(each),
    cells: banks.map((bank) => ({ ...bank.months[row]?.total, link: behind?.(bank, { month: each.month }) })),
  }));
  const sought = banks.flatMap(({ label, seek }) =>
    seek ? { text: wordSeek(label, seek), isFound: seek.value !== null } : [],
  );
  return {
    comparison,
    sought,
    notes: notes.filter((note) => !sought.some(({ text }) => text === note)),
    charts: comparisonCharts(comparison).map(draw),
    changes: banks.map(changesOf),
    shares: banks.map((each) => shareOfFirst(comparison, each)),
    links: banks.map((each) => behind?.(each, {})),
    spread: SPREAD,
    tables: [
      { id: 'products', heading: 'By product', corner: 'Product', rows: byProduct },
      { id: 'months', heading: 'By month', corner: 'Month', rows: byMonth },
    ],
    bridges: banks.flatMap((bank, index) => {
      if (!bank.bridge) return [];
      const parts = (lines[index] ?? []).flatMap((line) => {
        const split = bridgedIn(bank, line);
        if (!BRIDGE_PARTS.some((part) => Number(split?.[part]))) return [];
        return {
          ...split,
          name: line.product,
          link: line.link,
          difference: line.difference?.net_interest_income,
        };
      });
      return [
        {
          ...bank.bridge,
          name: bank.label,
          isWhole: true,
          difference: bank.total.difference?.net_interest_income,
        },
        ...parts,
      ];
    }),
  };
}
