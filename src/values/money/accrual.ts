import { MAX_AMOUNT, type Amount, type Currency } from './amount.js';
import { abs, divideHalfEven, formatDecimal, parseDecimal } from './decimal.js';
import { HUNDRED_PERCENT, type Rate } from './rate.js';

/** Interest not yet posted, exactly: a count of parts, `MINOR_UNIT` of which make one minor unit. */
export type Accrual = bigint & { readonly unit?: 'accrual' };

/** A span of time as a count of parts, `YEAR` of which make a year. */
export type YearShare = bigint & { readonly unit?: 'year share' };

/** The least common multiple of 360, 365 and 366, so that a day is a whole number on every day count. */
export const YEAR: YearShare = 1_603_080n;

export const MINOR_UNIT: Accrual = HUNDRED_PERCENT * YEAR;

export type Rounding = 'toward_zero' | 'half_even';

const SHOWN_DECIMALS = 6;

/** The finest decimals of a minor unit that an accrual always holds exactly. */
const EXACT_DECIMALS = 9;

export function interestOn(balance: Amount, rate: Rate, share: YearShare): Accrual {
  return balance * rate * share;
}

export function roundAccrual(accrual: Accrual, rounding: Rounding): Amount {
  return rounding === 'half_even' ? divideHalfEven(accrual, MINOR_UNIT) : accrual / MINOR_UNIT;
}

export function accrualOf(amount: Amount): Accrual {
  return amount * MINOR_UNIT;
}

export function parseAccrual(text: string, currency: Currency): Accrual {
  const scaled = parseDecimal(text, currency.decimals + EXACT_DECIMALS);
  const accrual = (scaled * MINOR_UNIT) / 10n ** BigInt(EXACT_DECIMALS);
  if (abs(accrual) > accrualOf(MAX_AMOUNT))
    throw new RangeError(`"${text}" is beyond the limit of an amount`);
  return accrual;
}

/** Major units, half-even to six decimals. */
export function formatAccrual(accrual: Accrual, currency: Currency): string {
  const scale = 10n ** BigInt(SHOWN_DECIMALS - currency.decimals);
  return formatDecimal(divideHalfEven(accrual * scale, MINOR_UNIT), SHOWN_DECIMALS);
}
