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
import { earning, sameEarningUntil } from './compounding.js';
import {
  applyInterest,
  bringIn,
  insufficientFunds,
  lessInterest,
  negativeOpening,
  overdrawn,
} from './deposits.js';
import { earnedOn, interestParameters, overallRate, pricedBy, topRate, type InterestTerms } from './tiers.js';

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
  const earned = earnedOn(terms, earning(terms, account.balance, account.accrued), day);
  if (!endsCycle(terms.apply, day)) return [accrue(earned)];
  const applied = [
    accrue(earned),
    applyInterest('apply', account.accrued + earned, topRate(terms, account.balance)),
  ];
  return account.balance < 0n ? [...applied, ...lessInterest(account, account.accrued)] : applied;
}

/** Until the cycle ends, a day's share of the year changes, or more of the credit interest `accrued` earns. */
export function quietSavings(
  { day, account, terms }: Facts<InterestTerms>,
  accrued = account.accrued,
): QuietDays {
  const until = Math.min(cycleEnd(terms.apply, day), sameShareUntil(terms.day_count, day));
  const accrual = earnedOn(terms, earning(terms, account.balance, accrued), day);
  return { until: Math.min(until, sameEarningUntil(terms, day, accrued, accrual)), accrual };
}

/** Adds a saver's arrears to what else follows a posting. Nearly every account has none, and pays nothing for this. */
export function andOverdrawn({ account }: Pick<Facts, 'account'>, intents: Intent[]): Intent[] {
  return account.balance >= 0n && account.arrears === 0n ? intents : [...intents, ...overdrawn(account)];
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
  repricing: ({ terms, account }) => ({ follows: pricedBy(terms, account.balance) }),

  prePosting(facts, movement) {
    if (movement.amount > 0n) return checkAllowance(facts, movement);
    return facts.account.balance + movement.amount < 0n ? [insufficientFunds(facts.account)] : [];
  },

  postPosting: (facts, movement) => andOverdrawn(facts, countDeposit(facts, movement)),
});
