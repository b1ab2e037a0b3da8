/** Income and expense other than interest, as posted to the ledger accounts of those kinds. */

import { z } from 'zod';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { shown } from '../../values/shown.js';
import { LEDGER } from '../runner/effects.js';
import type { Rulebook } from '../runner/facts.js';
import { kindOf } from './chart.js';
import type { PostingSums } from './close.js';

export const OtherIncome = z.object({
  lines: z.array(
    z.object({
      ledger_account: z.string(),
      kind: z.enum(['income', 'expense']),
      amount: shown.amount.describe('Positive where the bank gained'),
    }),
  ),
  net: shown.amount,
});

export type OtherIncome = z.infer<typeof OtherIncome>;

export type Posted = Pick<PostingSums, 'ledgerAccount' | 'amount'>;

/** To spread into an income report. It adds nothing where there is no such posting. */
export function otherIncomeOf(
  rulebook: Rulebook,
  postings: readonly Posted[],
): { other_income?: OtherIncome } {
  const gains = new Map<string, Amount>();
  for (const { ledgerAccount: name, amount } of postings)
    if (name !== LEDGER.interestIncome && name !== LEDGER.interestExpense)
      gains.set(name, (gains.get(name) ?? 0n) - amount);
  const lines: OtherIncome['lines'] = [];
  let net = 0n;
  for (const [ledger_account, gain] of [...gains].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const kind = kindOf(rulebook, ledger_account);
    if (kind !== 'income' && kind !== 'expense') continue;
    lines.push({ ledger_account, kind, amount: formatAmount(gain, rulebook.currency) });
    net += gain;
  }
  return lines.length > 0 ? { other_income: { lines, net: formatAmount(net, rulebook.currency) } } : {};
}
