/** Values that a running loan cannot take, because of how it stands. */

import { formatAmount } from '../../../values/money/amount.js';
import { agreedCount } from './dates.js';
import { notYetDue, type LoanFacts } from './plan.js';

export function checkChange(facts: LoanFacts, key: string): string | undefined {
  const { account, currency, terms, state } = facts;
  if (state.writtenOff && key !== 'rules') return `takes no effect, since ${account.id} has been written off`;
  const left = notYetDue(state, -account.balance);
  if (key === 'balloon' && (terms.balloon ?? 0n) > left)
    return `is more than the ${formatAmount(left, currency)} that has yet to fall due`;
  const { interest_only_for: interestOnly = 0 } = terms;
  const isTerm = key === 'term_months' || key === 'instalments';
  const last = (isTerm ? undefined : state.last) ?? agreedCount(facts, state);
  if ((isTerm || key === 'interest_only_for') && interestOnly >= last)
    return `leaves ${account.id} with ${last} instalments, so interest_only_for must be fewer`;
  return undefined;
}
