/** A waiver: the bank forgives late fees, and then arrears, at its own expense. */

import { formatAmount, type Amount } from '../../../values/money/amount.js';
import { min } from '../../../values/money/decimal.js';
import { defineAction } from '../../action.js';
import { close, keep, post, refuse, type Intent } from '../../intents.js';
import { afterPaying } from './arrears.js';
import { closingInterest, settlement } from './collection.js';
import { amended, total, type LoanFacts } from './plan.js';
import { currentPlan, record } from './repayment.js';
import { unrecovered } from './write-off.js';

export const waive = defineAction({
  summary: 'Forgive late fees, then arrears; or what has been written off',
  input: (kinds) => ({ amount: kinds.amount.refine((amount) => amount > 0n, 'must be more than zero') }),
  run(facts: LoanFacts, { amount }) {
    const { account, currency, state } = facts;
    const { writtenOff, fees = 0n, unpaid } = state;
    const most = writtenOff ? unrecovered(writtenOff) : fees + total(unpaid);
    if (amount > most)
      return [
        refuse('more_than_owed', `${account.id} has ${formatAmount(most, currency)} that can be waived`),
      ];
    if (!writtenOff) return forgive(facts, amount);
    // The loss is in the books already, so only the claim ends.
    return [keep(amended(state, { writtenOff: { ...writtenOff, waived: writtenOff.waived + amount } }))];
  },
});

function forgive(facts: LoanFacts, amount: Amount): Intent[] {
  const { account, currency } = facts;
  const plan = currentPlan(facts);
  const ofFees = min(amount, plan.fees ?? 0n);
  const basis = { fees: formatAmount(ofFees, currency), arrears: formatAmount(amount - ofFees, currency) };
  const waiver = post({ step: 'waiver', amount, ledgerAccount: 'waivers', basis });
  const owed = -account.balance - amount;
  if (settlement(owed, account.accrued) === 0n)
    return [waiver, closingInterest(facts, account.accrued), close()];
  const after = amended(afterPaying(plan, amount - ofFees), {
    waived: (plan.waived ?? 0n) + amount,
    fees: (plan.fees ?? 0n) - ofFees || undefined,
  });
  return [waiver, ...record(facts, after, owed)];
}
