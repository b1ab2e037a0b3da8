/** The clauses that every deposit account shares. */

import { z } from 'zod';
import { DAY_COUNTS } from '../../values/calendar/day-count.js';
import type { Day } from '../../values/calendar/day.js';
import { roundAccrual, type Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import type { Rate } from '../../values/money/rate.js';
import { accrue, arrears, post, postInterest, refuse, type Intent } from '../intents.js';
import type { AccountFacts, Opening } from '../product.js';

export const dayCount = z.enum(DAY_COUNTS).default('act/365');

/** Takes the opening balance from cash, and takes over what it has accrued. */
export function bringIn({ balance, accrued }: Opening): Intent[] {
  return [post({ step: 'open', amount: balance, ledgerAccount: 'cash' }), accrue(accrued)];
}

/** Posts an accrual's whole minor units, and carries the rest. */
export function applyInterest(step: string, accrual: Accrual, rate?: Rate, valueDate?: Day): Intent {
  return postInterest({ step, accrual, rounding: 'toward_zero', remainder: 'carry', rate, valueDate });
}

/** Whether a credit does no more than repay an overdrawn account. No limit on deposits may stand in its way. */
export function repays({ balance }: AccountFacts, amount: Amount): boolean {
  return balance + amount <= 0n;
}

/** For an account with no overdraft, whose balance is about to change `by` this: all that it owes is in arrears. */
export function overdrawn(account: AccountFacts, by: Amount = 0n): Intent[] {
  const owed = account.balance + by < 0n ? -(account.balance + by) : 0n;
  return owed === account.arrears ? [] : [arrears(owed)];
}

/** Interest that was earned before an account was overdrawn repays some of its arrears when it is applied. */
export function lessInterest(account: AccountFacts, accrual: Accrual): Intent[] {
  const isOverdrawn = account.arrears > 0n && account.arrears === -account.balance;
  return isOverdrawn ? overdrawn(account, roundAccrual(accrual, 'toward_zero')) : [];
}

export function insufficientFunds(account: AccountFacts): Intent {
  return refuse('insufficient_funds', `${account.id} does not have that much available`);
}

export function negativeOpening(account: AccountFacts): Intent {
  return refuse('negative_balance', `${account.id} cannot open overdrawn`);
}
