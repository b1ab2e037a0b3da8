/** Who may do what. Every surface asks here. */

import { Refusal } from '../values/errors.js';

export const ROLES = ['viewer', 'service', 'scheme', 'maker', 'checker', 'admin'] as const;

export type Role = (typeof ROLES)[number];

const GRANTS = {
  read: ROLES,
  /** Make and reverse payments; open, freeze and close accounts. */
  transact: ['service', 'scheme', 'maker', 'admin'],
  /** Change terms, adjust a balance, start a workflow. */
  propose: ['maker', 'admin'],
  /** Run a simulated bank; retry blocked accounts. */
  operate: ['maker', 'admin'],
  /** Resolve a gate. The gate itself then says whether it waits on this person. */
  resolve: ['maker', 'checker', 'admin'],
  /** Retry and acknowledge gates; redeliver and discard messages. */
  check: ['checker', 'admin'],
  /** Erase a customer. */
  erase: ['admin'],
} satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof GRANTS;

export function rolesWith(permission: Permission): readonly Role[] {
  return GRANTS[permission];
}

export function may(role: Role, permission: Permission): boolean {
  return rolesWith(permission).includes(role);
}

/** Whoever asks for an operation. */
export interface Caller {
  /** Recorded on all that they do. */
  readonly person: string;
  readonly role: Role;
  /** The one bank that they reach. Null is every bank. */
  readonly bank_id: number | null;
}

export function reaches({ bank_id }: Caller, bank: { readonly id: number } | undefined): boolean {
  return bank_id === null || bank_id === bank?.id;
}

/** Throws `forbidden` unless the role has the permission. */
export function demand(role: Role, permission: Permission): void {
  if (may(role, permission)) return;
  const roles = rolesWith(permission).join(', ');
  throw new Refusal('forbidden', `The role ${role} may not do this. These may: ${roles}`);
}

export function demandEveryBank({ bank_id }: Caller): void {
  if (bank_id !== null) throw new Refusal('forbidden', 'This token is for one bank only');
}
