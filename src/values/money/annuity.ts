import type { Amount } from './amount.js';
import { divideHalfEven } from './decimal.js';
import { HUNDRED_PERCENT, type Rate } from './rate.js';

const MONTHLY = 12n * HUNDRED_PERCENT;

const BITS = 128n;
const HALF = 1n << (BITS - 1n);

/** The payment on one minor unit, to `BITS` binary places. One rate change asks for the same few often. */
const factors = new Map<string, bigint>();

const MAX_FACTORS = 100_000;

/** The level monthly payment that repays `principal` at a twelfth of `rate`: exact, then half-even. */
export function annuity(principal: Amount, rate: Rate, months: number): Amount {
  if (rate === 0n) return divideHalfEven(principal, BigInt(months));
  const key = `${rate} ${months}`;
  let factor = factors.get(key);
  if (factor === undefined) {
    if (factors.size >= MAX_FACTORS) factors.clear();
    factors.set(key, (factor = factorFor(rate, months)));
  }
  // The true factor lies between these two. Only a payment within a hair of a tie needs the whole fraction.
  const low = (principal * (factor - 1n) + HALF) >> BITS;
  const high = (principal * (factor + 1n) + HALF) >> BITS;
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
