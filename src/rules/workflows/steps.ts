/** The clauses that the built-in workflows share. */

import { anyText } from '../../values/fields.js';
import { customerId } from '../../values/names.js';
import { refuse, type Intent } from '../intents.js';
import type { Continuation } from '../product.js';
import type { Standing } from '../workflow.js';

/** The name of an account, a product or a person. */
export const id = anyText.refine(
  (name) => name.length > 0 && name.length <= 100,
  'must be 1 to 100 characters',
);

/** Who is to hold an account. The bank makes a customer of a `name`, so rules only ever see `customer`. */
export const holder = { customer: anyText.pipe(customerId).optional(), name: anyText.optional() };

export function checkHolder({ customer, name }: { customer?: string; name?: string }): string | undefined {
  return customer !== undefined && name !== undefined ? 'give a customer or a name, not both' : undefined;
}

/** What an instance that is about a customer alone has for its account. */
export function subjectOfCustomer(customer: string): string {
  return `customer:${customer}`;
}

/** 3 for the step `review.3`. */
export function roundOf({ step }: Continuation): number {
  return Number(step.split('.')[1]);
}

/** The refusal for an account that is missing, closed or not yet approved. */
export function unusable(name: string, account: Standing | null): Intent | undefined {
  if (!account) return refuse('unknown_account', `There is no account ${name}`);
  if (account.status === 'closed') return refuse('account_closed', `${name} is closed`);
  return account.status === 'pending' ? refuse('account_pending', `${name} is not yet approved`) : undefined;
}
