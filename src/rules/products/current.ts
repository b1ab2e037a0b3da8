import { z } from 'zod';
import { cycleEnd, endsCycle } from '../../values/calendar/cycle.js';
import { interestOn, MINOR_UNIT, type Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import type { Rate } from '../../values/money/rate.js';
import { accrue, keep, post, type Intent } from '../intents.js';
import { defineProduct, type Facts } from '../product.js';
import {
  allowanceState,
  checkAllowance,
  checkAllowanceSetting,
  countDeposit,
  openAllowance,
} from './allowance.js';
import { earning } from './compounding.js';
import { applyInterest, bringIn, insufficientFunds } from './deposits.js';
import { quietSavings, savingsParameters, type SavingsTerms } from './savings.js';
import { earnedOn, overallRate, pricedBy, topRate, yearShareOn } from './tiers.js';

const state = allowanceState.extend({
  /** The part of the account's accrual that is overdraft interest. */
  overdraft: z.coerce.bigint().default(0n),
});

interface CurrentTerms extends SavingsTerms {
  readonly overdraft_rate: Rate;
  readonly monthly_fee?: Amount | undefined;
}

type CurrentFacts = Facts<CurrentTerms, z.output<typeof state>>;

/** As savings, down to an overdraft limit. Credit and overdraft interest are never netted. */
export const current = defineProduct({
  name: 'current',
  version: 1,
  link: 'none',
  parameters: (kinds) => ({
    ...savingsParameters(kinds),
    rate: kinds.rate.default(0n),
    overdraft_limit: kinds.limit.default(0n),
    overdraft_rate: kinds.rate.default(0n),
    monthly_fee: kinds.limit.optional(),
    unpaid_fee: kinds.limit.optional(),
  }),
  state,
  checkSetting: checkAllowanceSetting,

  open(facts, opening) {
    const { balance, accrued, broughtIn } = opening;
    // Charges may have taken an existing account past its limit.
    if (!broughtIn && balance + facts.terms.overdraft_limit < 0n) return [insufficientFunds(facts.account)];
    const isOverdraft = accrued < 0n && (balance < 0n || topRate(facts.terms, balance) >= 0n);
    return [
      ...openAllowance(facts, opening, isOverdraft ? { overdraft: accrued } : undefined),
      ...bringIn(opening),
    ];
  },

  prePosting(facts, movement) {
    if (movement.amount > 0n) return checkAllowance(facts, movement);
    const available = facts.account.balance + facts.terms.overdraft_limit;
    return available + movement.amount < 0n ? [insufficientFunds(facts.account)] : [];
  },

  postPosting: (facts, movement) => countDeposit(facts, movement),

  unpaidFee: ({ terms }) => terms.unpaid_fee ?? 0n,

  day(facts) {
    const { monthly_fee: fee } = facts.terms;
    if (!fee || !endsCycle('monthly', facts.day) || facts.isPending) return interestDay(facts);
    return [...interestDay(facts), post({ step: 'monthly_fee', amount: -fee, ledgerAccount: 'fee_income' })];
  },

  quiet(facts) {
    const [days, charged] = [quietSavings(facts, creditAccrued(facts)), chargedOn(facts)];
    const until = facts.terms.monthly_fee ? Math.min(days.until, cycleEnd('monthly', facts.day)) : days.until;
    if (charged === 0n) return { until, accrual: days.accrual };
    const stateAfter = (count: number): object => afterCharging(facts, charged * BigInt(count));
    return { until, accrual: charged, stateAfter };
  },

  particulars: ({ terms, account: { balance } }) => ({
    rate: balance < 0n ? terms.overdraft_rate : overallRate(terms, balance),
  }),

  repricing: ({ terms, account: { balance } }) => ({
    follows: balance < 0n ? ['overdraft_rate'] : pricedBy(terms, balance),
  }),

  closeCycle: (facts) => settle(facts, 0n, 0n),
  close: (facts) => settle(facts, 0n, 0n),
});

function interestDay(facts: CurrentFacts): Intent[] {
  const { day, account, terms } = facts;
  const earned = earnedOn(terms, earning(terms, account.balance, creditAccrued(facts)), day);
  const charged = chargedOn(facts);
  if (endsCycle(terms.apply, day)) return [accrue(earned + charged), ...settle(facts, earned, charged)];
  if (charged === 0n) return [accrue(earned)];
  return [accrue(charged), keep(afterCharging(facts, charged))];
}

/** The accrual without its overdraft interest. Only compounding needs that, so only then is the state read. */
function creditAccrued(facts: CurrentFacts): Accrual {
  const { accrued } = facts.account;
  return facts.terms.compound === 'daily' ? accrued - facts.state.overdraft : accrued;
}

/** One day's overdraft interest. */
function chargedOn({ day, account: { balance }, terms }: CurrentFacts): Accrual {
  return balance < 0n ? interestOn(balance, terms.overdraft_rate, yearShareOn(terms, day)) : 0n;
}

function afterCharging({ state }: CurrentFacts, charged: Accrual): object {
  return { ...state, overdraft: state.overdraft + charged };
}

/** Posts each kind of interest, counting what today has added to it. */
function settle({ account, terms, state }: CurrentFacts, earned: Accrual, charged: Accrual): Intent[] {
  const credit = applyInterest(
    'apply',
    account.accrued - state.overdraft + earned,
    topRate(terms, account.balance),
  );
  const overdraft = state.overdraft + charged;
  if (overdraft === 0n && charged === 0n) return [credit];
  return [
    credit,
    applyInterest('charge', overdraft, terms.overdraft_rate),
    keep({ ...state, overdraft: overdraft % MINOR_UNIT }),
  ];
}
