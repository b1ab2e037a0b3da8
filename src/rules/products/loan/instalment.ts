/** An instalment's day: the period's interest is charged, an amount falls due, and the next is set. */

import { monthsSince } from '../../../values/calendar/day.js';
import { roundAccrual } from '../../../values/money/accrual.js';
import type { Amount } from '../../../values/money/amount.js';
import { max, min } from '../../../values/money/decimal.js';
import { continueAt, postInterest, type Intent } from '../../intents.js';
import { continueOn } from '../../rolling.js';
import { announcePaid, leaving, noteIfMissed } from './arrears.js';
import { chase, collect, fallDue, type GoOn } from './collection.js';
import { dateOf, dueOn, lastNumber, nextDue } from './dates.js';
import { inYearOfFix } from './fees.js';
import { amended, copyOf, notYetDue, type LoanFacts, type Plan, type LoanStanding } from './plan.js';
import { priced } from './rate.js';
import { agree, isOnHoliday, regularAmount, replan, upToDate } from './repayment.js';
import { instalmentStep, interestStep } from './steps.js';

export function awaitInstalment(facts: LoanFacts, plan: Plan): Intent {
  const number = plan.charged + 1;
  const due = nextDue(facts, plan);
  if (!plan.roll) return continueAt(facts.calendar.startOf(due), instalmentStep(number));
  const date = dateOf(facts, plan, number);
  const roll = facts.businessDays.roll(date, plan.roll) === due ? plan.roll : 'following';
  return continueOn(facts, date, roll, instalmentStep(number));
}

export function instalmentDay(facts: LoanFacts): Intent[] {
  const { day, account, state } = facts;
  const owedBefore = -account.balance;
  const before = inYearOfFix(facts, upToDate(facts, state, day - 1, owedBefore), day - 1, owedBefore);
  const charged = before.charged + 1;
  const interest = -roundAccrual(account.accrued, 'half_even');
  const owed = owedBefore + interest;
  const left = notYetDue(before, owed);
  const last = Math.max(before.changed?.term_months ?? 0, lastNumber(facts, before));
  const onlyInterestIsLeft = left <= interest;
  const regular = regularAmount(facts, before, interest) - (before.early ?? 0n);
  const due = amountDue(regular, left, charged >= last || (onlyInterestIsLeft && !isOnHoliday(before)));

  // Interest comes first in an instalment, and so first out of what was paid toward it early.
  const unasked = interest + (before.carried ?? 0n);
  const asked = before.early && unasked > 0n ? max(unasked - before.early, 0n) : unasked;
  const interestPart = due > 0n ? min(asked, due) : 0n;
  const plan = copyOf(before);
  plan.charged = charged;
  plan.early = undefined;
  if (plan.unpaid.length > 0) plan.behind = true;
  plan.carried = asked === interestPart ? undefined : asked - interestPart;

  const standing = { plan, owed, accrued: 0n };
  const number = String(charged);
  const goOn: GoOn = (after) => {
    const intents = chase(facts, forNextPeriod(facts, after, regular < 0n), after.owed);
    if (after.plan.unpaid.length > 0) intents.push(...noteIfMissed(facts, after.plan, number));
    intents.push(awaitInstalment(facts, plan));
    return intents;
  };
  const charge = postInterest({
    step: interestStep(charged),
    accrual: account.accrued,
    rounding: 'half_even',
    remainder: 'drop',
    rate: before.rate,
  });
  // After the term, further interest joins the last of the arrears.
  const latest = charged > last && onlyInterestIsLeft && due >= 0n ? plan.unpaid.at(-1) : undefined;
  if (!latest) {
    const falling = fallDue(facts, standing, [number, due, interestPart, day], goOn);
    if (!before.early || due !== 0n) return [charge, ...falling];
    // All of it was paid ahead of its day.
    const paid = min(before.early, before.early + regular);
    return [charge, announcePaid(facts, [number, paid, 0n, day], null), ...falling];
  }
  const unpaid = plan.unpaid.with(-1, leaving(latest, latest[1] + due, (latest[2] ?? 0n) + interestPart));
  return [charge, ...collect(facts, { ...standing, plan: amended(plan, { unpaid }) }, goOn)];
}

/** The last instalment is all that is `left`, and no other is more. */
function amountDue(regular: Amount, left: Amount, isLast: boolean): Amount {
  return isLast ? left : min(max(regular, 0n), left);
}

/** Whatever changed on the instalment's day applies from here. A loan in arrears is also set again each year. */
function forNextPeriod(facts: LoanFacts, { plan, owed }: LoanStanding, wasOverpaid: boolean): Plan {
  const { day, terms } = facts;
  const { changed } = plan;
  const rest = inYearOfFix(facts, changed ? amended(plan, { changed: undefined }) : plan, day, owed);
  if (changed?.agreed) return agree(priced(rest, terms, day), changed.agreed);
  const endsHoliday = plan.charged === plan.holidayUntil;
  return changed || wasOverpaid || endsHoliday || (plan.unpaid.length > 0 && endsYear(facts, plan))
    ? replan(facts, priced(rest, terms, day), owed)
    : upToDate(facts, rest, day, owed);
}

/** Whether the latest instalment is the first on or after an anniversary of the opening. */
function endsYear(facts: LoanFacts, plan: Plan): boolean {
  return yearsBy(facts, plan, plan.charged) > yearsBy(facts, plan, plan.charged - 1);
}

function yearsBy(facts: LoanFacts, plan: Plan, number: number): number {
  return Math.floor(monthsSince(facts.account.opened, dueOn(facts, plan, number)) / 12);
}
