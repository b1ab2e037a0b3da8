/** When a loan's instalments fall due, and how many there are. */

import { addMonths, monthsSince, type Day } from '../../../values/calendar/day.js';
import { addPeriods } from '../../../values/calendar/period.js';
import type { Loan, LoanFacts, Plan } from './plan.js';

/** They are settled at the opening, so that a change to the product is for new loans. */
export function datesAtOpening({ account: { opened }, terms }: Loan): Plan['dates'] {
  const { every = { months: 1 }, first_payment: first } = terms;
  if (terms.every === undefined && first === undefined) return undefined;
  return { from: opened, anchor: first ?? opened, number: first === undefined ? 0 : 1, every };
}

/** The day of an instalment. For the one before the first, the day on which the first period began. */
export function dueOn(loan: Loan, plan: Plan, number: number): Day {
  const date = dateOf(loan, plan, number);
  const start = plan.dates?.from ?? loan.account.opened;
  if (!plan.roll || date <= start) return date;
  const rolled = loan.businessDays.roll(date, plan.roll);
  return rolled > start ? rolled : loan.businessDays.roll(date, 'following');
}

/** The same, before it is rolled to a business day. */
export function dateOf({ account }: Loan, { dates }: Plan, number: number): Day {
  if (!dates) return addMonths(account.opened, number);
  const { from, anchor, every } = dates;
  const periods = number - dates.number;
  if (periods < 0) return from;
  return addPeriods(anchor, every, periods);
}

export function nextDue(loan: Loan, plan: Plan): Day {
  return dueOn(loan, plan, plan.charged + 1);
}

/** The number of the latest instalment on or before a day. */
export function dueBy(loan: Loan, plan: Plan, day: Day): number {
  let number = datesBy(loan, plan, day);
  if (!plan.roll) return number;
  while (number >= (plan.dates?.number || 1) && dueOn(loan, plan, number) > day) number -= 1;
  while (dueOn(loan, plan, number + 1) <= day) number += 1;
  return number;
}

/** The same, by their dates before rolling. */
export function datesBy({ account }: Loan, { dates }: Plan, day: Day): number {
  if (!dates) return Math.max(monthsSince(account.opened, day), 0);
  const { anchor, number, every } = dates;
  if (day < anchor) return Math.max(number - 1, 0);
  const periods = 'months' in every ? monthsSince(anchor, day) / every.months : (day - anchor) / every.days;
  return number + Math.floor(periods);
}

/** The number of the last instalment by the terms: `instalments`, or as many whole periods as `term_months` has. */
export function agreedCount(
  { account: { opened }, terms }: Pick<Loan, 'account' | 'terms'>,
  { dates }: Plan,
): number {
  const { instalments, term_months: months = 1 } = terms;
  if (instalments !== undefined || !dates) return instalments ?? months;
  const { every } = dates;
  const periods =
    'months' in every ? months / every.months : (addMonths(opened, months) - opened) / every.days;
  return Math.max(Math.floor(periods), 1);
}

export function lastNumber(loan: Loan, plan: Plan): number {
  return plan.last ?? agreedCount(loan, plan);
}

/** The day whose rate the next instalment is at. Today's instalment pays for the period that ended yesterday. */
export function pricingDay(facts: LoanFacts, plan: Plan): Day {
  return nextDue(facts, plan) <= facts.day ? facts.day - 1 : facts.day;
}
