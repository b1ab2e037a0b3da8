/** What a store keeps of an account's past, so that it can be run again for a value date. */

import type { Day, Instant } from '../values/calendar/day.js';
import type { Accrual } from '../values/money/accrual.js';
import type { Amount } from '../values/money/amount.js';
import type { Account } from './runner/account.js';
import type { Parked } from './runner/effects.js';

/** An account's figures at the end of a day, before that day's interest. */
export interface KeptPosition extends Pick<Account, 'balance' | 'accrued' | 'arrears' | 'state'> {
  readonly day: Day;
}

export interface KeptOpening {
  readonly cause: number;
  readonly at: Instant;
  readonly accrued: Accrual;
  readonly isFromScenario: boolean;
}

/** A posting that is neither interest nor made by a sweep. A deferred payment is given as one too. */
export interface PastPosting {
  readonly cause: number;
  readonly event: number;
  /** When it was booked; or where `isByRules`, the instant that the rules saw. */
  readonly at: Instant;
  readonly valueDate: Day;
  readonly step: string;
  readonly amount: Amount;
  readonly ledgerAccount: string;
  readonly counterparty: string | null;
  /** Its event is the account's own opening, setting, act or continuation. */
  readonly isByRules: boolean;
  readonly isDeferred: boolean;
  /** These are its payment's, where it has one. */
  readonly type: string | null;
  readonly reference: string | null;
  readonly reverses: number | null;
}

/** The kinds of root that change an account through its rules, with no payment and no setting. */
export const ACT_KINDS: readonly string[] = ['action', 'link'];

/** An action that was taken on the account, or a change of its link. */
export interface PastAct {
  readonly cause: number;
  readonly at: Instant;
  readonly kind: string;
  /** Its root's, as JSON text. */
  readonly data: string;
}

export interface PastContinuation extends Pick<Parked, 'ordinal' | 'step' | 'data' | 'depth'> {
  readonly at: Instant;
}

export interface History {
  /** The last position that is kept from before the day asked for, or with none, the account's opening. */
  readonly start: KeptPosition | KeptOpening;
  /** Those of its product that were parked then, but for any that have been cancelled since. */
  readonly parked: readonly PastContinuation[];
  /** Since the start, in order. */
  readonly postings: readonly PastPosting[];
  readonly acts: readonly PastAct[];
  /** When it last ceased to be pending, if it has. */
  readonly approvedAt: Instant | undefined;
}

/** A value date that has been corrected for. Positions from that day until the day of booking do not show it. */
export interface Corrected {
  readonly valueDate: Day;
  readonly bookedOn: Day;
}

/** The day and the account that a look-up of `history` asks about. */
export function historyAsked(key: string): { day: Day; name: string } {
  return { day: parseInt(key, 10), name: key.slice(key.indexOf(' ') + 1) };
}
