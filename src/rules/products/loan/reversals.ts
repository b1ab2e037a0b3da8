/** What a loan does when money is taken back from it: a payment's reversal, or an adjustment that debits it. */

import type { Day } from '../../../values/calendar/day.js';
import type { Amount } from '../../../values/money/amount.js';
import { max, min } from '../../../values/money/decimal.js';
import { cancel, type Intent } from '../../intents.js';
import type { Movement } from '../../product.js';
import { leaving, noteIfMissed, owedAgain, withArrears } from './arrears.js';
import { chase } from './collection.js';
import { dueOn } from './dates.js';
import { chargeFee, countOverpaid } from './fees.js';
import { ARREARS, FEES, OVERPAYMENT, splitIn, withoutZeros, type Split } from './payments.js';
import { total, type Instalment, type LoanFacts, type Surplus } from './plan.js';
import { afterOverpaying, currentPlan, record, replan } from './repayment.js';

/**
 * What a reversed payment had paid is owed again, unless money that has come since would have paid it, and any charge
 * on it is refunded. The rest, like any other debit, is spread over the term.
 */
export function debited(facts: LoanFacts, movement: Movement): Intent[] {
  const { amount: moved, kind, noted, madeOn } = movement;
  const { day, account, state } = facts;
  const current = currentPlan(facts, moved - account.balance);
  if (kind !== 'reversal') return record(facts, replan(facts, current, -account.balance), -account.balance);

  const cleared = !noted && !movement.part && state.cleared?.by === -moved ? state.cleared : undefined;
  const split = { ...takenBack(facts, movement), ...(cleared && { toArrears: cleared.amount }) };
  const [amount, owed] = [-moved - split.charge, -account.balance - split.charge];
  const { again, surpluses } = takeBack(split, amount, current.surpluses ?? []);
  const againOf = (use: string): Amount => total(again.filter(([number]) => number === use));
  const inGrace = current.inGrace?.map((each) => {
    const back = againOf(each[0]);
    return leaving(
      each,
      each[1] + back,
      (each[2] ?? 0n) + (split.toArrears > 0n ? 0n : min(split.interest, back)),
    );
  });
  const [early, fees, spread] = [againOf(String(current.charged + 1)), againOf(FEES), againOf(OVERPAYMENT)];
  const overdue = amount - spread - early - fees - (total(inGrace) - total(current.inGrace));
  const since = split.since ?? (split.toNext > 0n ? Math.min(dueOn(facts, current, split.next), day) : day);
  const restored: Instalment = [
    owedAgain(facts, current, since, noted),
    overdue,
    min(split.interest, overdue),
    since,
  ];
  const overpaid = -moved - split.toArrears - split.toDue - split.toFees - split.toNext;
  const after = {
    ...countOverpaid(current, madeOn, -overpaid),
    unpaid: overdue > 0n ? withArrears(facts, current, restored) : current.unpaid,
    reversals: (current.reversals ?? 0) + 1,
    inGrace,
    early: (current.early ?? 0n) - early || undefined,
    fees: (current.fees ?? 0n) + fees || undefined,
    surpluses: surpluses.length > 0 ? surpluses : undefined,
    cleared: cleared ? undefined : current.cleared,
  };
  const plan = spread > 0n ? afterOverpaying(facts, after, owed, -spread) : after;
  // One that was collected late has been missed already.
  const missed = isInstalment(noted) && madeOn === since ? noteIfMissed(facts, plan, restored[0]) : [];
  return [
    ...missed,
    chargeFee('early_repayment_charge', -split.charge),
    ...(overdue > 0n ? [cancel('retry'), ...chase(facts, plan, owed)] : record(facts, plan, owed)),
  ];
}

/** Whether a reversal takes back an instalment that the loan collected, and no payment. */
function isInstalment(noted: Movement['noted']): boolean {
  return noted?.repayment !== undefined;
}

/**
 * Where the money that a reversal takes back had gone. A part takes back the last of the payment's uses first, so that what is left
 * stands as a smaller payment would have. It has its share of the interest that was paid, and of the charge on what was not free.
 */
export function takenBack(facts: LoanFacts, { amount, noted, part }: Movement): ReturnType<typeof splitIn> {
  const whole = splitIn(facts, noted);
  // No surplus makes a collected instalment good, since the loan has no note of which came after it.
  if (isInstalment(noted)) return { ...whole, toArrears: -amount, surplus: Infinity };
  if (!part) return whole;
  const { of, before } = part;
  const [start, end] = [of - before + amount, of - before];
  const shareOf = (sum: Amount, from: Amount, size: Amount): Amount => {
    const upTo = (point: Amount): Amount => (sum * min(max(point - from, 0n), size)) / size;
    return size > 0n ? upTo(end) - upTo(start) : 0n;
  };
  const { toArrears, toDue, toFees, toNext } = whole;
  const [due, used] = [toArrears + toDue, toArrears + toDue + toFees + toNext];
  return {
    ...whole,
    toArrears: shareOf(toArrears, 0n, toArrears),
    toDue: shareOf(toDue, toArrears, toDue),
    toFees: shareOf(toFees, due, toFees),
    toNext: shareOf(toNext, due + toFees, toNext),
    charge: shareOf(whole.charge, used + whole.free, whole.chargedOn),
    free: shareOf(whole.free, used, whole.free),
    interest: shareOf(whole.interest, 0n, due > 0n ? due : of),
    since: whole.since === undefined ? undefined : dueAfter(facts, whole.since, min(start, due)),
  };
}

/** The day of the oldest instalment that `paid` does not cover, counting from the one that was due on `since`. */
function dueAfter(facts: LoanFacts, since: Day, paid: Amount): Day {
  const { state } = facts;
  let [day, left] = [since, paid];
  for (let number = 1; number <= state.charged && left >= state.instalment; number += 1) {
    const due = dueOn(facts, state, number);
    if (due > since) [day, left] = [due, left - state.instalment];
  }
  return day;
}

/** The uses that stay, and the last `amount` of them. */
function splitLast(uses: readonly Instalment[], amount: Amount): [Instalment[], Instalment[]] {
  const [stays, goes]: [Instalment[], Instalment[]] = [[], []];
  let left = max(total(uses) - amount, 0n);
  for (const [use, size] of uses) {
    const kept = min(size, left);
    left -= kept;
    stays.push([use, kept]);
    goes.push([use, size - kept]);
  }
  return [withoutZeros(stays), goes];
}

/** The uses that a payment's reversal leaves unpaid, once each later surplus has gone to the oldest of them. */
function takeBack(
  { toArrears, toDue, toFees, toNext, next, surplus }: Split,
  amount: Amount,
  kept: readonly Surplus[],
): { again: Instalment[]; surpluses: Surplus[] } {
  const spare = amount - toArrears - toDue - toFees;
  const own = spare > 0n ? kept.find(([number]) => number === surplus) : undefined;
  const asPaid: Instalment[] = [
    [String(next), toNext],
    [OVERPAYMENT, spare - toNext],
  ];
  const [stays, goes] = own ? splitLast(own[1], spare) : [[], asPaid];
  let again: Instalment[] = [[ARREARS, toArrears], [FEES, toFees], [String(next - 1), toDue], ...goes];
  const surpluses = kept.map(([number, uses]): Surplus => {
    if (number === own?.[0]) return [number, stays];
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
