/** Breaking a term deposit: it is paid out before its time, less some days' interest. */

import { dayShare, type DayCount } from '../../values/calendar/day-count.js';
import { interestOn, roundAccrual, YEAR } from '../../values/money/accrual.js';
import { max, min } from '../../values/money/decimal.js';
import { formatRate, type Rate } from '../../values/money/rate.js';
import { defineAction } from '../action.js';
import { close, post, refuse, transfer } from '../intents.js';
import type { Facts } from '../product.js';
import { applyInterest } from './deposits.js';

type BreakFacts = Facts<
  { readonly day_count: DayCount; readonly break_penalty_days?: number | undefined },
  { readonly rate: Rate; readonly matured: boolean }
>;

export const breakTerm = defineAction({
  summary: 'End the term now, take the penalty, and pay out as at maturity',
  run({ day, account, terms, state: { rate, matured } }: BreakFacts) {
    const { id, balance, accrued, linkedAccount } = account;
    const days = terms.break_penalty_days;
    if (matured) return [refuse('term_ended', `${id} has matured, and its money may be withdrawn`)];
    if (days === undefined)
      return [refuse('term_not_ended', `${id} has no break_penalty_days, so it cannot be broken`)];
    const whole = balance + roundAccrual(accrued, 'toward_zero');
    if (whole < 0n) return [refuse('balance_owed', `${id} is overdrawn, and must be repaid first`)];

    // On 30/360 the share of one day depends on its date, and a penalty's days have none.
    const share = terms.day_count === '30/360' ? YEAR / 360n : dayShare(terms.day_count, day, day);
    const interest = roundAccrual(interestOn(balance, rate, share * BigInt(days)), 'half_even');
    const penalty = min(max(interest, 0n), whole);
    const basis = { days, rate: formatRate(rate) };
    return [
      applyInterest('apply', accrued, rate),
      post({ step: 'break_penalty', amount: -penalty, ledgerAccount: 'fee_income', basis }),
      transfer({ step: 'pay_out', amount: penalty - whole, counterparty: linkedAccount }),
      close(),
    ];
  },
});
