/** The clauses that every deposit account shares. */

import { z } from 'zod';
import { DAY_COUNTS } from '../../values/calendar/day-count.js';
import type { Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import type { Rate } from '../../values/money/rate.js';
import { accrue, post, postInterest, refuse, type Intent } from '../intents.js';
import type { AccountFacts, Opening } from '../product.js';

export const dayCount = z.enum(DAY_COUNTS).default('act/365');

/** Takes the opening balance from cash, and takes over what it has accrued. */
export function bringIn({ balance, accrued }: Opening): Intent[] {
  return [post({ step: 'open', amount: balance, ledgerAccount: 'cash' }), accrue(accrued)];
}

/** Posts an accrual's whole minor units, and carries the rest. */
export function applyInterest(step: string, accrual: Accrual, rate?: Rate): Intent {
  return postInterest({ step, accrual, rounding: 'toward_zero', remainder: 'carry', rate });
}

/** Whether a credit does no more than repay an overdrawn account. No limit on deposits may stand in its way. */
export function repays({ balance }: AccountFacts, amount: Amount): boolean {
  return balance + amount <= 0n;
}

export function insufficientFunds(account: AccountFacts): Intent {
  return refuse('insufficient_funds', `${account.id} does not have that much available`);
}

export function negativeOpening(account: AccountFacts): Intent {
  return refuse('negative_balance', `${account.id} cannot open overdrawn`);
}
