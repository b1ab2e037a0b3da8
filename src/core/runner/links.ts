/** Where an account's money goes when it closes, and what may be done to the link between two accounts. */

import { InvalidInput, Refusal } from '../../values/errors.js';
import type { Account } from './account.js';

/** What a request to close an account says of the money that is left. */
export interface Settlement {
  readonly to?: string | undefined;
  readonly outside?: boolean | undefined;
}

/** An account, or null for outside the bank. Undefined where nobody has said, and so nothing may leave. */
export function payeeOf({ linkedAccount }: Account, { to, outside }: Settlement): string | null | undefined {
  if (outside && to !== undefined) throw new InvalidInput('outside: cannot be given with to');
  return outside ? null : (to ?? linkedAccount ?? undefined);
}

/** These rules move nothing through a link. Any others may, a plugin's included. */
export const RULES_THAT_IGNORE_LINKS = ['savings', 'current', 'notice'];

export function dependsOn({ status, rules, linkedAccount }: Account, name: string): boolean {
  const isIgnored = RULES_THAT_IGNORE_LINKS.some((each) => rules.startsWith(`${each}@`));
  return linkedAccount === name && status !== 'closed' && !isIgnored;
}

export function stillLinked(name: string, dependant: string): Refusal {
  return new Refusal('account_linked', `${dependant} is linked to ${name}; link it to another account first`);
}

export function refuseIfClosed({ name, status }: Account): void {
  if (status === 'closed') throw new Refusal('account_closed', `${name} is closed`);
}

/** A freeze also fixes where the account's money will go. */
export function relink(account: Account, linked: Account | null): void {
  const { name } = account;
  refuseIfClosed(account);
  if (account.frozen) throw new Refusal('account_frozen', `${name} is frozen`);
  if (linked === account) throw new Refusal('same_account', `${name} cannot be linked to itself`);
  if (linked) refuseIfClosed(linked);
  // It closes by itself if it is not approved.
  if (linked?.status === 'pending')
    throw new Refusal('account_pending', `${linked.name} is not yet approved`);
  account.linkedAccount = linked?.name ?? null;
}
