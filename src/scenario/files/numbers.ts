/** Numbers as people write them, respelled as plain decimals. No value passes through a float. */

import type { Currency } from '../../values/money/amount.js';
import { divideHalfEven, formatDecimal } from '../../values/money/decimal.js';

export type DecimalMark = '.' | ',';

const PLAIN = /^-?\d+(?:\.\d+)?$/;
const WRITTEN = /^([^\d.,]*)([\d.,](?:[\d.,'’ ]*[\d.,])?)([^\d]*)$/;
const GROUPED = /^[1-9]\d{0,2}(?:([.,'’ ])(?:\d{2,3}\1)*\d{3})$/;
const EITHER = /^[1-9]\d{0,2}[.,]\d{3}$/;
const EXPONENT = /^([+-]?)(\d{1,30})(?:[.,](\d{1,30}))?e([+-]\d{1,2})$/i;
const NEGATIVE = new Set(['-', '()', 'dr', 'db', 'od']);
const POSITIVE = new Set(['', '+', 'cr']);
/** Debit and credit, or Soll and Haben. After a whole number, a letter may as well be a unit: `50c`. */
const LETTERS = new Map(Object.entries({ d: 'dr', s: 'dr', c: 'cr', h: 'cr' }));
const MAX_LENGTH = 60;

interface Written {
  readonly digits: string;
  /** All that stands before and after the digits, without spaces. */
  readonly around: string;
}

function split(text: string): Written | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const [, before, digits, after] = WRITTEN.exec(text.normalize('NFKC')) ?? [];
  if (digits === undefined || !/\d/.test(digits)) return undefined;
  const around = `${before}${after}`.toLowerCase().replaceAll(' ', '').replace(/[−–]/, '-');
  return { digits, around };
}

/** `1.5E+03` as `1500`, exactly. Undefined unless the exponent has a sign, as programs write it and ids do not. */
export function withoutExponent(text: string): string | undefined {
  const [, sign, whole, fraction = '', exponent] = EXPONENT.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const scale = fraction.length - Number(exponent);
  return formatDecimal(
    BigInt(sign + whole + fraction) * 10n ** BigInt(Math.max(-scale, 0)),
    Math.max(scale, 0),
  );
}

/** What may stand beside an amount of this currency, longest first. */
export function unitsOf({ code }: Currency): readonly string[] {
  const symbols = (['symbol', 'narrowSymbol'] as const).flatMap((currencyDisplay) =>
    new Intl.NumberFormat('en', { style: 'currency', currency: code, currencyDisplay })
      .formatToParts(0)
      .filter((part) => part.type === 'currency')
      .map((part) => part.value.normalize('NFKC')),
  );
  return [code, ...symbols].map((unit) => unit.toLowerCase()).sort((a, b) => b.length - a.length);
}

export function isCurrencyOtherThan(unit: string, currency: Currency): boolean {
  const isCurrency = unit.length === 1 || Intl.supportedValuesOf('currency').includes(unit);
  return isCurrency && !unitsOf(currency).includes(unit.normalize('NFKC').toLowerCase());
}

/** Whether an amount is marked as a credit, as `350.00 CR` is. */
export function isMarkedCredit(text: string): boolean {
  return /^cr|(?:cr|[\d ][ch])$/i.test(text);
}

/** What one cell says of its column's decimal mark: `either` if it needs to be told. */
export function markShownBy(text: string): DecimalMark | 'either' | undefined {
  const digits = PLAIN.test(text) ? text.replace('-', '') : (split(text)?.digits ?? '');
  const last = Math.max(digits.lastIndexOf('.'), digits.lastIndexOf(','));
  if (last < 0) return undefined;
  if (EITHER.test(digits)) return 'either';
  const mark = digits[last] as DecimalMark;
  if (digits.indexOf(mark) === last) return mark;
  return GROUPED.test(digits) ? otherMark(mark) : undefined;
}

function otherMark(mark: DecimalMark): DecimalMark {
  return mark === '.' ? ',' : '.';
}

/** Throws a RangeError unless the text is a number with this decimal mark, and at most one of these units. */
export function cleanNumber(text: string, mark: DecimalMark, units: readonly string[]): string {
  if (mark === '.' && PLAIN.test(text)) return text;
  const written = split(text);
  if (written) {
    const beside = written.around.replace(units.find((unit) => written.around.includes(unit)) ?? '', '');
    const [whole = '', fraction = '', ...rest] = written.digits.split(mark);
    const sign = (fraction.length >= 2 && LETTERS.get(beside)) || beside;
    const sound = (/^\d*$/.test(whole) || GROUPED.test(whole)) && /^\d*$/.test(fraction) && rest.length === 0;
    if (sound && written.digits.endsWith(mark)) throw new RangeError(`"${text}" is cut short`);
    if (sound && (NEGATIVE.has(sign) || POSITIVE.has(sign))) {
      return `${NEGATIVE.has(sign) ? '-' : ''}${whole.replaceAll(/\D/g, '') || '0'}${fraction && `.${fraction}`}`;
    }
    if (sound && /\p{Sc}|^[a-z]{3}$/u.test(sign)) {
      throw new RangeError(`"${text}" is not in ${units[0]?.toUpperCase()}`);
    }
  }
  const [, , , fraction = '', exponent] = EXPONENT.exec(text) ?? [];
  // A spreadsheet saves a wide number as it shows it, with its last digits rounded away.
  if (Number(exponent) > fraction.length)
    throw new RangeError(`"${text}" may have lost digits; save it written out in full`);
  const expanded = withoutExponent(text);
  if (expanded !== undefined) return expanded;
  throw new RangeError(`"${text.slice(0, MAX_LENGTH)}" is not a number such as 12${mark}50`);
}

/** No rate runs to thousands, so whichever mark it has is its decimal mark. */
export function cleanRate(text: string): string {
  return cleanNumber(text, text.includes(',') ? ',' : '.', ['%']);
}

/** `0.045` as `4.5`, exactly. A rate with a percent sign is no fraction. */
export function percentOf(text: string): string {
  const [whole = '', fraction = ''] = cleanRate(text).split('.');
  if (text.includes('%')) return cleanRate(text);
  const digits = fraction.padEnd(2, '0');
  return formatDecimal(BigInt(whole + digits), digits.length - 2);
}

/** A plain decimal, half-even to at most this many decimals. */
export function rounded(text: string, decimals: number): string {
  const [whole = '', fraction = ''] = text.split('.');
  if (fraction.length <= decimals) return text;
  return formatDecimal(
    divideHalfEven(BigInt(whole + fraction), 10n ** BigInt(fraction.length - decimals)),
    decimals,
  );
}

const COUNT = /^(\d{1,6})(?:[.,]0{1,2})? ?([a-z]*)\.?$/i;

/** How many of a field's units each word stands for. */
const COUNT_UNITS = {
  count: [],
  months: [
    [/^(?:m|mos?|mths?|months?|monate?|mois)$/i, 1],
    [/^(?:y|yrs?|years?|jahre?|ans?)$/i, 12],
  ],
  days: [[/^(?:d|days?|tage?|jours?)$/i, 1]],
} as const;

/** `36 months` or `3 years` as `36`. Anything else is left for the field to refuse. */
export function cleanCount(written: string, kind: keyof typeof COUNT_UNITS): string {
  const text = withoutExponent(written) ?? written.normalize('NFKC');
  const [, digits, unit] = COUNT.exec(text) ?? [];
  if (digits === undefined || !unit) return text.replace(/[.,]0{1,2}$/, '');
  const size = COUNT_UNITS[kind].find(([words]) => words.test(unit))?.[1];
  return size === undefined ? text : String(Number(digits) * size);
}

export function looksLikeRate(text: string): boolean {
  try {
    return cleanRate(text) !== '';
  } catch {
    return false;
  }
}
