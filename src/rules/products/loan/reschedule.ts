/** Rescheduling: a new end or new dates for what is left, with the arrears spread over it unless they are kept. */

import { z } from 'zod';
import { formatDay, LAST_DAY, LAST_YEAR } from '../../../values/calendar/day.js';
import { defineAction } from '../../action.js';
import { cancel, refuse, set, type Intent } from '../../intents.js';
import { dueDayOf, interestDue } from './arrears.js';
import { chase } from './collection.js';
import { agreedCount, dueOn, lastNumber } from './dates.js';
import { awaitInstalment } from './instalment.js';
import { amended, type Instalment, type LoanFacts, type Plan } from './plan.js';
import { currentPlan, replan } from './repayment.js';
import { MAX_INSTALMENTS } from './terms.js';
import { alreadyWrittenOff } from './write-off.js';

/** As for the longest period. */
const MOST_DAYS_AHEAD = 1826;

export const reschedule = defineAction({
  summary: 'Set the instalment again, with a new term or date, and spread any arrears over what is left',
  input: (kinds) => ({
    term_months: kinds.count(1, 600).optional().describe('The whole term, counted from the opening'),
    instalments: kinds.count(1, MAX_INSTALMENTS).optional().describe('How many are still to come'),
    next_payment: kinds.day.optional().describe('Later ones count from it'),
    arrears: z.enum(['spread', 'keep']).default('spread'),
  }),
  run(facts: LoanFacts, { term_months: months, instalments: left, next_payment: next, arrears }) {
    const { day, account, terms, state } = facts;
    const invalid = (problem: string): Intent[] => [refuse('invalid_terms', `${account.id} ${problem}`)];
    if (state.writtenOff) return [alreadyWrittenOff(facts)];
    if (months !== undefined && left !== undefined)
      return invalid('takes term_months or instalments, not both');
    if (next !== undefined && (next <= day || next > day + MOST_DAYS_AHEAD))
      return invalid(`needs a next_payment in the five years after ${formatDay(day)}`);

    const before = currentPlan(facts);
    const dealtWith = arrears === 'spread' ? withArrearsSpread(before) : withArrearsDated(facts, before);
    let plan = amended(dealtWith, { holidayUntil: undefined, changed: undefined });
    if (next !== undefined) {
      const [from, every] = [dueOn(facts, before, before.charged), before.dates?.every ?? { months: 1 }];
      plan = amended(plan, { dates: { from, anchor: next, number: before.charged + 1, every } });
    }
    let last = left === undefined ? lastNumber(facts, before) : before.charged + left;
    if (months !== undefined)
      last = agreedCount({ account, terms: { ...terms, term_months: months, instalments: undefined } }, plan);
    if (last <= plan.charged) return invalid('would have no instalment left, so it needs a longer term');
    if (last > MAX_INSTALMENTS) return invalid(`would have more than ${MAX_INSTALMENTS} instalments`);
    if (dueOn(facts, plan, last) > LAST_DAY) return invalid(`would end after ${LAST_YEAR}`);

    const isNewTerm = months !== undefined || left !== undefined;
    const inMonths = months !== undefined && terms.instalments === undefined;
    const loan = { account, businessDays: facts.businessDays, terms: { ...terms, instalments: last } };
    if (isNewTerm) plan = amended(plan, { last: undefined });
    const term = inMonths
      ? [set('term_months', months)]
      : [set('instalments', last), set('term_months', null)];
    return [
      ...(isNewTerm ? term : []),
      cancel('retry'),
      ...(arrears === 'spread' ? [cancel('grace')] : []),
      ...chase(facts, replan(loan, plan, -account.balance), -account.balance),
      ...(next === undefined ? [] : [cancel('instalment'), awaitInstalment(facts, plan)]),
    ];
  },
});

/** The interest in them is still interest, which the instalments to come ask for first. */
function withArrearsSpread(plan: Plan): Plan {
  const carried = (plan.carried ?? 0n) + interestDue(plan) || undefined;
  return amended(plan, { unpaid: [], inGrace: undefined, carried });
}

/** An instalment that was kept with no day has it from the plan's dates, which may be about to move. */
function withArrearsDated(facts: LoanFacts, plan: Plan): Plan {
  const dated = (each: Instalment): Instalment => [each[0], each[1], each[2] ?? 0n, dueDayOf(facts, each)];
  return amended(plan, { unpaid: plan.unpaid.map(dated), inGrace: plan.inGrace?.map(dated) });
}
