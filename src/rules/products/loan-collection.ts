/** How a loan's instalments fall due, are collected, and are chased. */

import { addMonths, formatDay } from '../../calendar/day.js';
import { roundAccrual, type Accrual } from '../../money/accrual.js';
import type { Amount } from '../../money/amount.js';
import { max, min } from '../../money/decimal.js';
import { formatRate } from '../../money/rate.js';
import { arrears, close, continueAt, keep, postInterest, transfer, type Intent } from '../intents.js';
import { overdue, rateOn, replan, type LoanFacts, type Plan } from './loan-plan.js';

export function awaitAnniversary({ calendar, account }: LoanFacts, { charged }: Plan): Intent {
  return continueAt(calendar.startOf(addMonths(account.opened, charged + 1)), `instalment.${charged + 1}`);
}

/** Keeps the plan, and has any arrears tried again tomorrow, unless tomorrow's anniversary will try them. */
export function chase({ day, calendar, account }: LoanFacts, plan: Plan): Intent[] {
  const kept = [keep(plan), arrears(overdue(plan))];
  if (plan.unpaid.length === 0 || addMonths(account.opened, plan.charged + 1) <= day + 1) return kept;
  return [...kept, continueAt(calendar.startOf(day + 1), `retry.${formatDay(day + 1)}`)];
}

/** Charges the month's interest, and adds an instalment to those that are due. */
export function anniversary(facts: LoanFacts): Intent[] {
  const { day, account, terms, state } = facts;
  const before = rateOn(terms, day) === state.rate ? state : replan(state, terms, day, -account.balance);
  const charged = before.charged + 1;
  const interest = -roundAccrual(account.accrued, 'half_even');
  const owed = interest - account.balance;
  const notYetDue = owed - overdue(before);
  const isLast = charged >= terms.term_months || account.balance + overdue(before) >= 0n;
  const regular = terms.repayment === 'level' ? before.instalment : max(interest, 0n);
  const due = isLast ? notYetDue : min(regular, notYetDue);
  // After the term, further interest joins the last instalment.
  const joined = charged > terms.term_months ? before.unpaid.at(-1) : undefined;
  const unpaid: Plan['unpaid'] = joined
    ? before.unpaid.with(-1, [joined[0], joined[1] + due])
    : [...before.unpaid, [String(charged), due]];
  const plan = { ...before, charged, unpaid };
  const rate = rateOn(terms, day - 1);
  return [
    postInterest({
      step: `interest.${charged}`,
      accrual: account.accrued,
      rounding: 'half_even',
      remainder: 'drop',
      rate,
    }),
    ...collect(facts, plan, owed, 0n, () => [awaitAnniversary(facts, plan)]),
  ];
}

/** Collects what is due, oldest first, each whole or not at all. `goOn` follows unless that ends the loan. */
export function collect(
  facts: LoanFacts,
  plan: Plan,
  owed: Amount,
  accrued: Accrual,
  goOn: () => Intent[],
): Intent[] {
  const [oldest, ...later] = plan.unpaid;
  const stop = (): Intent[] => [...chase(facts, plan), ...goOn()];
  if (!oldest) return stop();
  const [number, due] = oldest;
  const settles = due >= owed;
  return [
    transfer({
      step: `instalment.${number}`,
      amount: settles ? settlement(owed, accrued) : due,
      counterparty: facts.account.linkedAccount,
      basis: { rate: formatRate(plan.rate), repayment: settles ? 'final' : facts.terms.repayment },
      accepted: () =>
        settles
          ? [closingInterest(facts, accrued), close()]
          : collect(facts, { ...plan, unpaid: later }, owed - due, accrued, goOn),
      refused: stop,
    }),
  ];
}

/** What it takes to end the loan now. */
export function settlement(owed: Amount, accrued: Accrual): Amount {
  return owed - roundAccrual(accrued, 'toward_zero');
}

export function closingInterest({ day, terms }: LoanFacts, accrual: Accrual): Intent {
  const rate = rateOn(terms, day);
  return postInterest({
    step: 'interest.closing',
    accrual,
    rounding: 'toward_zero',
    remainder: 'drop',
    rate,
  });
}
