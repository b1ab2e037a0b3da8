/** What a product does where it says nothing. */

import { accrue, post, postInterest, refuse, type Intent } from '../../rules/intents.js';
import type { Facts, Movement, Opening } from '../../rules/product.js';
import { LEDGER } from './effects.js';

export function openByDefault(_facts: Facts, { balance, accrued }: Opening): Intent[] {
  return [post({ step: 'open', amount: balance, ledgerAccount: LEDGER.cash }), accrue(accrued)];
}

export function prePostingByDefault({ account }: Facts, { amount }: Movement): Intent[] {
  return amount < 0n && account.balance + amount < 0n
    ? [refuse('insufficient_funds', `${account.id} does not hold that much`)]
    : [];
}

export function closeCycleByDefault({ account }: Facts): Intent[] {
  return [
    postInterest({ step: 'apply', accrual: account.accrued, rounding: 'toward_zero', remainder: 'carry' }),
  ];
}
