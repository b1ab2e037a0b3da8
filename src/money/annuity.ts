import type { Amount } from './amount.js';
import { divideHalfEven } from './decimal.js';
import { HUNDRED_PERCENT, type Rate } from './rate.js';

const MONTHLY = 12n * HUNDRED_PERCENT;

/** Each is a fraction of some ten thousand bits, and one rate change asks for the same few again and again. */
const factors = new Map<string, readonly [numerator: bigint, denominator: bigint]>();

const MAX_FACTORS = 8192;

/** The level monthly payment that repays `principal` at a twelfth of `rate`: exact, then half-even. */
export function annuity(principal: Amount, rate: Rate, months: number): Amount {
  if (rate === 0n) return divideHalfEven(principal, BigInt(months));
  const key = `${rate} ${months}`;
  let factor = factors.get(key);
  if (!factor) {
    const grown = (MONTHLY + rate) ** BigInt(months);
    factor = [rate * grown, MONTHLY * (grown - MONTHLY ** BigInt(months))];
    if (factors.size >= MAX_FACTORS) factors.clear();
    factors.set(key, factor);
  }
  return divideHalfEven(principal * factor[0], factor[1]);
}
