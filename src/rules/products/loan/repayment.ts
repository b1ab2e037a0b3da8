/** How large a loan's instalment is, and when that is worked out again. */

import { shareBetween } from '../../../values/calendar/day-count.js';
import type { Day } from '../../../values/calendar/day.js';
import { YEAR, type YearShare } from '../../../values/money/accrual.js';
import type { Amount } from '../../../values/money/amount.js';
import { annuity, annuityOver } from '../../../values/money/annuity.js';
import { divideHalfEven, max, min } from '../../../values/money/decimal.js';
import { arrears, keep, type Intent } from '../../intents.js';
import { agreedCount, dueOn, lastNumber, nextDue, pricingDay } from './dates.js';
import { amended, copyOf, notYetDue, total, type Loan, type LoanFacts, type Plan } from './plan.js';
import { comingInterest, priced } from './rate.js';
import { isLevel, type LoanTerms, type Repayment } from './terms.js';

function kindOf({ terms }: Loan, plan: Plan): Repayment {
  return (plan.changed ?? terms).repayment;
}

function interestOnlyFor({ terms }: Loan, { changed }: Plan): number {
  return (changed ? changed.interestOnlyFor : terms.interest_only_for) ?? 0;
}

/** How the instalment of that number repays. */
export function repaymentOf(loan: Loan, plan: Plan, number: number): Repayment {
  return number <= interestOnlyFor(loan, plan) ? 'interest_only' : kindOf(loan, plan);
}

/** Whether a holiday skips the next instalment. */
export function isOnHoliday({ charged, holidayUntil }: Plan): boolean {
  return holidayUntil !== undefined && charged < holidayUntil;
}

/** A loan that repays no principal still pays off a holiday's interest, in equal parts. */
function catchingUp(loan: Loan, plan: Plan): Amount {
  if (!plan.holidayUntil || !plan.carried || kindOf(loan, plan) !== 'interest_only') return 0n;
  return divideHalfEven(plan.carried, BigInt(Math.max(lastNumber(loan, plan) - plan.charged, 1)));
}

/** The next instalment, given its period's interest, unless it is the last. */
export function regularAmount(loan: Loan, plan: Plan, interest: Amount): Amount {
  if (isOnHoliday(plan)) return 0n;
  const kind = repaymentOf(loan, plan, plan.charged + 1);
  if (isLevel(kind)) return plan.instalment;
  return max(interest, 0n) + (kind === 'equal_principal' ? plan.instalment : catchingUp(loan, plan));
}

/** As `regularAmount`, if the balance stays as given until then. */
export function comingAmount(facts: LoanFacts, plan: Plan, balance: Amount): Amount {
  if (isOnHoliday(plan)) return 0n;
  if (isLevel(repaymentOf(facts, plan, plan.charged + 1))) return plan.instalment;
  return regularAmount(facts, plan, comingInterest(facts, plan, balance));
}

/** The number of the first instalment to come that repays principal. */
function firstRepaying(loan: Loan, plan: Plan, last: number): number {
  return Math.max(
    plan.charged + 1,
    Math.min(Math.max(interestOnlyFor(loan, plan), plan.holidayUntil ?? 0) + 1, last),
  );
}

/** What `plan.instalment` must be for the loan to end with instalment `last`. */
function sizeFor(loan: Loan, plan: Plan, owed: Amount, last: number): Amount {
  const { terms } = loan;
  const kind = kindOf(loan, plan);
  if (kind === 'interest_only') return 0n;
  const principal = max(notYetDue(plan, plan.early ? owed + plan.early : owed), 0n);
  const first = firstRepaying(loan, plan, last);
  const count = Math.max(last - first + 1, 1);
  const byTwelfths = kind === 'level' && !plan.dates;
  if (byTwelfths && !terms.balloon) return annuity(principal, plan.rate, count);
  const balloon = min(terms.balloon ?? 0n, principal);
  if (kind === 'equal_principal') return divideHalfEven(principal - balloon, BigInt(count));
  const shares = byTwelfths ? Array<YearShare>(count).fill(YEAR / 12n) : sharesOf(loan, plan, first, count);
  return max(annuityOver(principal, plan.rate, shares, balloon), 0n);
}

/** Each period's share of a year, for so many instalments from `first`. */
function sharesOf(loan: Loan, plan: Plan, first: number, count: number): YearShare[] {
  return Array.from({ length: count }, (_, index) =>
    shareBetween(
      loan.terms.day_count,
      dueOn(loan, plan, first + index - 1),
      dueOn(loan, plan, first + index),
    ),
  );
}

/** Sets the instalment again, on what the instalments still to come must repay. */
export function replan(loan: Loan, plan: Plan, owed: Amount): Plan {
  return agree(plan, sizeFor(loan, plan, owed, plan.changed?.term_months ?? lastNumber(loan, plan)));
}

