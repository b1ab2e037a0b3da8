/** What a loan does with money that it did not collect itself: payments, their reversals, and adjustments. */

import { roundAccrual } from '../../values/money/accrual.js';
import { formatAmount, parseAmount, type Amount } from '../../values/money/amount.js';
import { max, min } from '../../values/money/decimal.js';
import { cancel, close, note, type Basis, type Intent } from '../intents.js';
import type { Movement } from '../product.js';
import { chase, closingInterest, settlement } from './loan-collection.js';
import {
  afterPaying,
  agree,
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
  type Surplus,
} from './loan-plan.js';

/** Where a payment went. Any more was an overpayment. */
interface Split {
  readonly toArrears: Amount;
  /** To instalments in their days of grace. */
  readonly toDue: Amount;
  readonly toNext: Amount;
  /** The number of the instalment that was next. */
  readonly next: number;
  /** The number of its own surplus, or with none, of the last before it. */
  readonly surplus: number;
}

/** Two uses of money, numbered as if they were the first and the last of the instalments. */
const [ARREARS, OVERPAYMENT] = ['0', '99999'];

/** A payment bounces within days, so only the latest are kept. */
const SURPLUSES_KEPT = 12;

/** Money goes to what has fallen due, then to an awaited next instalment. The rest lowers the instalment. */
export function credited(facts: LoanFacts, amount: Amount): Intent[] {
  const { account, terms, state } = facts;
  const owed = -account.balance;
  const plan = upToDate(state, terms, pricingDay(facts, state), owed + amount);
  const toArrears = min(amount, total(plan.unpaid));
  const toDue = min(amount - toArrears, total(plan.inGrace));
  const spare = amount - toArrears - toDue;
  const early = plan.early ?? 0n;
  const toNext = isAwaited(facts) ? min(spare, max(nextInstalment(facts, plan, amount) - early, 0n)) : 0n;
  const [next, earlier] = [plan.charged + 1, plan.surpluses ?? []];
  const surplus = (earlier.at(-1)?.[0] ?? 0) + (spare > 0n ? 1 : 0);
  const noted = note(worded(facts, { toArrears, toDue, toNext, next, surplus }));
  if (settlement(owed, account.accrued) === 0n)
    return [noted, closingInterest(facts, account.accrued), close()];

  const paid = { ...afterPaying(plan, amount), early: early + toNext || undefined };
  if (spare === 0n) return [noted, ...record(facts, paid, owed)];
  const uses = withoutZeros([
    [String(next), toNext],
    [OVERPAYMENT, spare - toNext],
  ]);
  const after = {
    ...paid,
    surpluses: [...earlier.slice(1 - SURPLUSES_KEPT), [surplus, uses] satisfies Surplus],
  };
  return [noted, ...record(facts, spare > toNext ? lower(facts, after, spare - toNext) : after, owed)];
}

/** Sets the instalment again after an overpayment, or after a debit, for which `by` is negative. */
function lower({ account, terms }: LoanFacts, plan: Plan, by: Amount): Plan {
  const {
    from,
    by: before,
    charged,
  } = plan.lowered ?? { from: plan.instalment, by: 0n, charged: plan.charged };
  // Once a lower instalment has fallen due, the old annuity would no longer repay the loan evenly.
  if (before + by === 0n && (charged === plan.charged || from === terms.instalment)) return agree(plan, from);
  const lowered = before + by > 0n ? { from, by: before + by, charged } : undefined;
  return { ...replan(plan, terms, -account.balance), lowered };
}

/**
 * What a reversed payment had paid is owed again, unless money that has come since would have paid it. The rest,
 * like any other debit, is spread over the term.
 */
