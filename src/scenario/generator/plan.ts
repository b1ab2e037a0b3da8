/** All that the generator needs beside a seed. It is plain JSON, kept with the bank so that it can go on. */

import { z } from 'zod';
import type { Values } from '../../values/json.js';

const ROLES = ['current', 'savings', 'notice', 'term_deposit', 'loan', 'swap'] as const;

/** How an account is used. */
export type Role = (typeof ROLES)[number];

const Group = z.object({
  product: z.string(),
  role: z.enum(ROLES),
  /** The number of its first account. Numbers run on through the groups. */
  first: z.number(),
  count: z.number(),
  term_months: z.number().nullable(),
});

/** Its balance, in minor units, only sets the scale of its payments. */
const Payer = z.object({ account: z.string(), balance: z.number() });

const Plan = z.object({
  prefix: z.string(),
  start: z.number(),
  /** The first day whose payments were not loaded with the bank. */
  until: z.number(),
  groups: z.array(Group),
  /** Given accounts that make the payments, where no generated one can. */
  payers: z.array(Payer),
  payments_per_day: z.number(),
});

export type Group = z.infer<typeof Group>;
export type Payer = z.infer<typeof Payer>;
export type Plan = z.infer<typeof Plan>;

/** The plan in a blueprint's `simulation`, if its scenario generates anything. */
export function planIn(simulation: Values): Plan | undefined {
  return Plan.optional().parse(simulation.generate);
}

/** From a version's name. A plugin's accounts are taken to be savings. */
export function roleOf(rules: string): Role {
  return ROLES.find((role) => rules.startsWith(`${role}@`)) ?? 'savings';
}

export function canPay(role: Role): boolean {
  return role === 'current' || role === 'savings' || role === 'notice';
}

/** Where this is not so, given accounts must make the payments. */
export function anyCanPay(groups: readonly Group[]): boolean {
  return groups.some(({ role, count }) => canPay(role) && count > 0);
}

export function idOf({ prefix }: Plan, { product }: Group, number: number): string {
  const label = product.replaceAll(/[^\w-]/g, '').slice(0, 40) || 'account';
  return `${prefix}${label}-${String(number).padStart(6, '0')}`;
}
