/** A comparison's rows and figures, as a spreadsheet, a terminal and a page all show them. */

import type { Cell, Sheet } from '../../postgres/exports/exports.js';
import { TREASURY } from '../../postgres/exports/report-sheets.js';
import { abs, decimalsIn, divideHalfEven, formatDecimal, parseDecimal } from '../../values/money/decimal.js';
import { wordReach } from '../fork/wording.js';
import { SPREAD } from '../inquiry/answers.js';
import { BRIDGE_PARTS, type Bridge } from './bridge.js';
import {
  MEASURES,
  type Compared,
  type Comparison,
  type Figures,
  type Measure,
  type Span,
} from './comparison.js';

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

/** The treasury has income, but no balance and no arrears. */
export function linesIn(span: Span, measure: Measure): Span['products'] {
  return measure === 'net_interest_income' ? linesOf(span) : span.products;
}

/** A product that neither this bank nor the first has in the span has no difference to split. */
export function bridgedIn(
  { bridge }: Span,
  line: Span['products'][number],
): Omit<Bridge, 'products'> | undefined {
  const zero = line.difference?.net_interest_income ?? '';
  return (
    bridge &&
    (bridge.products.find(({ product }) => product === line.product) ?? {
      volume: zero,
      mix: zero,
      rate: zero,
    })
  );
}

/** What it changed, and whom that reaches. */
export function changesOf({ fork, seek }: Compared): string[] {
  const sought = seek
    ? [
        `product ${seek.product}: ${seek.key} ${seek.shown}${seek.value === null ? ', which is no answer' : ', as sought'}`,
      ]
    : [];
  return fork ? [...fork.changes, ...sought, ...wordReach(fork.reached)] : [];
}

export function showsArrears({ banks }: Comparison): boolean {
  return banks.some(({ months }) => months.some(({ total }) => Number(total.arrears) !== 0));
}

/** The difference in net interest income as a share of the first bank's, such as `+4.2%`; empty where there is none. */
export function shareOfFirst({ banks }: Comparison, { total: { difference } }: Compared): string {
  if (!difference) return '';
  const decimals = decimalsIn(difference.net_interest_income);
  const base = abs(parseDecimal(banks[0]?.total.net_interest_income ?? '0', decimals));
  if (base === 0n) return '';
  const share = divideHalfEven(parseDecimal(difference.net_interest_income, decimals) * 1000n, base);
  return `${share > 0n ? '+' : ''}${formatDecimal(share, 1)}%`;
}

/** A workbook's: the rows of the CSV, and then any paths and notes. */
export function comparisonSheets(comparison: Comparison): Record<string, Sheet> {
  const figures = SPREAD.map(([key]) => key);
  const paths = comparison.banks.flatMap(({ label, paths: answer }) =>
    (answer ? [...answer.months, { ...answer, month: 'all' }] : []).map(({ month, base, income }): Cell[] => [
      label,
      month,
      base,
      ...figures.map((key) => income[key]),
    ]),
  );
  const amounts = Object.fromEntries(['base_path', ...figures].map((name) => [name, 'amount' as const]));
  const notes = comparison.notes.map((note) => [note]);
  return {
    comparison: comparisonSheet(comparison),
    ...(paths.length > 0 && {
      paths: { columns: { bank: 'text', month: 'plain', ...amounts }, chunks: [paths] },
    }),
    ...(notes.length > 0 && { notes: { columns: { note: 'text' }, chunks: [notes] } }),
  };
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
        ...BRIDGE_PARTS.map((part) => bridgedIn(span, line)?.[part] ?? null),
      ]),
    ),
  );
  const amounts = [...MEASURES, ...MEASURES.map((measure) => `${measure}_difference`), ...BRIDGE_PARTS];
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
