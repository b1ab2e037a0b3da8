/** A deposit that is reversed has not served its term, so it gives up what it has earned in it. */

import { formatDay, type Day } from '../../values/calendar/day.js';
import { accrualOf, roundAccrual, type Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import { min } from '../../values/money/decimal.js';
import { formatRate, type Rate } from '../../values/money/rate.js';
import { keep, post, type Intent } from '../intents.js';
import type { Facts } from '../product.js';
import { applyInterest, overdrawn } from './deposits.js';

type ForfeitFacts = Facts<unknown, { readonly rate: Rate; readonly interest: Amount }>;

/** How the term treats a sum: what it earns on a day, and whether that day's end applies its interest. */
interface Term {
  earned(day: Day, balance: Amount, accrued: Accrual): Accrual;
  applies(day: Day): boolean;
}

/** For an amount that has just been taken back, and had earned since a day. */
export function forfeit(
  { day: today, account, state }: ForfeitFacts,
  amount: Amount,
  since: Day,
  term: Term,
): Intent[] {
  let [applied, accrued] = [0n, 0n];
  for (let day = since; day < today; day += 1) {
    accrued += term.earned(day, amount + applied, accrued);
    const whole = term.applies(day) ? roundAccrual(accrued, 'toward_zero') : 0n;
    [applied, accrued] = [applied + whole, accrued - accrualOf(whole)];
  }
  const unapplied = roundAccrual(min(accrued, account.accrued), 'toward_zero');
  const lost = min(applied, account.balance) + unapplied;
  if (lost <= 0n) return overdrawn(account);
  const basis = { since: formatDay(since), rate: formatRate(state.rate) };
  return [
    applyInterest('apply', accrualOf(unapplied), state.rate),
    post({ step: 'interest_forfeited', amount: -lost, ledgerAccount: 'fee_income', basis }),
    keep({ ...state, interest: state.interest + unapplied - lost }),
    ...overdrawn(account, unapplied - lost),
  ];
}
