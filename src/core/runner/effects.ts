import type { Day, Instant } from '../../values/calendar/day.js';
import type { Accrual, Rounding } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import type { Rate } from '../../values/money/rate.js';
import type { Json, Values } from '../../values/json.js';
import type { KeyChange, Point } from '../../rules/parameters/history.js';
import type { Account } from './account.js';
import type { Instance } from './instance.js';
import type { ChangeType } from '../../values/change-types.js';

/** The ledger accounts that Daybook itself posts to. Rules and adjustments may name others. */
export const LEDGER = {
  cash: 'cash',
  /** Both sides of a movement between accounts pass through here, so it always sums to zero. */
  transfers: 'transfers',
  interestExpense: 'interest_expense',
  interestIncome: 'interest_income',
  feeIncome: 'fee_income',
  /** Where the money of an account that was set aside waits for someone to settle it. */
  suspense: 'suspense',
} as const;

/** Whether a posting moves money in or out of its account, as opposed to interest, a fee or a write-off. */
export function isMoney({ ledgerAccount }: Pick<Posting, 'ledgerAccount'>): boolean {
  return ledgerAccount === LEDGER.cash || ledgerAccount === LEDGER.transfers;
}

/** The circumstances in which a piece of work runs. */
export interface EventContext {
  /** The root that every effect will name. */
  readonly cause: number;
  /** The root itself, or the continuation of it that is running. */
  readonly event: number;
  /** The event's own instant, which rules see. */
  readonly at: Instant;
  /** The clock's instant and day, when effects are booked. Later than `at` only for overdue work. */
  readonly now: Instant;
  readonly today: Day;
  /** Where a change made now stands among the others at its instant. */
  readonly ordinal: number;
  /** How many continuations have led to this one without time passing. */
  readonly depth: number;
}

export interface Posting {
  readonly account: Account;
  readonly context: EventContext;
  readonly step: string;
  readonly amount: Amount;
  /** The account's balance after it. */
  readonly balance: Amount;
  readonly valueDate: Day;
  readonly ledgerAccount: string;
  readonly counterparty: Account | null;
  readonly rules: string;
  readonly interest: { accrual: Accrual; rounding: Rounding; rate: Rate | null } | null;
  /** JSON text. */
  readonly basis: string | null;
}

export interface Parked {
  readonly account: string;
  readonly context: EventContext;
  /** Null for a human step. */
  readonly at: Instant | null;
  readonly ordinal: number;
  readonly step: string;
  /** JSON text. */
  readonly data: string | null;
  readonly depth: number;
  /** The version that answers it; null where the account's product does. */
  readonly workflow: string | null;
  /** It is `cancelled` only as it is stored, where a later intent has cancelled it. */
  readonly status: 'pending' | 'waiting' | 'cancelled';
  readonly question?: Question;
}

/** What a human step asks, and of whom. */
export interface Question {
  readonly text: string;
  readonly details: Values;
  readonly person: string | null;
  readonly role: 'checker' | 'admin';
  readonly until: Instant | null;
  /** Who started the instance, and so may not answer. */
  readonly maker: string;
}

export interface Outgoing {
  readonly account: string;
  readonly context: EventContext;
  /** Where a gate holds it, this begins `draft:` or `action:`, so that it can meet no continuation's. */
  readonly step: string;
  readonly endpoint: string;
  readonly type: string;
  readonly data: Json;
  /** The kind of gate that holds it, if one does. */
  readonly gatedAs: 'draft' | 'action' | null;
  /** A draft that is sent at once on approval. */
  readonly once: boolean;
  /** Null where a product sends it. */
  readonly instance: Instance | null;
}

export interface Cancellation {
  readonly account: string;
  /** A step or its leading part; null is every step. */
  readonly step: string | null;
  /** The instance, hold or order whose steps it reaches. With none it reaches the product's, or for a closing, everyone's. */
  readonly instance: number | null;
  /** How many continuations had been parked before it. It does not reach later ones. */
  readonly parkedBefore: number;
}

export interface OwnSetting extends KeyChange {
  readonly account: Account;
  readonly context: EventContext;
}

