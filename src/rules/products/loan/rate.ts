/** The rate that a loan is charged, fixed or not, and the interest that comes of it. */

import { dayShare, sameShareUntil } from '../../../values/calendar/day-count.js';
import { addMonths, monthsSince, type Day } from '../../../values/calendar/day.js';
import { interestOn, roundAccrual, type Accrual } from '../../../values/money/accrual.js';
import type { Amount } from '../../../values/money/amount.js';
import { min } from '../../../values/money/decimal.js';
import type { Rate } from '../../../values/money/rate.js';
import type { QuietDays } from '../../product.js';
import { dateOf, datesBy, nextDue } from './dates.js';
import { copyOf, type LoanFacts, type Plan } from './plan.js';
import type { LoanTerms } from './terms.js';

/** The fix that `fixed_months` gives from a day. A date for its end comes before that. */
export function dealFrom({ fixed_months: months, fixed_until }: LoanTerms, from: Day): Plan['deal'] {
  return months === undefined || fixed_until !== undefined
    ? undefined
    : { from, until: addMonths(from, months) };
}

/** The first day that is not at the fixed rate, if the loan has or had one. */
export function fixEnd(terms: LoanTerms, plan: Plan): Day | undefined {
  return plan.deal ? plan.deal.until : terms.fixed_until;
}

/** This runs for every loan every day, so the state is read only where it matters. */
export function runningFixEnd(facts: LoanFacts, day: Day): Day | undefined {
  const end = facts.hasKept('deal') ? fixEnd(facts.terms, facts.state) : facts.terms.fixed_until;
  return end !== undefined && day < end ? end : undefined;
}

export function rateOn(facts: LoanFacts, day: Day): Rate {
  const { terms } = facts;
  return runningFixEnd(facts, day) === undefined
    ? terms.rate
    : (facts.state.fixed ?? terms.fixed_rate ?? terms.rate);
}

/** The plan at a day's rate, which stays locked for as long as a fix runs. The same object if nothing moves. */
export function priced(plan: Plan, terms: LoanTerms, day: Day): Plan {
  const fixed = day < (fixEnd(terms, plan) ?? day) ? (plan.fixed ?? terms.fixed_rate) : undefined;
  const rate = fixed ?? terms.rate;
  if (fixed === plan.fixed && rate === plan.rate) return plan;
  const after = copyOf(plan);
  after.fixed = fixed;
  after.rate = rate;
  return after;
}

/** A day's interest on a balance, with the balance's sign. Late fees earn none. */
export function interestFor(facts: LoanFacts, day: Day, balance: Amount): Accrual {
  const { day_count } = facts.terms;
  const earning = facts.hasKept('fees') ? balance + (facts.state.fees ?? 0n) : balance;
  const share = dayShare(day_count, day, day_count === '30/360' ? periodStart(facts, day) : day);
  return interestOn(min(earning, 0n), rateOn(facts, day), share);
}

function periodStart(facts: LoanFacts, day: Day): Day {
  const { opened } = facts.account;
  if (!facts.hasKept('dates')) return addMonths(opened, monthsSince(opened, day));
  return dateOf(facts, facts.state, datesBy(facts, facts.state, day));
}

/** Everything else that a loan does is a continuation or a movement, and so ends the promise by itself. */
export function quietDays(facts: LoanFacts): QuietDays {
  const { day, account, terms } = facts;
  const until = Math.min(runningFixEnd(facts, day) ?? Infinity, sameShareUntil(terms.day_count, day));
  return { until, accrual: interestFor(facts, day, account.balance) };
}

/** The interest that will be charged with the next instalment, if the balance stays as given. */
export function comingInterest(facts: LoanFacts, plan: Plan, balance: Amount): Amount {
  const due = nextDue(facts, plan);
  let accrual = facts.account.accrued;
  for (let day = facts.day; day < due; day += 1) accrual += interestFor(facts, day, balance);
  return -roundAccrual(accrual, 'half_even');
}
