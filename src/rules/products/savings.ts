import { cycleEnd, endsCycle } from '../../values/calendar/cycle.js';
import { sameShareUntil } from '../../values/calendar/day-count.js';
import { accrue, type Intent } from '../intents.js';
import type { Kinds } from '../kinds.js';
import { defineProduct, type Facts, type Opening, type QuietDays, type Shape } from '../product.js';
import {
  allowanceParameters,
  allowanceState,
  checkAllowance,
  checkAllowanceSetting,
  countDeposit,
  openAllowance,
  type AllowanceTerms,
} from './allowance.js';
import { applyInterest, bringIn, insufficientFunds, negativeOpening } from './deposits.js';
import { earnedOn, interestParameters, overallRate, topRate, type InterestTerms } from './tiers.js';

export type SavingsTerms = InterestTerms & AllowanceTerms;

export function savingsParameters(kinds: Kinds): Shape<SavingsTerms> {
  return { ...interestParameters(kinds), ...allowanceParameters(kinds) };
}

export function openSavings(facts: Facts<SavingsTerms, object>, opening: Opening): Intent[] {
  if (opening.balance < 0n) return [negativeOpening(facts.account)];
  return [...openAllowance(facts, opening), ...bringIn(opening)];
}

/** Accrues the day's interest, and applies what has accrued at the end of each cycle. */
export function savingsDay({ day, account, terms }: Facts<InterestTerms>): Intent[] {
  const earned = earnedOn(terms, account.balance, day);
  if (!endsCycle(terms.apply, day)) return [accrue(earned)];
  return [accrue(earned), applyInterest('apply', account.accrued + earned, topRate(terms, account.balance))];
}

/** Until the cycle ends, or a day's share of the year changes. */
export function quietSavings({ day, account, terms }: Facts<InterestTerms>): QuietDays {
  const until = Math.min(cycleEnd(terms.apply, day), sameShareUntil(terms.day_count, day));
  return { until, accrual: earnedOn(terms, account.balance, day) };
}

/** Instant access, with no overdraft. */
export const savings = defineProduct({
  name: 'savings',
  version: 1,
  link: 'none',
  parameters: savingsParameters,
  state: allowanceState,
  checkSetting: checkAllowanceSetting,
  open: (facts, opening) => openSavings(facts, opening),
  day: (facts) => savingsDay(facts),
  quiet: (facts) => quietSavings(facts),
  particulars: ({ terms, account }) => ({ rate: overallRate(terms, account.balance) }),

  prePosting(facts, movement) {
    if (movement.amount > 0n) return checkAllowance(facts, movement);
    return facts.account.balance + movement.amount < 0n ? [insufficientFunds(facts.account)] : [];
  },

  postPosting: (facts, movement) => countDeposit(facts, movement),
});