/** A deferred payment that will never be paid. */
export interface FailedPayment {
  readonly payment: number;
  readonly payer: Account;
  readonly at: Instant;
  readonly code: string;
  readonly detail: string;
}

/** A change that no posting shows. */
export interface Announcement {
  readonly type: ChangeType;
  readonly account: string | null;
  readonly cause: number;
  readonly at: Instant;
  readonly data: object;
  /** How many postings had been made before it, which gives its place in the feed. */
  readonly postingsBefore: number;
}

/** What the runner has decided and nobody has yet stored. */
export class Effects {
  readonly postings: Posting[] = [];
  readonly parked: Parked[] = [];
  readonly cancellations: Cancellation[] = [];
  readonly settings: OwnSetting[] = [];
  readonly messages: Outgoing[] = [];
  readonly failures: FailedPayment[] = [];
  readonly announcements: Announcement[] = [];

  get count(): number {
    return this.postings.length + this.parked.length + this.cancellations.length + this.settings.length;
  }

  mark(): Mark {
    return {
      postings: this.postings.length,
      parked: this.parked.length,
      cancellations: this.cancellations.length,
      settings: this.settings.length,
      messages: this.messages.length,
      failures: this.failures.length,
      announcements: this.announcements.length,
    };
  }

  rewind(mark: Mark): void {
    shorten(this.postings, mark.postings);
    shorten(this.parked, mark.parked);
    shorten(this.cancellations, mark.cancellations);
    shorten(this.settings, mark.settings);
    shorten(this.messages, mark.messages);
    shorten(this.failures, mark.failures);
    shorten(this.announcements, mark.announcements);
  }
}

/** Setting `length` is a call out of compiled code, and a sweep rewinds for every account. */
function shorten(list: unknown[], length: number): void {
  while (list.length > length) list.pop();
}

export type Mark = Record<
  'postings' | 'parked' | 'cancellations' | 'settings' | 'messages' | 'failures' | 'announcements',
  number
>;

/** The step of the continuation that ends a hold. No rule can name it, since it has a space. */
export const HOLD_EXPIRY = 'hold expiry';

/** A standing order's steps begin with these: one for each of its dates, and one for each later try. */
export const ORDER_RUN = 'standing order';
export const ORDER_RETRY = `${ORDER_RUN} retry`;

export function isOrderStep(step: string | null): boolean {
  return step !== null && step.startsWith(ORDER_RUN);
}

/** Whether Daybook runs it itself, with no product's or workflow's rules to answer it. */
export function isOwnStep(step: string | null): boolean {
  return step === HOLD_EXPIRY || isOrderStep(step);
}

/** Whose step a continuation is: an instance's, a hold's or an order's, by its root, or with null, the product's. */
export function ownerOf(
  { workflow, step }: { workflow: string | null; step: string | null },
  root: number,
): number | null {
  return workflow === null && !isOwnStep(step) ? null : root;
}

export function cancels(cancellation: Cancellation, step: string, owner: number | null): boolean {
  if (cancellation.step === null && cancellation.instance === null) return true;
  if (cancellation.instance !== owner) return false;
  return isStepOf(step, cancellation.step);
}

/** `retry` is a step of itself, and so is `retry.2`. Every step is one of null. */
export function isStepOf(step: string, leading: string | null): boolean {
  return leading === null || step === leading || step.startsWith(`${leading}.`);
}

export function pointOf(context: EventContext): Point {
  return { at: context.now, ordinal: context.ordinal };
}

/** In place of an account's id, which is never zero. */
export const MESSAGE = 0;

/** An effect, by what its key is made of. */
export interface UsedStep {
  readonly account: string;
  readonly accountId: number | null;
  readonly step: string;
  readonly context: EventContext;
}

export function stepsOf(effects: Effects): UsedStep[] {
  return [
    ...effects.postings.map(({ account, step, context }) => {
      return { account: account.name, accountId: account.id, step, context };
    }),
    ...effects.parked.map(({ account, step, context }) => ({ account, accountId: null, step, context })),
    ...effects.messages.map(({ account, step, context }) => ({ account, accountId: MESSAGE, step, context })),
  ];
}
