import { z } from 'zod';
import { sameShareUntil } from '../../values/calendar/day-count.js';
import { addMonths, formatDay, monthsSince } from '../../values/calendar/day.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { abs } from '../../values/money/decimal.js';
import { accrue, keep, post, refuse, transfer, type Intent } from '../intents.js';
import type { ProductKinds } from '../kinds.js';
import { defineProduct } from '../product.js';
import { dayCount } from './deposits.js';
import {
  anniversary,
  awaitAnniversary,
  chase,
  closingInterest,
  endGrace,
  retry,
  settlement,
} from './loan-collection.js';
import { credited, debited } from './loan-payments.js';
import {
  agree,
  asInstalments,
  interestFor,
  plan,
  priced,
  pricingDay,
  rateOn,
  repayment,
  replan,
  underNewTerms,
  upToDate,
  type LoanFacts,
  type LoanTerms,
} from './loan-plan.js';

/** Repaid monthly, on the anniversaries of its opening. */
export const loan = defineProduct({
  name: 'loan',
  version: 1,
  parameters: (kinds) => ({
    rate: kinds.rate,
    day_count: dayCount,
    term_months: kinds.count(1, 600),
    repayment: repayment.default('level'),
    fixed_rate: kinds.rate.optional(),
    fixed_until: kinds.day.optional(),
    // Like a loan's balance, these are amounts owed, whichever sign a file gives them.
    instalment: kinds.amount.transform(abs).optional(),
    arrears: kinds.amount.transform(abs).default(0n),
    days_past_due: kinds.count(0, 36_600).default(0),
    collection: collectionIn(kinds),
    grace_days: kinds.count(0, 90).default(5),
  }),
  state: plan,

  checkSetting(key, terms) {
    if (key === 'arrears' || key === 'days_past_due')
      return 'is read only at the opening; a payment or an adjustment clears arrears';
    if (key !== 'instalment' || terms.instalment === undefined) return undefined;
    if (terms.instalment === 0n) return 'must be more than zero; null returns to the annuity';
    return terms.repayment === 'level' ? undefined : 'is not used while repayment is interest_only';
  },

  open(facts, { balance, accrued, broughtIn }) {
    const { day, account, terms } = facts;
    const owed = abs(balance);
    // An anniversary on the day of a takeover is still to run if it has left interest uncharged.
    const charged = Math.max(monthsSince(account.opened, accrued === 0n ? day : day - 1), 0);
    const refusal = refuseOpening(facts, owed, charged);
    if (refusal) return [refusal];
    const { fixed_rate: fixed } = broughtIn && terms.fixed_until ? facts.termsOn(account.opened) : terms;
    const begun = { ...facts.state, charged, fixed };
    const level = replan(priced(begun, terms, pricingDay(facts, begun)), terms, owed - terms.arrears);
    const agreed = terms.instalment ? agree(level, terms.instalment) : level;
    return [
      broughtIn
        ? post({ step: 'open', amount: -owed, ledgerAccount: 'cash' })
        : transfer({ step: 'advance', amount: -owed, counterparty: account.linkedAccount }),
      accrue(-abs(accrued)),
      ...chase(facts, { ...agreed, unpaid: asInstalments(facts, agreed) }, owed),
      awaitAnniversary(facts, agreed),
    ];
  },

  day: (facts) => [accrue(interestFor(facts, facts.day, facts.account.balance))],

  quiet(facts) {
    const { day, account, terms } = facts;
    const fixEnds = terms.fixed_until !== undefined && day < terms.fixed_until ? terms.fixed_until : Infinity;
    const until = Math.min(fixEnds, sameShareUntil(terms.day_count, day));
    return { until, accrual: interestFor(facts, day, account.balance) };
  },

  parameterChange(facts, before, own) {
    const after = underNewTerms(facts, before, own);
    return after === facts.state ? [] : [keep(after)];
  },

  resume(facts, { name, step }) {
    if (name === 'retry') return retry(facts);
    return name === 'grace' ? endGrace(facts, step) : anniversary(facts);
  },

  prePosting({ account, currency }, { amount, kind }) {
    if (amount < 0n && kind !== 'reversal')
      return [refuse('withdrawal_not_allowed', `${account.id} is a loan`)];
    const most = settlement(-account.balance, account.accrued);
    if (amount < 0n || amount <= most) return [];
    return [refuse('more_than_owed', `${formatAmount(most, currency)} settles ${account.id}`)];
  },

  postPosting: (facts, movement) =>
    movement.amount > 0n ? credited(facts, movement.amount) : debited(facts, movement),

  particulars(facts) {
    const { day, account, terms, state } = facts;
    const { instalment } = upToDate(state, terms, pricingDay(facts, state), -account.balance);
    return {
      rate: rateOn(facts, day),
      matures: addMonths(account.opened, terms.term_months),
      instalment: terms.repayment === 'level' ? instalment : undefined,
    };
  },

  // Interest is charged on anniversaries, whichever version is running then.
  closeCycle: () => [],
  close: (facts) => [closingInterest(facts, facts.account.accrued)],
});

/** A live bank waits for real money. Nobody will send any to a fork, so it assumes whatever its source chose. */
function collectionIn({ bank }: ProductKinds): z.ZodType<LoanTerms['collection']> {
  const chosen = z.enum(['awaited', 'assumed']).default(bank === 'live' ? 'awaited' : 'assumed');
  return bank === 'fork' ? chosen.transform(() => 'assumed') : chosen;
}

function refuseOpening(
  { day, account, terms }: LoanFacts,
  owed: Amount,
  charged: number,
): Intent | undefined {
  if (owed === 0n) return refuse('no_amount', `${account.id} is a loan of nothing`);
  if (terms.arrears > owed) return refuse('invalid_terms', `${account.id} has more arrears than its balance`);
  if (terms.days_past_due > 0 && terms.arrears === 0n)
    return refuse('invalid_terms', `${account.id} is past due, so it needs its arrears too`);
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
