/** What a loan does when money is taken back from it: a payment's reversal, or an adjustment that debits it. */

import type { Amount } from '../../../values/money/amount.js';
import { min } from '../../../values/money/decimal.js';
import { cancel, type Intent } from '../../intents.js';
import type { Movement } from '../../product.js';
import { leaving, withArrears } from './arrears.js';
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
export function debited(facts: LoanFacts, { amount: moved, kind, noted, madeOn }: Movement): Intent[] {
  const { at, day, account, state } = facts;
  const current = currentPlan(facts, moved - account.balance);
  if (kind !== 'reversal') return record(facts, replan(facts, current, -account.balance), -account.balance);

  const cleared = !noted && state.cleared?.by === -moved ? state.cleared : undefined;
  const split = { ...splitIn(facts, noted), ...(cleared && { toArrears: cleared.amount }) };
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
    `reversed.${at}-${current.unpaid.length}`,
    overdue,
    min(split.interest, overdue),
    since,
  ];
  const overpaid = -moved - split.toArrears - split.toDue - split.toFees - split.toNext;
  const after = {
    ...countOverpaid(current, madeOn, -overpaid),
    unpaid: overdue > 0n ? withArrears(facts, current, restored) : current.unpaid,
    inGrace,
    early: (current.early ?? 0n) - early || undefined,
    fees: (current.fees ?? 0n) + fees || undefined,
    surpluses: surpluses.length > 0 ? surpluses : undefined,
    cleared: cleared ? undefined : current.cleared,
  };
  const plan = spread > 0n ? afterOverpaying(facts, after, owed, -spread) : after;
  return [
    chargeFee('early_repayment_charge', -split.charge),
    ...(overdue > 0n ? [cancel('retry'), ...chase(facts, plan, owed)] : record(facts, plan, owed)),
  ];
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
  let again: Instalment[] = [
    [ARREARS, toArrears],
    [FEES, toFees],
    [String(next - 1), toDue],
    ...(own?.[1] ?? asPaid),
  ];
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
