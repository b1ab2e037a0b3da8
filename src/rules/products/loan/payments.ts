/** What a loan does with money that it did not collect itself: payments, and adjustments that credit it. */

import { formatDay, parseDay, type Day } from '../../../values/calendar/day.js';
import { formatAmount, parseAmount, type Amount } from '../../../values/money/amount.js';
import { max, min } from '../../../values/money/decimal.js';
import { close, note, refuse, type Basis, type Intent } from '../../intents.js';
import type { Movement } from '../../product.js';
import { afterPaying, announcePaid, clearedBy, dueDayOf, interestDue } from './arrears.js';
import { closingInterest, isAwaited, settlement } from './collection.js';
import { chargeFee, countOverpaid, earlyCharge, freeToOverpay, inYearOfFix } from './fees.js';
import {
  amended,
  notYetDue,
  total,
  type Instalment,
  type LoanFacts,
  type Plan,
  type Surplus,
} from './plan.js';
import { afterOverpaying, comingAmount, currentPlan, record } from './repayment.js';
import { unrecovered } from './write-off.js';

/** Where a payment went. Any more was an overpayment. */
export interface Split {
  readonly toArrears: Amount;
  /** To instalments in their days of grace. */
  readonly toDue: Amount;
  readonly toFees: Amount;
  readonly toNext: Amount;
  /** To the charge for repaying early, which the payment itself incurred. */
  readonly charge: Amount;
  /** Where there is a charge: the first part of the overpayment, which was free of it, and the part that bore it. */
  readonly free: Amount;
  readonly chargedOn: Amount;
  /** The number of the instalment that was next. */
  readonly next: number;
  /** The number of its own surplus, or with none, of the last before it. */
  readonly surplus: number;
  /** The day of the oldest instalment that it paid, if it paid any. */
  readonly since: Day | undefined;
}

/** Uses of money that are no one instalment, numbered so that they sort among the instalments. */
export const [ARREARS, FEES, OVERPAYMENT] = ['0', '0.5', '99999'];

/** A payment bounces within days, so only the latest are kept. */
const SURPLUSES_KEPT = 12;

type Credit = Pick<Movement, 'amount' | 'kind' | 'ledgerAccount'>;

/**
 * Money goes to what has fallen due, then to fees, then to an awaited next instalment, and the rest to principal.
 * `owed` and `plan` are from before it. The bank's own credits incur no charge, and one out of its fees
 * refunds late fees first.
 */
function allot(facts: LoanFacts, plan: Plan, owed: Amount, credit: Credit): Split {
  const { amount, kind, ledgerAccount } = credit;
  const refunded =
    kind === 'adjustment' && ledgerAccount === 'fee_income' ? min(amount, plan.fees ?? 0n) : 0n;
  const toArrears = min(amount - refunded, total(plan.unpaid));
  const toDue = min(amount - refunded - toArrears, total(plan.inGrace));
  const toFees = min(amount - toArrears - toDue, plan.fees ?? 0n);
  const spare = amount - toArrears - toDue - toFees;
  const toNext = isAwaited(facts)
    ? min(spare, max(comingAmount(facts, plan, -owed) - (plan.early ?? 0n), 0n))
    : 0n;
  const principal = notYetDue(plan, min(owed, settlement(owed, facts.account.accrued)));
  const repaid = min(spare, principal) - toNext;
  const charge = kind === 'adjustment' ? 0n : earlyCharge(facts, plan, repaid);
  const free = charge > 0n ? freeToOverpay(facts, plan) : 0n;
  const chargedOn = charge > 0n ? repaid - free : 0n;
  const oldest = plan.unpaid[0] ?? plan.inGrace?.find(([, left]) => left > 0n);
  const surplus = (plan.surpluses?.at(-1)?.[0] ?? 0) + (spare > charge ? 1 : 0);
  const since = oldest && dueDayOf(facts, oldest);
  return {
    toArrears,
    toDue,
    toFees,
    toNext,
    charge,
    free,
    chargedOn,
    next: plan.charged + 1,
    surplus,
    since,
  };
}

function planBefore(facts: LoanFacts, owed: Amount): Plan {
  return inYearOfFix(facts, currentPlan(facts, owed), facts.day, owed);
}

