/** Who may do what. Every surface that takes a token asks here. */

export const ROLES = ['viewer', 'service', 'maker', 'checker', 'admin'] as const;

export type Role = (typeof ROLES)[number];

const GRANTS = {
  read: ROLES,
  /** Make and reverse payments; open, freeze and close accounts. */
  transact: ['service', 'maker', 'admin'],
  /** Change terms, adjust a balance, start a workflow. */
  propose: ['maker', 'admin'],
  /** Run a simulated bank; retry blocked accounts. */
  operate: ['maker', 'admin'],
  /** Resolve a gate. The gate itself then says whether it waits on this person. */
  resolve: ['maker', 'checker', 'admin'],
  /** Retry and acknowledge gates; redeliver and discard messages. */
  check: ['checker', 'admin'],
} satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof GRANTS;

export function rolesWith(permission: Permission): readonly Role[] {
  return GRANTS[permission];
}

export function may(role: Role, permission: Permission): boolean {
  return rolesWith(permission).includes(role);
}
