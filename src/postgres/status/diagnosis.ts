/** Why a bank is not at rest, what is wrong with it, and what a person can do about each. */

import { z } from 'zod';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { Warning } from '../bank/warning.js';
import type { TickPlan } from '../timeline/tick.js';
import type { Timeline } from '../timeline/timeline.js';
import type { LockOwner } from './processes.js';
import type { Status } from './status.js';

export const WaitingOn = z.enum([
  'lock',
  'blocked_accounts',
  'workers',
  'coordinator',
  'pass',
  'cascade',
  'sequence',
  'gates',
  'resume',
]);

export type WaitingOn = z.infer<typeof WaitingOn>;

export interface Symptoms extends Omit<Status, 'waiting_on' | 'healthy' | 'warnings'> {
  readonly timeline: Timeline;
  readonly plan: TickPlan;
  readonly holders: readonly LockOwner[];
  readonly broken: { readonly count: number; readonly first: Day | null };
}

/** No batch of the sequence holds the bank's lock for this long. */
const STUCK_SECONDS = 3;

/** Daybook's own statements get longer, since closing a day reads the whole book. */
const BUSY_SECONDS = 60;

/** A pass over ten million accounts ends well within this. */
const OVERDUE_SECONDS = 600;

export function diagnose(symptoms: Symptoms): Pick<Status, 'waiting_on' | 'warnings'> {
  // What a pause keeps back is no fault of the fleet's.
  const { paused, plan, timeline, owed } = symptoms;
  if (paused && !plan.move && plan.work.length === 0 && !timeline.blocked && owed.gates === 0) {
    const idle = { ...symptoms, at_rest: true, oldest_owed_seconds: null };
    return { waiting_on: 'resume', warnings: warningsOf(idle) };
  }
  return { waiting_on: waitingOn(symptoms), warnings: warningsOf(symptoms) };
}

function warningsOf(symptoms: Symptoms): Warning[] {
  const checks = [stuckLock, noWorkers, noCoordinator, blockedAccounts, overdue, brokenCloses];
  return checks.flatMap((check) => check(symptoms) ?? []);
}

function waitingOn(symptoms: Symptoms): WaitingOn | null {
  const { plan, timeline, at_rest, pass, owed } = symptoms;
  if (at_rest && (!plan.move || symptoms.clock === 'wall')) return null;
  if (stuckLock(symptoms)) return 'lock';
  if (timeline.blocked && !plan.move && !hasRunnableWork(symptoms)) return 'blocked_accounts';
  if (noWorkers(symptoms)) return 'workers';
  if (plan.move) return 'coordinator';
  if (plan.work.some(({ kind }) => kind === 'root')) return pass ? 'pass' : 'cascade';
  return plan.work.length === 0 && owed.gates > 0 ? 'gates' : 'sequence';
}

/** Apart from trying blocked accounts again. */
function hasRunnableWork({ plan, timeline }: Symptoms): boolean {
  return plan.work.some(({ kind }) => kind === 'root' || !timeline.retry_due);
}

function stuckLock({ holders }: Symptoms): Warning | undefined {
  const stuck = holders.find(({ application, state, seconds }) => {
    const isBusy = state === 'active' && application.startsWith('daybook ');
    return seconds >= (isBusy ? BUSY_SECONDS : STUCK_SECONDS);
  });
  return stuck && lockWarning(stuck);
}

export function lockWarning({ backend, application, state, seconds, waiters }: LockOwner): Warning {
  return {
    code: 'lock_held',
    message:
      `Postgres session ${backend} (${application || 'no name'}) holds a lock that the bank needs, with ${waiters} ` +
      `waiting. Its transaction is ${seconds} s old, and it is ${state ?? "another role's"}.`,
    next: `If it is stuck, end it: select pg_terminate_backend(${backend}). The bank's own work is replayed.`,
  };
}

/** A simulation that stands short of its target with nothing owed has only been stopped. */
function noWorkers({ at_rest, workers, clock }: Symptoms): Warning | undefined {
  if (at_rest || workers > 0) return undefined;
  return {
    code: 'no_workers',
    message: 'Work is owed, and no worker is connected.',
    next: start('worker', clock),
  };
}

function noCoordinator({ at_rest, coordinators, clock }: Symptoms): Warning | undefined {
  if (at_rest || coordinators > 0) return undefined;
  const message = 'Work is owed, and no coordinator is connected to send it or to move the clock.';
  return { code: 'no_coordinator', message, next: start('coordinator', clock) };
}

function start(role: string, clock: Status['clock']): string {
  return `Start one with daybook ${role}, or ${clock === 'wall' ? 'daybook serve' : 'resume with daybook run SCENARIO'}.`;
}

function blockedAccounts({ blocked: [first], blocked_count }: Symptoms): Warning | undefined {
  if (!first) return undefined;
  const who =
    blocked_count === 1
      ? `Account ${first.account} is`
      : `${blocked_count} accounts, such as ${first.account}, are`;
  return {
    code: 'accounts_blocked',
    message: `${who} blocked: ${first.reason}`,
    next: 'Start workers that have the fixed rules; daybook accounts retry skips the wait. daybook accounts blocked lists them.',
  };
}

function overdue({ oldest_owed_seconds: seconds, workers, blocked_count }: Symptoms): Warning | undefined {
  if (seconds === null || seconds < OVERDUE_SECONDS || workers === 0 || blocked_count > 0) return undefined;
  return {
    code: 'overdue',
    message: `The oldest owed event has waited ${Math.round(seconds / 60)} minutes, though workers are connected.`,
    next: "If the figures move between two calls of daybook status, add workers. If not, read the workers' logs.",
  };
}

function brokenCloses({ broken: { count, first } }: Symptoms): Warning | undefined {
  if (first === null) return undefined;
  return {
    code: 'not_reconciled',
    message: `The close of ${formatDay(first)}${count > 1 ? `, and ${count - 1} more,` : ''} did not reconcile.`,
    next: 'daybook verify names the accounts whose positions and postings differ.',
  };
}
