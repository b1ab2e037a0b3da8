import { MINOR_UNIT, type YearShare } from './accrual.js';
import type { Amount } from './amount.js';
import { divideHalfEven, max } from './decimal.js';
import { HUNDRED_PERCENT, type Rate } from './rate.js';

const MONTHLY = 12n * HUNDRED_PERCENT;

/** Each of the estimate's eight steps is right to about 2e-16 of its result. This allows thirty times their sum. */
const ERROR_OF_ESTIMATE = 5e-14;

/** The level monthly payment that repays `principal` at a twelfth of `rate`: exact, then half-even. */
export function annuity(principal: Amount, rate: Rate, months: number): Amount {
  if (rate === 0n) return divideHalfEven(principal, BigInt(months));
  return (
    whereCertain(Number(principal), Number(rate) / Number(MONTHLY), months) ??
    exactly(principal, rate, months)
  );
}

/**
 * The level payment that repays `principal` over periods of any length, each earning simple interest for its share of
 * a year, and leaves `balloon` to be paid with the last: exact, then half-even.
 */
export function annuityOver(
  principal: Amount,
  rate: Rate,
  shares: readonly YearShare[],
  balloon: Amount,
): Amount {
  // From the last period back: the present values of one in each period, and of one at the end, each over `growth`.
  let [ofEach, ofLast, growth] = [0n, 1n, 1n];
  for (const share of shares.toReversed()) {
    ofEach = (ofEach + growth) * MINOR_UNIT;
    ofLast *= MINOR_UNIT;
    growth *= max(MINOR_UNIT + rate * share, 0n);
  }
  return divideHalfEven(principal * growth - balloon * ofLast, ofEach);
}

/**
 * The exact fraction takes powers of some ten thousand bits. An estimate shows which whole amount it rounds to,
 * unless a half lies within the estimate's error, and then this gives no answer.
 */
function whereCertain(principal: number, monthly: number, months: number): Amount | undefined {
  const growth = months * Math.log1p(monthly);
  const estimate = (principal * monthly) / -Math.expm1(-growth);
  // A negative rate magnifies the error of the power, and one near -100% a month that of the logarithm.
  const error = Math.abs(estimate) * ERROR_OF_ESTIMATE * (1 + Math.max(-growth, 0));
  const nearest = Math.round(estimate);
  return monthly > -0.5 && Math.abs(estimate - nearest) + error < 0.5 ? BigInt(nearest) : undefined;
}

function exactly(principal: bigint, rate: Rate, months: number): bigint {
  const grown = (MONTHLY + rate) ** BigInt(months);
  return divideHalfEven(principal * rate * grown, MONTHLY * (grown - MONTHLY ** BigInt(months)));
}
