/** A comparison as rows, for a spreadsheet or a terminal. */

import type { Cell, Sheet } from '../../bank/reads/exports.js';
import { MEASURES, type Comparison, type Figures, type Span } from './comparison.js';

/** No product's name can start with a bracket. */
export const TREASURY = '(treasury)';

/** The treasury as a line beside the products, so that the lines sum to the bank. */
function treasuryOf({ total }: Span): Figures & { product: string } {
  const alone = ({ treasury }: { treasury: string }): Omit<Figures, 'margin' | 'difference'> => {
    const zero = treasury.replace(/^-?\d+/, '0').replaceAll(/\d/g, '0');
    const balances = { average_balance: zero, closing_balance: zero, arrears: zero };
    return {
      ...balances,
      interest_earned: zero,
      interest_paid: zero,
      treasury,
      net_interest_income: treasury,
    };
  };
  return {
    product: TREASURY,
    ...alone(total),
    margin: null,
    difference: total.difference && alone(total.difference),
  };
}

export function linesOf(span: Span): (Figures & { product: string })[] {
  return [...span.products, treasuryOf(span)];
}

/** A row for each bank, month and product. It has no totals, so that it can be summed or pivoted. */
export function comparisonSheet({ banks, months }: Comparison): Sheet {
  const rows = banks.flatMap(({ label, currency, balance_sheet, months: own }) =>
    own.flatMap((span, index) =>
      linesOf(span).map((line): Cell[] => [
        label,
        currency,
        balance_sheet,
        span.month,
        months[index]?.days ?? null,
        line.product,
        ...MEASURES.map((measure) => line[measure]),
        ...MEASURES.map((measure) => line.difference?.[measure] ?? null),
      ]),
    ),
  );
  const amounts = [...MEASURES, ...MEASURES.map((measure) => `${measure}_difference`)];
  return {
    columns: {
      bank: 'text',
      currency: 'plain',
      balance_sheet: 'plain',
      month: 'plain',
      days: 'plain',
      product: 'text',
      ...Object.fromEntries(amounts.map((name) => [name, 'amount' as const])),
    },
    chunks: [rows],
  };
}