export function debited(facts: LoanFacts, movement: Movement): Intent[] {
  const { at, account, terms, state } = facts;
  const { amount, kind, noted } = movement;
  const owed = -account.balance;
  const current = upToDate(state, terms, pricingDay(facts, state), owed + amount);
  if (kind !== 'reversal') return record(facts, replan(current, terms, owed), owed);

  const cleared = !noted && state.cleared?.by === -amount ? state.cleared : undefined;
  const split = { ...splitIn(facts, noted), ...(cleared && { toArrears: cleared.amount }) };
  const { again, surpluses } = takeBack(split, -amount, current.surpluses ?? []);
  const againOf = (use: string): Amount => total(again.filter(([number]) => number === use));
  const inGrace = current.inGrace?.map(([number, due]): Instalment => [number, due + againOf(number)]);
  const [notYetDue, spread] = [againOf(String(current.charged + 1)), againOf(OVERPAYMENT)];
  const overdue = -amount - spread - notYetDue - (total(inGrace) - total(current.inGrace));
  const restored: Instalment[] = overdue > 0n ? [[`reversed.${at}-${current.unpaid.length}`, overdue]] : [];
  const after = {
    ...current,
    unpaid: [...restored, ...current.unpaid],
    inGrace,
    early: (current.early ?? 0n) - notYetDue || undefined,
    surpluses: surpluses.length > 0 ? surpluses : undefined,
    cleared: cleared ? undefined : current.cleared,
  };
  const plan = spread > 0n ? lower(facts, after, -spread) : after;
  return overdue > 0n ? [cancel('retry'), ...chase(facts, plan, owed)] : record(facts, plan, owed);
}

/** The uses that a payment's reversal leaves unpaid, once each later surplus has gone to the oldest of them. */
function takeBack(
  { toArrears, toDue, toNext, next, surplus }: Split,
  amount: Amount,
  kept: readonly Surplus[],
): { again: Instalment[]; surpluses: Surplus[] } {
  const spare = amount - toArrears - toDue;
  const own = spare > 0n ? kept.find(([number]) => number === surplus) : undefined;
  const asPaid: Instalment[] = [
    [String(next), toNext],
    [OVERPAYMENT, spare - toNext],
  ];
  let again: Instalment[] = [[ARREARS, toArrears], [String(next - 1), toDue], ...(own?.[1] ?? asPaid)];
  const surpluses = kept.map(([number, uses]): Surplus => {
    if (number === own?.[0]) return [number, []];
    if (number <= surplus) return [number, uses];
    const all = [...uses, ...again].sort(([a], [b]) => Number(a) - Number(b));
    let left = total(uses);
    const met = all.map(([use, size]): Instalment => {
      const paid = min(size, left);
      left -= paid;
      return [use, paid];
    });
    again = all.map(([use, size], index) => [use, size - (met[index]?.[1] ?? 0n)]);
    return [number, withoutZeros(met)];
  });
  return { again, surpluses };
}

function withoutZeros(uses: readonly Instalment[]): Instalment[] {
  return uses.filter(([, amount]) => amount !== 0n);
}

/** The part of a reversed payment that had paid instalments which have fallen due by now. */
export function overdueAgain(facts: LoanFacts, { noted }: Movement, charged: number): Amount {
  const { toArrears, toDue, toNext, next } = splitIn(facts, noted);
  return toArrears + toDue + (next <= charged ? toNext : 0n);
}

/** The interest that the next anniversary will charge, if the balance stays as given. */
export function comingInterest(facts: LoanFacts, plan: Plan, balance: Amount): Amount {
  let accrual = facts.account.accrued;
  for (let day = facts.day; day < nextAnniversary(facts, plan); day += 1)
    accrual += interestFor(facts, day, balance);
  return -roundAccrual(accrual, 'half_even');
}

/** As it would have come to without the money that has just been `paid`. */
function nextInstalment(facts: LoanFacts, plan: Plan, paid: Amount): Amount {
  const { account, terms } = facts;
  return terms.repayment === 'level' ? plan.instalment : comingInterest(facts, plan, account.balance - paid);
}

/** It always has `to_arrears`, so that a payment which cleared nothing is told from one with no note. */
function worded({ currency }: LoanFacts, { toArrears, toDue, toNext, next, surplus }: Split): Basis {
  return {
    to_arrears: formatAmount(toArrears, currency),
    ...(toDue + toNext > 0n && {
      to_instalment_due: formatAmount(toDue, currency),
      to_next_instalment: formatAmount(toNext, currency),
      next_instalment_number: next,
    }),
    ...(surplus > 0 && { surplus_number: surplus }),
  };
}

function splitIn({ currency }: LoanFacts, noted: Basis = {}): Split {
  const amountOf = (key: string): Amount => parseAmount(String(noted[key] ?? 0), currency);
  return {
    toArrears: amountOf('to_arrears'),
    toDue: amountOf('to_instalment_due'),
    toNext: amountOf('to_next_instalment'),
    next: Number(noted.next_instalment_number ?? 0),
    surplus: Number(noted.surplus_number ?? 0),
  };
}
