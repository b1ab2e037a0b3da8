import currencyCodes from 'currency-codes';
import { abs, formatDecimal, parseDecimal } from './decimal.js';

/**
 * Minor units; positive is the customer's money. The optional tag lets arithmetic stay plain while the
 * compiler refuses a rate or an accrual in an amount's place.
 */
export type Amount = bigint & { readonly unit?: 'amount' };

export interface Currency {
  readonly code: string;
  readonly decimals: number;
}

/** The largest size of an amount or a balance. */
export const MAX_AMOUNT: Amount = 10n ** 15n;

/** The most that ISO 4217 gives any currency. */
export const MAX_DECIMALS = 4;

/** For a new bank. A stored one has its own decimals, since the list gains and loses currencies. */
export function currencyOf(given: string, decimals = currencyCodes.code(given)?.digits): Currency {
  const code = given.toUpperCase();
  if (!/^[A-Z]{3}$/.test(code)) throw new RangeError(`"${code}" is not an ISO 4217 currency`);
  if (decimals === undefined) {
    throw new RangeError(
      `"${code}" is not an ISO 4217 currency in use. If it is meant, give its decimals too`,
    );
  }
  return { code, decimals };
}

export function parseAmount(text: string, currency: Currency): Amount {
  const amount = parseDecimal(text, currency.decimals);
  if (abs(amount) > MAX_AMOUNT) {
    throw new RangeError(`"${text}" is beyond the limit of ${formatAmount(MAX_AMOUNT, currency)}`);
  }
  return amount;
}

export function formatAmount(amount: Amount, currency: Currency): string {
  return formatDecimal(amount, currency.decimals);
}

export function total(amounts: readonly Amount[]): Amount {
  return amounts.reduce((sum, amount) => sum + amount, 0n);
}

/** The total of things that each have an amount, such as postings or legs. */
export function totalOf(items: readonly { readonly amount: Amount }[]): Amount {
  return items.reduce((sum, { amount }) => sum + amount, 0n);
}
