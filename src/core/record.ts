/** The facts of a bank's record, as the core gives them to a store. */

import type { Point, Setting } from '../rules/parameters/history.js';
import type { Answer } from '../rules/workflow.js';
import type { Instant } from '../values/calendar/day.js';
import { Refusal } from '../values/errors.js';
import type { Json, Values } from '../values/json.js';
import type { Accrual } from '../values/money/accrual.js';
import type { Amount } from '../values/money/amount.js';
import type { Account } from './runner/account.js';

/** Money from one account to another. Null is outside the bank. */
export interface PaymentSides {
  readonly from: string | null;
  readonly to: string | null;
  readonly amount: Amount;
}

/** One movement of a payment. A side that is outside the bank may name its ledger account; by default, `cash`. */
export interface Leg extends PaymentSides {
  readonly from_ledger?: string | undefined;
  readonly to_ledger?: string | undefined;
}

/** What few payments have, spelt as users read it. Each key is there only where it was given. */
export type PaymentDetails = Readonly<{
  from_ledger?: string;
  to_ledger?: string;
  /** The payment then has no sides of its own, and its amount is their sum. */
  legs?: readonly ShownLeg[];
  force?: true;
  type?: string;
  external_id?: string;
  metadata?: Values;
  /** A reversal has its payment's. */
  value_date?: string;
  /** Of a reversal. */
  reason?: string;
}>;

export type ShownLeg = Readonly<{
  from: string | null;
  to: string | null;
  amount: string;
  from_ledger?: string;
  to_ledger?: string;
}>;

/** The kinds of root whose data is another root's id, which no digest may count. */
export const KINDS_WITH_IDS: readonly string[] = [
  'withdrawal',
  'standing_order_skip',
  'standing_order_cancellation',
];

export type EventStatus = 'pending' | 'waiting' | 'done' | 'cancelled';

/** Who or what brought a root about. */
export interface Origin {
  readonly raisedBy: string;
  /** The checker, where it came through a gate. */
  readonly approvedBy?: string;
  /** No two roots share one. */
  readonly source: string | null;
}

export interface Root extends Point, Origin {
  readonly id: number;
  readonly kind: string;
  readonly status: EventStatus;
  readonly swept?: boolean;
  readonly account?: string | null;
  /** What else there is to say of it, as JSON text. */
  readonly data?: string | null;
  readonly workflow?: string | null;
}

export interface Payment {
  /** Its root, whose id is also the payment's. */
  readonly cause: number;
  readonly payer: Account | null;
  readonly payee: Account | null;
  readonly amount: Amount;
  readonly reference: string | null;
  readonly deferred: boolean;
  readonly reverses: number | null;
  readonly details?: PaymentDetails | undefined;
  /** The accounts of its legs, where it has legs. */
  readonly parties?: readonly Account[] | undefined;
}

export interface Opened {
  readonly account: Account;
  readonly cause: number;
  /** Customers' ids. */
  readonly holders: readonly string[];
  readonly accruedIn: Accrual;
}

export interface HoldersChange extends Pick<Opened, 'account' | 'cause' | 'holders'> {
  /** It had none, so these are taken to have held it from the start. */
  readonly isFirst: boolean;
}

export interface DecidedSetting extends Setting {
  readonly decidedAt: Instant;
  readonly decidedBy: string;
}

/** A scenario's row, or a command's payment, that the bank refused. */
export interface RefusalRow extends Point, PaymentSides {
  readonly kind: string;
  readonly refusal: Refusal;
}

export interface Block {
  readonly account: string;
  readonly reason: string;
  /** Null where the work that failed left no root. */
  readonly cause: number | null;
}

/** A pending event that runs in sequence: a continuation, a gate's timer, or a setting for one account. */
export interface DueEvent extends Point {
  readonly id: number;
  readonly root_id: number;
  readonly kind: 'continuation' | 'setting' | 'deadline' | 'staff';
  readonly account: string;
  readonly step: string | null;
  readonly data: Json;
  readonly depth: number;
  readonly workflow: string | null;
  readonly answer: Answer | null;
}
