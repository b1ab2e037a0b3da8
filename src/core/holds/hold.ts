/** A hold reserves part of an account's funds for a payment that is still to come. */

import { formatInstant, type Instant } from '../../values/calendar/day.js';
import { formatAmount, type Amount, type Currency } from '../../values/money/amount.js';

export const HOLD_STATUSES = ['held', 'captured', 'voided', 'expired'] as const;

export type HoldStatus = (typeof HOLD_STATUSES)[number];

export interface Hold {
  /** That of the root that placed it. */
  readonly id: number;
  readonly account: string;
  /** Null is outside the bank. */
  readonly to: string | null;
  readonly reference: string | null;
  readonly amount: Amount;
  /** More than the amount, if a capture had an excess. */
  readonly captured: Amount;
  readonly status: HoldStatus;
  readonly expiresAt: Instant;
}

/** A root that has captured, adjusted or voided a hold. */
export interface HoldChange {
  readonly hold: number;
  readonly cause: number;
}

/** What it still reserves. */
export function remainingOf({ status, amount, captured }: Hold): Amount {
  return status === 'held' ? amount - captured : 0n;
}

export type ShownHold = Pick<Hold, 'id' | 'account' | 'to' | 'reference' | 'status'> &
  Readonly<Record<'amount' | 'captured' | 'remaining' | 'expires_at', string>>;

export function shownHold(hold: Hold, currency: Currency): ShownHold {
  const { id, account, to, reference, status } = hold;
  return {
    id,
    account,
    to,
    status,
    amount: formatAmount(hold.amount, currency),
    captured: formatAmount(hold.captured, currency),
    remaining: formatAmount(remainingOf(hold), currency),
    expires_at: formatInstant(hold.expiresAt),
    reference,
  };
}

/** The reply to a command that has left the hold so. */
export function holdReply(
  hold: Hold,
  currency: Currency,
  root: { readonly id: number; readonly at: Instant },
): ShownHold & { readonly cause_id: number; readonly at: string } {
  return Object.assign(shownHold(hold, currency), { cause_id: root.id, at: formatInstant(root.at) });
}
