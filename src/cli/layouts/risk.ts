/** How a terminal shows the accounts behind a risk pack's figure, and one account's cash flows. */

import type { CashFlow, RiskAccounts } from '../../analysis/risk/detail.js';
import { counted, grouped, tabulate } from '../output.js';

export function riskAccountLines({ accounts, amount, change, data }: RiskAccounts): string[] {
  if (data.length === 0) return ['No account has a part in that figure.'];
  const rows = data.map((each) => [
    each.account,
    each.product,
    each.side,
    each.rate,
    each.reprices,
    each.repaid,
    grouped(each.amount),
    grouped(each.change),
  ]);
  const head = ['Account', 'Product', 'Side', 'Rate', 'Reprices', 'Repaid', 'Amount', 'Change'];
  const total = [counted(accounts, 'account'), '', '', '', '', '', grouped(amount), grouped(change)];
  const isUsed = (_cell: unknown, column: number): boolean => rows.some((row) => row[column] !== null);
  return [
    ...tabulate(
      head.filter(isUsed),
      [...rows, total].map((row) => row.filter(isUsed)),
    ),
    '',
    "For an account's cash flows: daybook risk-packs flows NAME ACCOUNT",
    'For its postings in a shock: daybook why ACCOUNT --what-if NAME --variant SHOCK',
  ];
}

export function cashFlowLines({ data }: { readonly data: readonly CashFlow[] }): string[] {
  const rows = data.map((each) => [
    each.date,
    each.side,
    each.bucket,
    ...[each.principal, each.interest, each.amount].map((amount) => grouped(amount)),
    each.discount_factor,
    grouped(each.present_value),
  ]);
  return tabulate(
    ['Date', 'Side', 'Bucket', 'Principal', 'Interest', 'Amount', 'Factor', 'Present value'],
    rows,
  );
}
