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

export function currencyOf(code: string): Currency {
  const record = currencyCodes.code(code);
  if (!record) throw new RangeError(`"${code}" is not an ISO 4217 currency`);
  return { code: record.code, decimals: record.digits };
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
