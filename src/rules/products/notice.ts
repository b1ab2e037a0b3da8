import { z } from 'zod';
import { formatDay } from '../../values/calendar/day.js';
import { max } from '../../values/money/decimal.js';
import { leaves, shareOf } from '../behaviour.js';
import { continueAt, defer, failPayment, keep, refuse, transfer, type Intent } from '../intents.js';
import { defineProduct, type AccountFacts } from '../product.js';
import { allowanceState, checkAllowance, checkAllowanceSetting, countDeposit } from './allowance.js';
import { applyInterest, insufficientFunds } from './deposits.js';
import { andOverdrawn, openSavings, quietSavings, savingsDay, savingsParameters } from './savings.js';
import { overallRate, pricedBy } from './tiers.js';

const withdrawal = z.object({
  amount: z.coerce.bigint(),
  to: z.string().nullable(),
  ledgerAccount: z.string().optional(),
  type: z.string().optional(),
});

/** Refusals that someone can lift, so the payment waits. After any other it fails, and the money stays. */
const PASSING = new Set(['account_frozen', 'account_restricted', 'account_pending', 'account_blocked']);

/** As savings, but a withdrawal is paid only when its notice ends. */
export const notice = defineProduct({
  name: 'notice',
  version: 1,
  link: 'none',
  holds: false,
  parameters: (kinds) => ({ ...savingsParameters(kinds), notice_days: kinds.count(0, 3660) }),
  state: allowanceState.extend({
    reserved: z.coerce.bigint().default(0n),
    /** Notice was given on the whole balance, so all that has come since is interest. */
    emptied: z.boolean().default(false),
  }),
  checkLink: (use, terms) =>
    use === 'collects' && terms.notice_days > 0 ? 'pays only after notice' : undefined,
  checkSetting: checkAllowanceSetting,
  open: (facts, opening) => openSavings(facts, opening),
  day: (facts) => savingsDay(facts),
  quiet: (facts) => quietSavings(facts),
  particulars: ({ terms, account }) => ({ rate: overallRate(terms, account.balance) }),
  repricing: ({ terms, account }) => ({
    follows: pricedBy(terms, account.balance),
    noticeDays: terms.notice_days,
  }),

  prePosting(facts, movement) {
    if (movement.amount > 0n) return checkAllowance(facts, movement);
    const { at, calendar, account, terms, state } = facts;
    const amount = -movement.amount;
    const reserved = state.reserved + amount;
    if (reserved > account.balance) return [insufficientFunds(account)];
    if (movement.kind === 'reversal' || terms.notice_days === 0) return [];
    if (movement.kind === 'transfer') return [noticeRequired(account)];
    return [
      keep({ ...state, reserved, emptied: state.emptied || reserved === account.balance }),
      continueAt(calendar.addDays(at, terms.notice_days), 'withdrawal', {
        amount,
        to: movement.counterparty,
        ledgerAccount: movement.ledgerAccount,
        type: movement.type,
      }),
      defer(),
    ];
  },

  postPosting(facts, movement) {
    const refilled = movement.amount > 0n && facts.state.emptied;
    return andOverdrawn(
      facts,
      countDeposit(facts, movement, refilled ? { ...facts.state, emptied: false } : undefined),
    );
  },

  resume({ day, calendar, account, state }, { data }) {
    const asked = withdrawal.parse(data);
    const { amount, to, ledgerAccount, type } = asked;
    const released = { ...state, reserved: state.reserved - amount };
    const fail = (code: string, detail: string): Intent[] => [
      keep({ ...released, emptied: false }),
      failPayment(code, detail),
    ];
    // Negative interest or an adjustment may have taken some of it, and a payment is never made in part.
    if (account.balance < amount)
      return fail('insufficient_funds', `${account.id} no longer has that much to pay it with`);
    return [
      transfer({
        step: 'withdrawal',
        amount: -amount,
        counterparty: to,
        ledgerAccount,
        type,
        accepted: () => [keep(released)],
        refused: (code, detail) =>
          PASSING.has(code)
            ? [continueAt(calendar.startOf(day + 1), `withdrawal.${formatDay(day + 1)}`, asked)]
            : fail(code, detail),
      }),
    ];
  },

  // Money under notice is already on its way.
  leave: ({ account, state }, leaving) => [
    leaves(leaving, shareOf(max(account.balance - state.reserved, 0n), leaving.share)),
  ],

  close({ account, terms, state }) {
    const served = state.emptied || account.balance <= 0n || terms.notice_days === 0;
    return [
      served && state.reserved === 0n ? applyInterest('apply', account.accrued) : noticeRequired(account),
    ];
  },
});

function noticeRequired(account: AccountFacts): Intent {
  return refuse('notice_required', `money leaves ${account.id} only after notice`);
}