/** The payment that would close the loan now. */
export function toSettle(facts: LoanFacts, kind: Movement['kind'] = 'payment'): Amount {
  const { account, terms } = facts;
  if (facts.hasKept('writtenOff') && facts.state.writtenOff) return unrecovered(facts.state.writtenOff);
  const owed = -account.balance;
  const plain = settlement(owed, account.accrued);
  if (terms.early_repayment_charge === undefined) return plain;
  return plain + allot(facts, planBefore(facts, owed), owed, { amount: plain, kind }).charge;
}

export function refuseExcess(facts: LoanFacts, { amount, kind }: Movement): Intent[] {
  const most = toSettle(facts, kind);
  if (amount < 0n || amount <= most) return [];
  return [refuse('more_than_owed', `${formatAmount(most, facts.currency)} settles ${facts.account.id}`)];
}

export function credited(facts: LoanFacts, movement: Movement): Intent[] {
  const { amount, kind, counterparty } = movement;
  const { day, account } = facts;
  const plan = planBefore(facts, amount - account.balance);
  const split = allot(facts, plan, amount - account.balance, movement);
  const { toArrears, toDue, toFees, toNext, charge, next, surplus } = split;
  const owed = charge - account.balance;
  const over = amount - toArrears - toDue - toFees - toNext - charge;
  let after = amended(afterPaying(plan, toArrears + toDue), {
    early: (plan.early ?? 0n) + toNext || undefined,
    fees: (plan.fees ?? 0n) - toFees || undefined,
  });
  const noted = note(worded(facts, split, interestDue(plan) - interestDue(after)));
  const first = [noted, ...clearedBy(plan, amount).map((each) => announcePaid(facts, each, counterparty))];
  if (charge > 0n) first.push(chargeFee('early_repayment_charge', charge));
  if (settlement(owed, account.accrued) === 0n)
    return [...first, closingInterest(facts, account.accrued), close()];

  if (toNext + over > 0n) {
    const uses = withoutZeros([
      [String(next), toNext],
      [OVERPAYMENT, over],
    ]);
    const earlier = plan.surpluses?.slice(1 - SURPLUSES_KEPT) ?? [];
    after = amended(after, { surpluses: [...earlier, [surplus, uses] satisfies Surplus] });
  }
  if (kind !== 'adjustment') after = countOverpaid(after, day, over + charge);
  return [...first, ...record(facts, over > 0n ? afterOverpaying(facts, after, owed, over) : after, owed)];
}

export function withoutZeros(uses: readonly Instalment[]): Instalment[] {
  return uses.filter(([, amount]) => amount !== 0n);
}

/** It always has `to_arrears`, so that a payment which cleared nothing is told from one with no note. */
function worded({ currency }: LoanFacts, split: Split, interest: Amount): Basis {
  const { toArrears, toDue, toFees, toNext, charge, free, chargedOn, next, surplus, since } = split;
  const shown = (amount: Amount): string => formatAmount(amount, currency);
  return {
    to_arrears: shown(toArrears),
    ...(toDue + toNext > 0n && {
      to_instalment_due: shown(toDue),
      to_next_instalment: shown(toNext),
      next_instalment_number: next,
    }),
    ...(since !== undefined && {
      due: formatDay(since),
      interest: shown(interest),
      principal: shown(toArrears + toDue - interest),
    }),
    ...(toFees > 0n && { fees: shown(toFees) }),
    ...(charge > 0n && {
      early_repayment_charge: shown(charge),
      free_of_charge: shown(free),
      charged_on: shown(chargedOn),
    }),
    ...(surplus > 0 && { surplus_number: surplus }),
  };
}

/** Reads back what `worded` noted, with the interest in the instalments that were paid. */
export function splitIn({ currency }: LoanFacts, noted: Basis = {}): Split & { readonly interest: Amount } {
  const amountOf = (key: string): Amount => parseAmount(String(noted[key] ?? 0), currency);
  return {
    toArrears: amountOf('to_arrears'),
    toDue: amountOf('to_instalment_due'),
    toFees: amountOf('fees'),
    toNext: amountOf('to_next_instalment'),
    charge: amountOf('early_repayment_charge'),
    free: amountOf('free_of_charge'),
    chargedOn: amountOf('charged_on'),
    interest: amountOf('interest'),
    next: Number(noted.next_instalment_number ?? 0),
    surplus: Number(noted.surplus_number ?? 0),
    since: noted.due === undefined ? undefined : parseDay(String(noted.due)),
  };
}
