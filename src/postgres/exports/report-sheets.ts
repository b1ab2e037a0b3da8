/** Reports as plain rows, for a CSV file or a workbook. */

import { IncomeFigures, type Income } from '../../core/ledger/income.js';
import type { Cell, Sheet } from './exports.js';
import type { TrialBalance } from '../ledger/trial-balance.js';

/** No product's name can start with a bracket. */
export const TREASURY = '(treasury)';

/** It has no totals, so that a column sums to the bank's figure. */
export function incomeSheet({ periods }: Income, periodName = 'month'): Sheet {
  const figures = IncomeFigures.keyof().options;
  const rows = periods.flatMap(({ period, products, total: { treasury } }): Cell[][] => {
    const own: Partial<IncomeFigures> = { treasury, net_interest_income: treasury };
    return [...products, { product: TREASURY, ...own }].map((line) => [
      period,
      line.product,
      ...figures.map((key) => line[key] ?? null),
    ]);
  });
  const amounts = Object.fromEntries(figures.map((key) => [key, 'amount' as const]));
  return { columns: { [periodName]: 'plain', product: 'text', ...amounts }, chunks: [rows] };
}

export function trialSheet({ day, lines }: TrialBalance): Sheet {
  return {
    columns: { day: 'day', ledger_account: 'text', product: 'text', debit: 'amount', credit: 'amount' },
    chunks: [
      lines.map(({ ledger_account, product, debit, credit }) => [
        day,
        ledger_account,
        product,
        debit,
        credit,
      ]),
    ],
  };
}
