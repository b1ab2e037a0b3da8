import { z } from 'zod';
import { dayShare } from '../../calendar/day-count.js';
import { addMonths, formatDay, monthsSince } from '../../calendar/day.js';
import { interestOn } from '../../money/accrual.js';
import { formatAmount, type Amount } from '../../money/amount.js';
import { abs, min } from '../../money/decimal.js';
import { accrue, arrears, cancel, close, keep, post, refuse, transfer, type Intent } from '../intents.js';
import { defineProduct } from '../product.js';
import { dayCount } from './deposits.js';
import {
  anniversary,
  awaitAnniversary,
  chase,
  closingInterest,
  collect,
  settlement,
} from './loan-collection.js';
import {
  afterPaying,
  asInstalments,
  overdue,
  plan,
  rateOn,
  replan,
  type LoanFacts,
  type Plan,
} from './loan-plan.js';

/** Repaid monthly, on the anniversaries of its opening. */
export const loan = defineProduct({
  name: 'loan',
  version: 1,
  parameters: (kinds) => ({
    rate: kinds.rate,
    day_count: dayCount,
    term_months: kinds.count(1, 600),
    repayment: z.enum(['level', 'interest_only']).default('level'),
    fixed_rate: kinds.rate.optional(),
    fixed_until: kinds.day.optional(),
    // Like a loan's balance, these are amounts owed, whichever sign a file gives them.
    instalment: kinds.amount.transform(abs).optional(),
    arrears: kinds.amount.transform(abs).default(0n),
  }),
  state: plan,

  open(facts, { balance, accrued, broughtIn }) {
    const { day, account, terms } = facts;
    const owed = abs(balance);
    // An anniversary on the day of a takeover is still to run if it has left interest uncharged.
    const charged = Math.max(monthsSince(account.opened, accrued === 0n ? day : day - 1), 0);
    const refusal = refuseOpening(facts, owed, charged);
    if (refusal) return [refusal];
    const level = replan({ ...facts.state, charged }, terms, day, owed);
    const agreed = { ...level, instalment: terms.instalment || level.instalment };
    return [
      broughtIn
        ? post({ step: 'open', amount: -owed, ledgerAccount: 'cash' })
        : transfer({ step: 'advance', amount: -owed, counterparty: account.linkedAccount }),
      accrue(-abs(accrued)),
      ...chase(facts, { ...agreed, unpaid: asInstalments(terms.arrears, agreed) }),
      awaitAnniversary(facts, agreed),
    ];
  },

  day(facts) {
    const { day, account, terms } = facts;
    const since =
      terms.day_count === '30/360' ? addMonths(account.opened, monthsSince(account.opened, day)) : day;
    const share = dayShare(terms.day_count, day, since);
    const interest = accrue(interestOn(min(account.balance, 0n), rateOn(terms, day), share));
    if (day + 1 !== terms.fixed_until) return [interest];
    return [interest, keep(replan(facts.state, terms, day + 1, -account.balance))];
  },

  parameterChange({ day, account, terms, state }, before) {
    if (terms.instalment && terms.instalment !== before.instalment) {
      return [keep({ ...state, instalment: terms.instalment, rate: rateOn(terms, day) })];
    }
    const holds =
      rateOn(terms, day) === state.rate &&
      terms.term_months === before.term_months &&
      terms.repayment === before.repayment &&
      terms.instalment === before.instalment;
    return holds ? [] : [keep(replan(state, terms, day, -account.balance))];
  },

  resume(facts, { name }) {
    const { account, state } = facts;
    return name === 'retry'
      ? collect(facts, state, -account.balance, account.accrued, () => [])
      : anniversary(facts);
  },

  prePosting({ account, currency }, { amount, kind }) {
    if (amount < 0n && kind !== 'reversal')
      return [refuse('withdrawal_not_allowed', `${account.id} is a loan`)];
    const most = settlement(-account.balance, account.accrued);
    if (amount < 0n || amount <= most) return [];
    return [refuse('more_than_owed', `${formatAmount(most, currency)} settles ${account.id}`)];
  },

  postPosting: (facts, { amount }) => (amount > 0n ? repaid(facts, amount) : reversed(facts, -amount)),

  // Interest is charged on anniversaries, whichever version is running then.
  closeCycle: () => [],
  close: (facts) => [closingInterest(facts, facts.account.accrued)],
});

function refuseOpening(
  { day, account, terms }: LoanFacts,
  owed: Amount,
  charged: number,
): Intent | undefined {
  if (owed === 0n) return refuse('no_amount', `${account.id} is a loan of nothing`);
  if (terms.arrears > owed) return refuse('invalid_terms', `${account.id} has more arrears than its balance`);
  if (
    terms.fixed_until === undefined
      ? terms.fixed_rate !== undefined
      : terms.fixed_rate === undefined && day < terms.fixed_until
  ) {
    return refuse('invalid_terms', `${account.id} needs both fixed_rate and fixed_until, or neither`);
  }
  if (charged < terms.term_months || terms.arrears === owed) return undefined;
  return refuse(
    'term_ended',
    `${account.id} was due by ${formatDay(addMonths(account.opened, terms.term_months))}`,
  );
}

/** A payment clears arrears first. The rest is an overpayment, which lowers the instalment or ends the loan. */
function repaid(facts: LoanFacts, amount: Amount): Intent[] {
  const { day, account, terms, state } = facts;
  const owed = -account.balance;
  if (settlement(owed, account.accrued) === 0n) return [closingInterest(facts, account.accrued), close()];
  const toArrears = min(amount, overdue(state));
  const cleared = toArrears > 0n ? { by: amount, amount: toArrears } : state.cleared;
  const after = { ...state, unpaid: afterPaying(state, amount), cleared };
  return [keep(amount > toArrears ? replan(after, terms, day, owed) : after), arrears(overdue(after))];
}

/** Arrears that the payment had cleared are owed again, and the rest is spread over the term. */
function reversed(facts: LoanFacts, amount: Amount): Intent[] {
  const { at, day, account, terms, state } = facts;
  const owed = -account.balance;
  if (state.cleared?.by !== amount) return [keep(replan(state, terms, day, owed))];
  const unpaid: Plan['unpaid'] = [
    [`reversed.${at}-${state.unpaid.length}`, state.cleared.amount],
    ...state.unpaid,
  ];
  const after = { ...state, unpaid, cleared: undefined };
  return [
    cancel('retry'),
    ...chase(facts, amount > state.cleared.amount ? replan(after, terms, day, owed) : after),
  ];
}
