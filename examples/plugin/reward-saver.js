/** A savings account that pays a reward for each month in which its holder leaves the money alone. */

import {
  accrue,
  cycleStart,
  dayShare,
  defineProduct,
  endsCycle,
  formatDay,
  interestOn,
  keep,
  post,
  postInterest,
  refuse,
  z,
} from 'daybook/rules';

const state = z.object({
  withdrawals: z.int().default(0),
  /** What the reward has come to this month. It is the holder's only once the month has ended. */
  reward: z.coerce.bigint().default(0n),
});

const rates = (kinds) => ({ rate: kinds.rate, reward_rate: kinds.rate });

const isWithdrawal = ({ amount, kind }) => amount < 0n && kind !== 'reversal';

function earn({ day, account, terms, state }, withdrawalsAllowed) {
  const share = dayShare('act/365', day, cycleStart('monthly', day));
  const earned = interestOn(account.balance, terms.rate, share);
  const reward = state.reward + interestOn(account.balance, terms.reward_rate, share);
  if (!endsCycle('monthly', day)) return [accrue(earned), keep({ ...state, reward })];
  const won = state.withdrawals <= withdrawalsAllowed ? reward : 0n;
  const whole = { rounding: 'toward_zero', remainder: 'carry' };
  return [
    accrue(earned + won),
    postInterest({ step: 'apply', accrual: account.accrued + earned, rate: terms.rate, ...whole }),
    postInterest({ step: 'reward', accrual: won, rate: terms.reward_rate, ...whole }),
    keep({}),
  ];
}

const count = ({ state }) => keep({ ...state, withdrawals: state.withdrawals + 1 });

/** Any withdrawal loses the month's reward. */
export const rewardSaver1 = defineProduct({
  name: 'reward_saver',
  version: 1,
  parameters: rates,
  state,
  day: (facts) => earn(facts, 0),
  postPosting: (facts, movement) => (isWithdrawal(movement) ? [count(facts)] : []),
});

const feeFor = ({ terms, state }) => (state.withdrawals < terms.free_withdrawals ? 0n : terms.fee);

/** Some withdrawals each month are free. Each further one costs a fee, and loses the reward. */
export const rewardSaver2 = defineProduct({
  name: 'reward_saver',
  version: 2,
  parameters: (kinds) => ({
    ...rates(kinds),
    free_withdrawals: kinds.count(0, 31).default(1),
    fee: kinds.limit.default(0n),
  }),
  state,
  day: (facts) => earn(facts, facts.terms.free_withdrawals),

  prePosting(facts, movement) {
    const fee = isWithdrawal(movement) ? feeFor(facts) : 0n;
    const fits = movement.amount > 0n || facts.account.balance + movement.amount >= fee;
    return fits ? [] : [refuse('insufficient_funds', 'the balance must cover the withdrawal and any fee')];
  },

  postPosting(facts, movement) {
    if (!isWithdrawal(movement)) return [];
    // One cause can make several withdrawals, as when a loan collects arrears, so the step is numbered.
    const step = `fee.${formatDay(facts.day)}.${facts.state.withdrawals + 1}`;
    return [count(facts), post({ step, amount: -feeFor(facts), ledgerAccount: 'fee_income' })];
  },
});
