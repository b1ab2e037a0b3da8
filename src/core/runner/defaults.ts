/** What a product does where it says nothing: the same as a plain deposit account. */

import type { Intent } from '../../rules/intents.js';
import type { Facts, Movement, Product } from '../../rules/product.js';
import { applyInterest, insufficientFunds } from '../../rules/products/deposits.js';

export function askPrePosting(product: Product, facts: Facts, movement: Movement): readonly Intent[] {
  if (product.prePosting) return product.prePosting(facts, movement);
  const { account } = facts;
  return movement.amount < 0n && account.balance + movement.amount < 0n ? [insufficientFunds(account)] : [];
}

export function closeCycleByDefault({ account }: Facts): Intent[] {
  return [applyInterest('apply', account.accrued)];
}
