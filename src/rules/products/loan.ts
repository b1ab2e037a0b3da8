import { z } from 'zod';
import { sameShareUntil } from '../../values/calendar/day-count.js';
import { addMonths, formatDay, monthsSince, type Day } from '../../values/calendar/day.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { abs, max, min } from '../../values/money/decimal.js';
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
  moveGrace,
  relinked,
  retry,
  settlement,
} from './loan-collection.js';
import { comingInterest, credited, debited, overdueAgain } from './loan-payments.js';
import {
  agree,
  amended,
  asInstalments,
  fallenDue,
  interestFor,
  plan,
  priced,
  pricingDay,
  rateOn,
  repayment,
  replan,
  underNewTerms,
  upToDate,
  type Instalment,
  type LoanFacts,
  type LoanTerms,
} from './loan-plan.js';

/** Repaid monthly, on the anniversaries of its opening. */
export const loan = defineProduct({
  name: 'loan',
  version: 1,
  link: 'collects',
  accountOnly: ['arrears', 'days_past_due'],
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

  checkLink: () => 'is a loan, which pays nothing out and closes once it is repaid',

  checkSetting(key, terms, day) {
    if (day !== undefined && (key === 'fixed_rate' || key === 'fixed_until'))
      return checkFix(key, terms, day);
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
    const refusal = refuseOpening(facts, owed, charged, broughtIn);
    if (refusal) return [refusal];
    const { fixed_rate: fixed } = broughtIn && terms.fixed_until ? facts.termsOn(account.opened) : terms;
    const begun = amended(facts.state, { charged, fixed });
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
    const kept = after === facts.state ? [] : [keep(after)];
    return facts.terms.grace_days === before.grace_days ? kept : [...kept, ...moveGrace(facts)];
  },

  linkChange: (facts, before) => relinked(facts, before),

  succeed(facts, reversal) {
    const { at, day, account, terms } = facts;
    const [owed, charged] = [-account.balance, Math.max(monthsSince(account.opened, day), 0)];
    const overdue = charged < terms.term_months ? overdueAgain(facts, reversal, charged) : owed;
    const unpaid: Instalment[] = overdue > 0n ? [[`reversed.${at}-0`, overdue]] : [];
    const begun = { ...facts.state, charged, unpaid, fixed: facts.termsOn(account.opened).fixed_rate };
    const level = replan(priced(begun, terms, day), terms, owed);
    return [...chase(facts, level, owed), awaitAnniversary(facts, level)];
  },

  resume(facts, { name, step }) {
    if (name === 'retry') return retry(facts);
    return name === 'grace' ? endGrace(facts, step) : anniversary(facts);
  },

  prePosting(facts, { amount, kind }) {
    if (amount < 0n && kind !== 'reversal')
      return [refuse('withdrawal_not_allowed', `${facts.account.id} is a loan`)];
    return refuseExcess(facts, amount);
  },

  preAdjustment: (facts, { amount }) => refuseExcess(facts, amount),

  postPosting: (facts, movement) =>
    movement.amount > 0n ? credited(facts, movement.amount) : debited(facts, movement),

  particulars(facts) {
    const { day, account, terms, state } = facts;
    const now = upToDate(state, terms, pricingDay(facts, state), -account.balance);
    // No instalment asks for more than will be left to fall due.
    const left = -account.balance - fallenDue(now);
    const instalment =
      now.instalment <= left
        ? now.instalment
        : min(now.instalment, max(left + comingInterest(facts, now, account.balance), 0n));
    return {
      rate: rateOn(facts, day),
      matures: addMonths(account.opened, terms.term_months),
      instalment: terms.repayment === 'level' ? instalment : comingInterest(facts, now, account.balance),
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

function checkFix(key: string, { fixed_rate, fixed_until }: LoanTerms, day: Day): string | undefined {
  if (fixed_rate === undefined)
    return key === 'fixed_until' && day < (fixed_until ?? day)
      ? 'needs a fixed_rate; set both in one apply'
      : undefined;
  return key === 'fixed_rate' && (fixed_until ?? day) <= day
    ? 'needs a fixed_until that is ahead; set both in one apply'
    : undefined;
}

function refuseExcess({ account, currency }: LoanFacts, amount: Amount): Intent[] {
  const most = settlement(-account.balance, account.accrued);
  if (amount < 0n || amount <= most) return [];
  return [refuse('more_than_owed', `${formatAmount(most, currency)} settles ${account.id}`)];
}

function refuseOpening(
  { day, account, terms }: LoanFacts,
  owed: Amount,
  charged: number,
  broughtIn: boolean,
): Intent | undefined {
  if (owed === 0n) return refuse('no_amount', `${account.id} is a loan of nothing`);
  if (terms.arrears > 0n && !broughtIn)
    return refuse('invalid_terms', `${account.id} is a new loan, so it can have no arrears`);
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
