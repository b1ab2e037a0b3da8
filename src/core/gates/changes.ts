/**
 * What one batch does to gates and the outbox: noted in memory, and stored in bulk in its transaction. An attempt
 * that fails does not undo any of it, so call these once the attempt has succeeded.
 */

import type { Point } from '../../rules/parameters/history.js';
import type { Instant } from '../../values/calendar/day.js';
import { listOf } from '../../values/collections.js';
import { ordinalOf } from '../ordinal.js';
import type { DueEvent } from '../record.js';
import { isStepOf, type EventContext } from '../runner/effects.js';
import type { Closing, Content, NewGate, NewMessage, Resolution } from './terms.js';

/** A gate has the key of the event that waits on it. */
export interface GateKey {
  readonly cause: number;
  /** Empty where it is about no one account. */
  readonly account: string;
  readonly step: string;
}

type Described = Pick<NewGate, 'title' | 'payload' | 'subject' | 'maker' | 'person' | 'role' | 'deadline'>;

/**
 * A question's waiting event is the continuation that the batch parks as `step`. Once resolved it falls due, with
 * `{ outcome, by, value }` as its `answer`. Any other kind parks a `decision` event under that step. A deadline is
 * parked as `step:deadline`, and a verdict in its place as `step:staff`.
 */
export interface GateOpening extends Described {
  readonly kind: 'proposal' | 'question' | 'draft' | 'action';
  /** Only where it was taken beforehand. */
  readonly id?: number;
  readonly context: EventContext;
  readonly account: string;
  readonly step: string;
  /** What a draft or an action holds. */
  readonly message?: Content;
  /** The version that asks a question. */
  readonly workflow?: string | null;
  /** Only where it comes before any deadline. */
  readonly verdict?: Verdict;
}

/** How a simulation's staff will resolve a gate, and when. */
export interface Verdict extends Resolution {
  readonly at: Instant;
}

export interface OpenedGate extends GateOpening {
  closed?: Closing;
}

export interface Withdrawal extends Omit<GateKey, 'step'> {
  /** A step or its leading part; null is every step. */
  readonly step: string | null;
  readonly at: Instant;
}

/** An answered step runs after the continuations that were already due at its instant. */
export const ANSWERED_ORDINAL = ordinalOf('opening') - 1;

/** The key of the gate that a deadline or a verdict is for. */
export function gateKeyOf({
  root_id: cause,
  account,
  step,
}: Pick<DueEvent, 'root_id' | 'account' | 'step'>): GateKey {
  return { cause, account, step: step?.slice(0, step.lastIndexOf(':')) ?? '' };
}

/** What a deadline or a verdict decides; null where it escalates. */
export function resolutionOf({ kind, data }: DueEvent): Resolution | null {
  if (kind === 'staff') return data as Pick<Resolution, 'intent' | 'by' | 'role'>;
  return data === null ? { intent: 'reject', by: 'deadline', role: null } : null;
}

/** What the gates need of their batch. */
interface BatchClock {
  readonly now: Instant;
  stopAt(point: Point): void;
}

export class GateChanges {
  readonly opened: OpenedGate[] = [];
  /** The roots that they were opened under. */
  readonly roots = new Set<number>();
  readonly messages: NewMessage[] = [];
  /** By subject: the instant at which a stored gate gives way. */
  readonly superseded = new Map<string, Instant>();
  readonly withdrawals: Withdrawal[] = [];
  /** By account: the instant at which it closed. */
  readonly closings = new Map<string, Instant>();
  readonly resolutions = new Map<string, GateKey & Resolution & { readonly at: Instant }>();
  readonly escalations: GateKey[] = [];
  readonly #batch: BatchClock;
  readonly #byAccount = new Map<string, OpenedGate[]>();
  readonly #bySubject = new Map<string, OpenedGate>();
  readonly #byPlace = new Map<string, { opened: OpenedGate[]; withdrawals: Withdrawal[] }>();

  constructor(batch: BatchClock) {
    this.#batch = batch;
  }

