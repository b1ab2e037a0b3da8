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
    factors.set(key, (factor = exactly(1n << BITS, rate, months)));
  }
  // The true factor lies between these two. Only a payment within a hair of a tie needs the whole fraction.
  const low = (principal * (factor - 1n) + HALF) >> BITS;
  const high = (principal * (factor + 1n) + HALF) >> BITS;
  return low === high ? low : exactly(principal, rate, months);
}

/** Through powers of some ten thousand bits. */
function exactly(principal: bigint, rate: Rate, months: number): bigint {
  const grown = (MONTHLY + rate) ** BigInt(months);
  return divideHalfEven(principal * rate * grown, MONTHLY * (grown - MONTHLY ** BigInt(months)));
}
