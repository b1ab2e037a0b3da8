/** What a loan does with money that it did not collect itself: payments, their reversals, and adjustments. */

import { roundAccrual } from '../../values/money/accrual.js';
import { formatAmount, parseAmount, type Amount } from '../../values/money/amount.js';
import { max, min } from '../../values/money/decimal.js';
import { cancel, close, note, type Basis, type Intent } from '../intents.js';
import type { Movement } from '../product.js';
import { chase, closingInterest, settlement } from './loan-collection.js';
import {
  afterPaying,
  interestFor,
  isAwaited,
  nextAnniversary,
  pricingDay,
  record,
  replan,
  total,
  upToDate,
  type Instalment,
  type LoanFacts,
  type Plan,
} from './loan-plan.js';

/** Where a payment went. Any more was an overpayment. */
interface Split {
  readonly toArrears: Amount;
  /** To instalments in their days of grace. */
  readonly toDue: Amount;
  readonly toNext: Amount;
  /** The number of the instalment that was next. */
  readonly next: number;
}

/** Money goes to what has fallen due, then to an awaited next instalment. The rest lowers the instalment. */
export function credited(facts: LoanFacts, amount: Amount): Intent[] {
  const { account, terms, state } = facts;
  const owed = -account.balance;
  if (settlement(owed, account.accrued) === 0n) return [closingInterest(facts, account.accrued), close()];
  const plan = upToDate(state, terms, pricingDay(facts, state), owed + amount);
  const toArrears = min(amount, total(plan.unpaid));
  const toDue = min(amount - toArrears, total(plan.inGrace));
  const spare = amount - toArrears - toDue;
  const early = plan.early ?? 0n;
  const toNext = isAwaited(facts) ? min(spare, max(nextInstalment(facts, plan, amount) - early, 0n)) : 0n;
  const after = { ...afterPaying(plan, amount), early: early + toNext || undefined };
  return [
    note(worded(facts, { toArrears, toDue, toNext, next: plan.charged + 1 })),
    ...record(facts, spare > toNext ? replan(after, terms, owed) : after, owed),
  ];
}

/** What a reversed payment had paid is owed again. The rest, like any other debit, is spread over the term. */
export function debited(facts: LoanFacts, { amount, kind, noted }: Movement): Intent[] {
  const { at, account, terms, state } = facts;
  const owed = -account.balance;
  const current = upToDate(state, terms, pricingDay(facts, state), owed + amount);
  const cleared = kind === 'reversal' && !noted && state.cleared?.by === -amount ? state.cleared : undefined;
  const { toArrears, toDue, toNext, next } = splitIn(facts, noted);

  const isStillNext = next === current.charged + 1;
  const again = new Map([
    [String(next - 1), toDue],
    [String(next), isStillNext ? 0n : toNext],
  ]);
  const inGrace = current.inGrace?.map(([number, due]): Instalment => [
    number,
    due + (again.get(number) ?? 0n),
  ]);
  const stillInGrace = total(inGrace) - total(current.inGrace);
  const overdue = toArrears + (cleared?.amount ?? 0n) + total([...again]) - stillInGrace;
  const restored: Instalment[] = overdue > 0n ? [[`reversed.${at}-${current.unpaid.length}`, overdue]] : [];
  const after = {
    ...current,
    unpaid: [...restored, ...current.unpaid],
    inGrace,
    early: (current.early ?? 0n) - (isStillNext ? toNext : 0n) || undefined,
    cleared: cleared ? undefined : current.cleared,
  };
  const isSpread = -amount > toArrears + (cleared?.amount ?? 0n) + toDue + toNext;
  const plan = isSpread ? replan(after, terms, owed) : after;
  return overdue > 0n ? [cancel('retry'), ...chase(facts, plan, owed)] : record(facts, plan, owed);
}

/** As it would have come to without the money that has just been `paid`. */
function nextInstalment(facts: LoanFacts, plan: Plan, paid: Amount): Amount {
  const { account, terms } = facts;
  if (terms.repayment === 'level') return plan.instalment;
  let accrual = account.accrued;
  for (let day = facts.day; day < nextAnniversary(facts, plan); day += 1)
    accrual += interestFor(facts, day, account.balance - paid);
  return -roundAccrual(accrual, 'half_even');
}

/** It always has `to_arrears`, so that a payment which cleared nothing is told from one with no note. */
function worded({ currency }: LoanFacts, { toArrears, toDue, toNext, next }: Split): Basis {
  return {
    to_arrears: formatAmount(toArrears, currency),
    ...(toDue + toNext > 0n && {
      to_instalment_due: formatAmount(toDue, currency),
      to_next_instalment: formatAmount(toNext, currency),
      next_instalment_number: next,
    }),
  };
}

function splitIn({ currency }: LoanFacts, noted: Basis = {}): Split {
  const amountOf = (key: string): Amount => parseAmount(String(noted[key] ?? 0), currency);
  return {
    toArrears: amountOf('to_arrears'),
    toDue: amountOf('to_instalment_due'),
    toNext: amountOf('to_next_instalment'),
    next: Number(noted.next_instalment_number ?? 0),
  };
}