export function agree(plan: Plan, amount: Amount): Plan {
  const after = copyOf(plan);
  after.instalment = amount;
  after.behind = after.lowered = undefined;
  return after;
}

/** After an overpayment, or after its reversal, for which `by` is negative. */
export function afterOverpaying(loan: Loan, plan: Plan, owed: Amount, by: Amount): Plan {
  const shortens = loan.terms.overpayment === 'shorten_term' && kindOf(loan, plan) !== 'interest_only';
  const {
    from,
    by: before,
    charged,
  } = plan.lowered ?? { from: plan.instalment, by: 0n, charged: plan.charged };
  if (shortens) return withShortestTerm(loan, plan, owed, by);
  // Once a lower instalment has fallen due, the old annuity would no longer repay the loan evenly.
  if (before + by === 0n && (charged === plan.charged || from === loan.terms.instalment))
    return agree(plan, from);
  const lowered = before + by > 0n ? { from, by: before + by, charged } : undefined;
  return { ...replan(loan, plan, owed), lowered };
}

/** The instalment stays, and the loan ends with the first that can then clear it, so that later changes keep that end. */
function withShortestTerm(loan: Loan, plan: Plan, owed: Amount, by: Amount): Plan {
  const agreed = agreedCount(loan, plan);
  let [low, high] = [firstRepaying(loan, plan, agreed), agreed];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (sizeFor(loan, plan, owed, middle) <= plan.instalment) high = middle;
    else low = middle + 1;
  }
  const after = amended(plan, { last: high < agreed ? high : undefined });
  // A reversal can leave more than the instalment repays, if that was set again while the money was in. Rounding
  // alone moves it by a minor unit.
  const isShort = by < 0n && high === agreed && sizeFor(loan, after, owed, agreed) > plan.instalment + 1n;
  return isShort ? replan(loan, after, owed) : after;
}

/**
 * Sets the instalment again if a fix has ended by `day`. That needs no event of its own: whatever next reads
 * the plan comes here first, and what is left to repay cannot have changed in between.
 */
export function upToDate(loan: Loan, plan: Plan, day: Day, owed: Amount): Plan {
  if (plan.changed) return plan;
  const now = priced(plan, loan.terms, day);
  if (now === plan || loan.terms.repayment === 'equal_principal') return now;
  const fixEnded = plan.fixed !== undefined && now.fixed === undefined;
  return fixEnded || now.rate !== plan.rate ? replan(loan, now, owed) : now;
}

/** The plan as it stands for the next instalment, given what was owed before any movement under way. */
export function currentPlan(facts: LoanFacts, owed: Amount = -facts.account.balance): Plan {
  return upToDate(facts, facts.state, pricingDay(facts, facts.state), owed);
}

/** The plan after a change of terms. `own` names the account's own values that have just been set. */
export function underNewTerms(facts: LoanFacts, before: LoanTerms, own: readonly string[]): Plan {
  const { day, account, businessDays, terms, state } = facts;
  const [owed, was] = [-account.balance, { account, businessDays, terms: before }];
  const old = upToDate(was, state, pricingDay(facts, state), owed);
  const termMoved = agreedCount(facts, old) !== agreedCount(was, old);
  let unlocked = own.includes('fixed_rate') ? amended(old, { fixed: undefined }) : old;
  if (old.deal && own.includes('fixed_until') && terms.fixed_until !== undefined)
    unlocked = amended(unlocked, {
      deal: { from: day < old.deal.until ? old.deal.from : day, until: terms.fixed_until },
    });
  if (termMoved && old.last) unlocked = amended(unlocked, { last: undefined });
  const now = priced(unlocked, terms, day);
  const isAgreed = own.includes('instalment') || terms.instalment !== before.instalment;
  const agreedNow = isLevel(terms.repayment) ? terms.instalment : undefined;
  const resets =
    isAgreed ||
    termMoved ||
    (now.rate !== old.rate && terms.repayment !== 'equal_principal') ||
    terms.repayment !== before.repayment ||
    terms.interest_only_for !== before.interest_only_for ||
    terms.balloon !== before.balloon;
  if (nextDue(facts, old) > day) {
    if (isAgreed && agreedNow) return agree(now, agreedNow);
    return resets ? replan(facts, now, owed) : now;
  }
  if (!resets && !old.changed) return unlocked.deal === old.deal ? old : unlocked;
  const changed = {
    term_months: old.changed?.term_months ?? lastNumber(was, old),
    repayment: kindOf(was, old),
    interestOnlyFor: interestOnlyFor(was, old) || undefined,
    agreed: isAgreed ? agreedNow : old.changed?.agreed,
  };
  return amended(unlocked, { changed });
}

/** Keeps the plan and states its arrears. Once they clear, the interest that they ran up is spread over the term. */
export function record(loan: Loan, plan: Plan, owed: Amount): Intent[] {
  const overdue = total(plan.unpaid);
  return [keep(plan.behind && overdue === 0n ? replan(loan, plan, owed) : plan), arrears(overdue)];
}
