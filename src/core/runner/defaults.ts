/** What a product does where it says nothing: the same as a plain deposit account. */

import type { Intent } from '../../rules/intents.js';
import type { Facts, Movement } from '../../rules/product.js';
import { applyInterest, insufficientFunds } from '../../rules/products/deposits.js';

export function prePostingByDefault({ account }: Facts, { amount }: Movement): Intent[] {
  return amount < 0n && account.balance + amount < 0n ? [insufficientFunds(account)] : [];
}

export function closeCycleByDefault({ account }: Facts): Intent[] {
  return [applyInterest('apply', account.accrued)];
}