  /** Supersedes the open gate that has the same subject, if there is one. */
  open(opening: GateOpening): void {
    const gate: OpenedGate = { ...opening };
    const { subject, context, account } = gate;
    if (subject) {
      this.#supersede(subject);
      this.#bySubject.set(subject, gate);
    }
    this.opened.push(gate);
    this.roots.add(context.cause);
    this.#at({ cause: context.cause, account }).opened.push(gate);
    if (account) listOf(this.#byAccount, account).push(gate);
    const timer = gate.verdict ?? gate.deadline;
    if (timer) this.#batch.stopAt({ at: timer.at, ordinal: ordinalOf('continuation') });
  }

  /** Queues a message that needs nobody's word. Its step must be new to the root and account. */
  send({ cause, now }: EventContext, account: string, step: string, content: Content): void {
    this.messages.push({ ...content, cause, at: now, account, step });
  }

  #supersede(subject: string): void {
    const at = this.#batch.now;
    const earlier = this.#bySubject.get(subject);
    if (earlier) earlier.closed ??= { status: 'superseded', at };
    else if (!this.superseded.has(subject)) this.superseded.set(subject, at);
  }

  /** Closes the open gates so far that match, cancels their events and discards what they hold. */
  withdraw(cause: number, account: string, step: string | null): void {
    const withdrawal = { cause, account, step, at: this.#batch.now };
    const place = this.#at(withdrawal);
    place.withdrawals.push(withdrawal);
    this.withdrawals.push(withdrawal);
    for (const gate of place.opened) {
      if (isWithdrawnBy(withdrawal, gate.step)) gate.closed ??= { status: 'withdrawn', at: withdrawal.at };
    }
  }

  /** Withdraws every gate so far about an account that has closed. */
  withdrawAll(account: string): void {
    const at = this.#batch.now;
    this.closings.set(account, at);
    for (const gate of this.#byAccount.get(account) ?? []) gate.closed ??= { status: 'withdrawn', at };
  }

  /** Resolves a gate at the batch's instant, unless it has closed or this is its maker. The caller vouches for the role. */
  resolve(key: GateKey, resolution: Resolution): void {
    if (this.hasClosed(key)) return;
    this.record(key, resolution);
    this.#batch.stopAt({ at: this.#batch.now, ordinal: ANSWERED_ORDINAL });
  }

  /** Resolves a gate that was open, and leaves nothing due: it is no question, or its step has been run. */
  record(key: GateKey, resolution: Resolution): void {
    this.resolutions.set(nameOf(key), { ...key, ...resolution, at: this.#batch.now });
  }

  /** Runs a deadline's event, or a verdict's. False if an earlier item closed its gate, which cancels the event instead. */
  meetDeadline(event: DueEvent): boolean {
    const [key, resolution] = [gateKeyOf(event), resolutionOf(event)];
    if (this.hasClosed(key)) return false;
    if (!resolution) this.escalations.push(key);
    else if (event.kind === 'staff') this.record(key, resolution);
    else this.resolve(key, resolution);
    return true;
  }

  hasClosed(key: GateKey): boolean {
    if (this.resolutions.has(nameOf(key))) return true;
    const { opened, withdrawals } = this.#at(key);
    const own = opened.find(({ step }) => step === key.step);
    if (own) return own.closed !== undefined;
    return this.closings.has(key.account) || withdrawals.some((each) => isWithdrawnBy(each, key.step));
  }

  #at({ cause, account }: Omit<GateKey, 'step'>): { opened: OpenedGate[]; withdrawals: Withdrawal[] } {
    const name = `${cause}:${account}`;
    const place = this.#byPlace.get(name) ?? { opened: [], withdrawals: [] };
    this.#byPlace.set(name, place);
    return place;
  }
}

export function nameOf({ cause, account, step }: GateKey): string {
  return `${cause}:${step}:${account}`;
}

export function isWithdrawnBy({ step }: Withdrawal, gateStep: string): boolean {
  return isStepOf(gateStep, step);
}

/** The event that ends a gate if nobody else does: a verdict of the staff, or else its deadline. */
export function timerOf({ step, workflow = null, deadline, verdict }: GateOpening): Timer | null {
  if (verdict) {
    const data = JSON.stringify({ intent: verdict.intent, by: verdict.by, role: verdict.role });
    return { kind: 'staff', at: verdict.at, step: `${step}:staff`, workflow, data };
  }
  if (!deadline) return null;
  const data = deadline.escalateTo ? JSON.stringify({ escalate_to: deadline.escalateTo }) : null;
  return { kind: 'deadline', at: deadline.at, step: `${step}:deadline`, workflow, data };
}

export interface Timer {
  readonly kind: 'staff' | 'deadline';
  readonly at: Instant;
  readonly step: string;
  readonly workflow: string | null;
  /** JSON text. */
  readonly data: string | null;
}
