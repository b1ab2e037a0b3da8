/** Instalments that have fallen due and are not paid: their dates, the order in which they are paid, and missing one. */

import { formatDay, type Day } from '../../../values/calendar/day.js';
import type { ChangeData } from '../../../values/change-types.js';
import { formatAmount, type Amount } from '../../../values/money/amount.js';
import { max, min } from '../../../values/money/decimal.js';
import { announce, continueAt, type Basis, type Intent } from '../../intents.js';
import { dueBy, dueOn } from './dates.js';
import { amended, type Instalment, type LoanFacts, type Plan } from './plan.js';

/** Version 0.1.0 kept no day, but the number is an instalment's or else has the instant of a reversal. */
export function dueDayOf(facts: LoanFacts, [number, , , day]: Instalment): Day {
  if (day !== undefined) return day;
  const reversedAt = /^reversed\.(\d+)/.exec(number)?.[1];
  if (reversedAt !== undefined) return facts.calendar.dayOf(Number(reversedAt));
  return dueOn(facts, facts.state, Number(number) || 0);
}

/** The day on which the oldest of the arrears fell due. */
export function pastDueSince(facts: LoanFacts, { unpaid }: Plan): Day | undefined {
  const days = unpaid.flatMap((each) => (each[1] > 0n ? dueDayOf(facts, each) : []));
  return days.length > 0 ? Math.min(...days) : undefined;
}

/** The arrears with one more, before any that fell due on the same day or later. */
export function withArrears(facts: LoanFacts, { unpaid }: Plan, more: Instalment): Instalment[] {
  const later = unpaid.findIndex((each) => dueDayOf(facts, each) >= dueDayOf(facts, more));
  return unpaid.toSpliced(later < 0 ? unpaid.length : later, 0, more);
}

/**
 * What stands for the number of an instalment that a reversal has left owed again, such as `3-again`. Its own number
 * is used where that was noted, since the loan's dates may have moved.
 */
export function owedAgain(facts: LoanFacts, plan: Plan, due: Day, noted?: Basis): string {
  const { reversals = 0 } = plan;
  const number = parseInt(String(noted?.instalment), 10) || dueBy(facts, plan, due);
  return `${number}-again${reversals > 0 ? `-${reversals + 1}` : ''}`;
}

/** The instalment with another amount left to pay, and another part of that as interest. */
export function leaving([number, , , day]: Instalment, left: Amount, interest: Amount): Instalment {
  return day === undefined ? [number, left, interest] : [number, left, interest, day];
}

/** The plan once `amount` has gone to what has fallen due: oldest first, and in each, interest before principal. */
export function afterPaying(plan: Plan, amount: Amount): Plan {
  let left = amount;
  const pay = (each: Instalment): Instalment => {
    const [, due, interest = 0n] = each;
    const paid = min(due, left);
    left -= paid;
    return paid === 0n ? each : leaving(each, due - paid, max(interest - paid, 0n));
  };
  const unpaid = plan.unpaid.map(pay).filter(([, due]) => due !== 0n);
  return amended(plan, { unpaid, inGrace: plan.inGrace?.map(pay) });
}

/** The interest in all that has fallen due. */
export function interestDue({ unpaid, inGrace = [] }: Plan): Amount {
  return [...unpaid, ...inGrace].reduce((sum, [, , interest = 0n]) => sum + interest, 0n);
}

/** If the instalment has just become arrears, that is an event of its own, under which any late fee is charged. */
export function noteIfMissed(facts: LoanFacts, { unpaid }: Plan, number: string): Intent[] {
  const missed = unpaid.find((each) => each[0] === number && each[1] > 0n);
  if (!missed) return [];
  const data = { due: formatDay(dueDayOf(facts, missed)), amount: formatAmount(missed[1], facts.currency) };
  return [continueAt(facts.at, `missed.${number}`, data)];
}

/** Unless it has been paid in the instant since it was missed. */
export function announceMissed(facts: LoanFacts, number: string): Intent[] {
  const missed = facts.state.unpaid.find((each) => each[0] === number);
  return missed ? [announce('instalment.missed', shownInstalment(facts, missed))] : [];
}

/** For one that the loan did not collect itself. */
export function announcePaid(facts: LoanFacts, paid: Instalment, from: string | null): Intent {
  return announce('instalment.paid', { ...shownInstalment(facts, paid), from });
}

/** The instalments that have fallen due, and that `amount` pays all the rest of. */
export function clearedBy({ unpaid, inGrace = [] }: Plan, amount: Amount): Instalment[] {
  let left = amount;
  return [...unpaid, ...inGrace].filter(([, due]) => due > 0n && (left -= due) >= 0n);
}

function shownInstalment(facts: LoanFacts, instalment: Instalment): ChangeData<'instalment.missed'> {
  const [number, amount] = instalment;
  const due = formatDay(dueDayOf(facts, instalment));
  return { instalment: number, due, amount: formatAmount(amount, facts.currency) };
}

/**
 * Arrears that come with a loan are its latest instalments, of the size given, and the oldest takes whatever is left
 * over. Given `days_past_due`, the oldest fell due that many days ago.
 */
export function broughtInArrears(facts: LoanFacts, plan: Plan, size: Amount): Instalment[] {
  const { day, terms } = facts;
  const since = terms.days_past_due > 0 ? day - terms.days_past_due : undefined;
  const oldest =
    since === undefined ? undefined : Math.min(Math.max(dueBy(facts, plan, since), 1), plan.charged);
  const unpaid: Instalment[] = [];
  for (let number = plan.charged, left = terms.arrears; left > 0n; number -= 1) {
    const amount = number <= (oldest ?? 1) || size === 0n ? left : min(size, left);
    const [name, due] = amount === left ? [oldest ?? number, since] : [number, undefined];
    unpaid.unshift([String(name), amount, 0n, due ?? dueOn(facts, plan, number)]);
    left -= amount;
  }
  return unpaid;
}
