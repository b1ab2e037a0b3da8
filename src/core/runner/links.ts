/** Where an account's money goes when it closes, and what may be done to the link between two accounts. */

import type { Catalogue } from '../../rules/catalogue.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Instant } from '../../values/calendar/day.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import type { Account } from './account.js';
import type { Rulebook } from './facts.js';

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

/** Rules that this build lacks may use their link too. */
export function usesLink(catalogue: Catalogue, rules: string): boolean {
  return catalogue.product(rules)?.link !== 'none';
}

export function dependsOn(
  catalogue: Catalogue,
  { status, rules, linkedAccount }: Account,
  name: string,
): boolean {
  return linkedAccount === name && status !== 'closed' && usesLink(catalogue, rules);
}

/** Why an account on these rules cannot rely on a link to `linked`, if it cannot. */
export function linkRefusal(
  { catalogue, parameters }: Rulebook,
  at: Instant,
  rules: string | undefined,
  { name, status, product, rules: theirs, own }: Account,
): Refusal | undefined {
  const use = catalogue.product(rules ?? '')?.link ?? 'pays';
  if (use === 'none') return undefined;
  // It closes by itself if it is not approved.
  if (status === 'pending') return new Refusal('account_pending', `${name} is not yet approved`);
  const reason = catalogue
    .product(theirs)
    ?.checkLink?.(use, parameters.terms(product, theirs, endOf(at), own));
  return reason
    ? new Refusal('link_not_allowed', `${name} ${reason}, so it cannot be the linked account`)
    : undefined;
}

export function stillLinked(name: string, dependant: string): Refusal {
  return new Refusal('account_linked', `${dependant} is linked to ${name}; link it to another account first`);
}

export function refuseIfClosed({ name, status }: Account): void {
  if (status === 'closed') throw new Refusal('account_closed', `${name} is closed`);
}

/** A freeze also fixes where the account's money will go. */
export function checkRelink(rulebook: Rulebook, at: Instant, account: Account, linked: Account | null): void {
  const { name } = account;
  refuseIfClosed(account);
  if (account.frozen) throw new Refusal('account_frozen', `${name} is frozen`);
  if (linked === account) throw new Refusal('same_account', `${name} cannot be linked to itself`);
  if (linked) refuseIfClosed(linked);
  const refusal = linked && linkRefusal(rulebook, at, account.rules, linked);
  if (refusal) throw refusal;
}
