import { abs, formatDecimal, parseDecimal } from './decimal.js';

/** Millionths of a percent a year: 1.5% is `1_500_000n`. */
export type Rate = bigint & { readonly unit?: 'rate' };

const RATE_DECIMALS = 6;

export const HUNDRED_PERCENT: Rate = 100_000_000n;

/** Either side of zero. */
export const MAX_RATE: Rate = 20n * HUNDRED_PERCENT;

/** With no limit, since a bank may have stored a rate before there was this one. */
export function parseStoredRate(text: string): Rate {
  return parseDecimal(text, RATE_DECIMALS);
}

export function parseRate(text: string): Rate {
  const rate = parseStoredRate(text);
  if (abs(rate) > MAX_RATE) throw new RangeError(`"${text}" is beyond the limit of ${formatRate(MAX_RATE)}%`);
  return rate;
}

/** Percent, without trailing zeros. */
export function formatRate(rate: Rate): string {
  return formatDecimal(rate, RATE_DECIMALS).replace(/\.?0+$/, '');
}
