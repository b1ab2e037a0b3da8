import type { Amount } from './amount.js';
import { Memo } from '../memo.js';
import { abs, divideHalfEven } from './decimal.js';
import { HUNDRED_PERCENT, MAX_RATE, type Rate } from './rate.js';

const MONTHLY = 12n * HUNDRED_PERCENT;

const BITS = 128n;
const HALF = 1n << (BITS - 1n);

/** The payment on one minor unit, to `BITS` binary places. One rate change asks for the same few often. */
const factors = new Memo<number, bigint>(100_000);

/** Terms shorter than this, at a rate within the limit, make a key that is an exact number. */
const MONTHS_IN_KEY = 1024;

/** The level monthly payment that repays `principal` at a twelfth of `rate`: exact, then half-even. */
export function annuity(principal: Amount, rate: Rate, months: number): Amount {
  if (rate === 0n) return divideHalfEven(principal, BigInt(months));
  const factor =
    abs(rate) <= MAX_RATE && Number.isInteger(months) && months > 0 && months < MONTHS_IN_KEY
      ? factors.get(Number(rate) * MONTHS_IN_KEY + months, () => factorFor(rate, months))
      : factorFor(rate, months);
  // The true factor is within one of this. Only a payment within a hair of a tie needs the whole fraction.
  const scaled = principal * factor + HALF;
  const low = (scaled - principal) >> BITS;
  const high = (scaled + principal) >> BITS;
  return low === high ? low : exactly(principal, rate, months);
}

/**
 * A loan book has too many pairs of rate and term to remember, so the power is taken to twice `BITS` places.
 * Its error is then under 2^-180 of the factor, which leaves the factor right to within its last place.
 */
function factorFor(rate: Rate, months: number): bigint {
  if (rate < 0n) return exactly(1n << BITS, rate, months);
  const places = 2n * BITS;
  const one = 1n << places;
  let [grown, square] = [one, (one * (MONTHLY + rate)) / MONTHLY];
  for (let left = months; left > 0; left >>= 1) {
    if (left & 1) grown = (grown * square) >> places;
    square = (square * square) >> places;
  }
  return divideHalfEven((rate * grown) << BITS, MONTHLY * (grown - one));
}

/** Through powers of some ten thousand bits. */
function exactly(principal: bigint, rate: Rate, months: number): bigint {
  const grown = (MONTHLY + rate) ** BigInt(months);
  return divideHalfEven(principal * rate * grown, MONTHLY * (grown - MONTHLY ** BigInt(months)));
}
