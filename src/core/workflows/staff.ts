/** The people in a simulation: which gates they answer, how soon, and how often with a yes. */

import { hash } from 'node:crypto';
import type { Instant } from '../../values/calendar/day.js';
import { HUNDRED_PERCENT } from '../../values/money/rate.js';
import { isSamePerson } from '../../values/people.js';
import type { BankConfig } from '../bank.js';
import type { Verdict } from '../gates/changes.js';
import { isSameWorkflow } from '../runner/instance.js';

export const STAFFED_KINDS = ['question', 'draft', 'action'] as const;

/** A type, since it is stored as JSON. Null matches anything. */
export type StaffMember = {
  readonly name: string;
  readonly kind: (typeof STAFFED_KINDS)[number] | null;
  readonly workflow: string | null;
  readonly role: string | null;
  /** Whole days keep the time of day when the clocks change. */
  readonly after: { readonly days: number; readonly ms: number };
  /** In millionths of a percent. */
  readonly approves: number;
};

export type Staff = readonly StaffMember[];

/** A gate as staff see it. It has no id, since ids differ between runs. */
export interface Matter {
  readonly kind: (typeof STAFFED_KINDS)[number];
  readonly workflow: string | null;
  readonly account: string;
  readonly step: string;
  readonly at: Instant;
  readonly person: string | null;
  readonly role: string;
  readonly maker: string | null;
}

/** What the first member who may answer will say, and when. */
export function verdictOn(
  bank: Pick<BankConfig, 'simulation' | 'clock' | 'seed' | 'calendar'>,
  matter: Matter,
): Verdict | undefined {
  const staff = bank.clock === 'simulated' ? (bank.simulation.staff as Staff | undefined) : undefined;
  const member = staff?.find((each) => mayAnswer(each, matter));
  if (!member) return undefined;
  const { kind, workflow, account, step, at } = matter;
  const digest = hash('sha256', JSON.stringify([bank.seed, kind, workflow, account, step, at]), 'buffer');
  const roll = digest.readUIntBE(0, 6) % Number(HUNDRED_PERCENT);
  return {
    at: bank.calendar.addDays(at, member.after.days) + member.after.ms,
    by: member.name,
    role: matter.role,
    intent: roll < member.approves ? 'approve' : 'reject',
  };
}

function mayAnswer({ name, kind, workflow, role }: StaffMember, matter: Matter): boolean {
  return (
    !isSamePerson(matter.maker, name) &&
    isSamePerson(matter.person ?? name, name) &&
    (kind === null || kind === matter.kind) &&
    (role === null || role === matter.role) &&
    (workflow === null || isSameWorkflow(workflow, matter.workflow ?? ''))
  );
}
