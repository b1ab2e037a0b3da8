/** A loan in a what-if: borrowers repay early, take a new deal when a fix ends, and are replaced by new ones. */

import { formatDay, type Instant } from '../../../values/calendar/day.js';
import { addPeriods } from '../../../values/calendar/period.js';
import type { Values } from '../../../values/json.js';
import { formatAmount } from '../../../values/money/amount.js';
import { leaves, shareOf, type Leaving, type NewBusiness, type Renewal } from '../../behaviour.js';
import { close, type Intent } from '../../intents.js';
import { closingInterest, settlement } from './collection.js';
import { inYearOfFix } from './fees.js';
import { notYetDue, type LoanFacts } from './plan.js';
import { fixEnd } from './rate.js';
import { currentPlan, record, replan } from './repayment.js';
import { switchDeal } from './switch.js';
import type { LoanTerms } from './terms.js';

/** Those who stay keep their term, so the instalment falls. Nobody in arrears repays those early. */
export function prepay(facts: LoanFacts, leaving: Leaving): Intent[] {
  const { day, account } = facts;
  const owed = -account.balance;
  const plan = inYearOfFix(facts, currentPlan(facts), day, owed);
  const repaid = shareOf(notYetDue(plan, owed), leaving.share);
  if (repaid <= 0n) return [];
  if (repaid === owed)
    return [
      leaves(leaving, -settlement(owed, account.accrued)),
      closingInterest(facts, account.accrued),
      close(),
    ];
  return [leaves(leaving, -repaid), ...record(facts, replan(facts, plan, owed - repaid), owed - repaid)];
}

/** The last instant of the first day that is not at the fixed rate, which earns on the terms that stand then. */
export function endOfFix({ calendar, terms, state }: LoanFacts): Instant | undefined {
  const end = fixEnd(terms, state);
  const isFixed = state.deal ? state.deal.from < state.deal.until : terms.fixed_rate !== undefined;
  return end !== undefined && isFixed ? calendar.startOf(end + 1) - 1 : undefined;
}

export function takeNewDeal(facts: LoanFacts, { offer }: Renewal<LoanTerms>): readonly Intent[] {
  const { fixed_until: until = Infinity } = offer.terms;
  const terms = until <= facts.day ? { ...offer.terms, fixed_until: undefined } : offer.terms;
  return switchDeal.run(facts, { product: facts.account.product }, () => ({ ...offer, terms }));
}

/** Dates that have passed are ignored. So are fees, which are for one customer and are no interest. */
export function newLending(terms: Partial<LoanTerms>, { day, amount, currency }: NewBusiness): Values {
  const { every = { months: 1 }, first_payment = Infinity, fixed_until = Infinity, fixed_months } = terms;
  const first = addPeriods(day, every, 1);
  return {
    ...(first_payment <= day && { first_payment: formatDay(first) }),
    ...(fixed_until <= day && fixed_months !== undefined && { fixed_months }),
    ...((terms.fee || terms.fee_added) && { fee: '0', fee_added: '0' }),
    ...((terms.balloon ?? 0n) > amount && { balloon: formatAmount(amount, currency) }),
  };
}
