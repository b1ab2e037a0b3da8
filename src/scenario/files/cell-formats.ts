/** A workbook stores dates, percents and amounts all as numbers. A cell's format says which one it is. */

import { format, getFormatInfo, isValidFormat } from 'numfmt';
import { withoutExponent } from './numbers.js';

/** From a number as the file stores it to the text that a CSV file would have. */
export type Spelling = (stored: string) => string;

const DAY_MS = 86_400_000;
/** Days from the day before each date system's first to 1970. The usual one counts a 29 February 1900. */
const EPOCH = { 1900: 25_569, 1904: 24_107 };
const FIRST_TRUE_SERIAL = { 1900: 61, 1904: 1 };
const LAST_MS = Date.UTC(10_000, 0, 1);

export type DateSystem = keyof typeof EPOCH;

/** The built-in formats that matter here. A file gives their numbers alone; 27 to 58 are East Asian dates. */
export function builtInFormat(id: number): string {
  if (id === 9 || id === 10) return '0%';
  if ((id >= 18 && id <= 21) || id === 32 || id === 33 || (id >= 45 && id <= 47)) return 'h:mm:ss';
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58)
    ? 'yyyy-mm-dd'
    : 'General';
}

export function spellingOf(code: string, system: DateSystem): Spelling {
  if (!isValidFormat(code)) return plain;
  const { isDate, isPercent, type } = getFormatInfo(code);
  if (isDate) return (stored) => dateText(stored, system, type === 'time', code.includes('UTC'));
  if (isPercent) return (stored) => `${decimalText(Number(stored) * 100)}%`;
  // Account numbers and codes keep their leading zeros this way.
  if (/^00+$/.test(code))
    return (stored) => plain(stored).replace(/^\d+$/, (n) => n.padStart(code.length, '0'));
  const [positive, negative] = [1, -1].map((sample) => /\b[CD]R\b/i.exec(format(code, sample))?.[0]);
  if (!positive && !negative) return plain;
  // The format, and not the sign, tells a reader of this sheet which side an amount is on.
  return (stored) => {
    const [text, side] = [plain(stored), Number(stored) < 0 ? negative : positive];
    return side ? `${text.replace('-', '')} ${side}` : text;
  };
}

/** The symbol or code that a format shows. `[$-409]` is only a locale, and `_€` only a space as wide as that sign. */
export function currencyIn(code: string): string | undefined {
  const shown = code.replaceAll(/\[[^\]]*\]|[_*]./g, '');
  return /\[\$([^\]-]+)/.exec(code)?.[1]?.trim() ?? /\p{Sc}|(?<=" ?)[A-Z]{3}(?= ?")/u.exec(shown)?.[0];
}

const SHORT_DECIMAL = /^-?\d+(?:\.\d*[1-9])?$/;

/** A long whole number is kept as it is stored, since it is an id and not the result of a sum. */
export function plain(stored: string): string {
  const exact = SHORT_DECIMAL.test(stored) && (stored.length <= 15 || !stored.includes('.'));
  return exact ? stored : decimalText(Number(stored));
}

/** The 15 significant digits that a spreadsheet shows, which drops the noise of its binary arithmetic. */
function decimalText(value: number): string {
  const text = String(Number(value.toPrecision(15)));
  return withoutExponent(text) ?? text;
}

/** A number that no date has stays a number, which a column of dates then refuses. */
function dateText(stored: string, system: DateSystem, timeOnly: boolean, isUtc: boolean): string {
  const serial = Number(stored);
  const ms = Math.round((serial - EPOCH[system]) * DAY_MS);
  if (timeOnly && serial >= 0 && serial < 1) return new Date(ms).toISOString().slice(11, 19);
  if (!(serial >= FIRST_TRUE_SERIAL[system] && ms < LAST_MS)) return plain(stored);
  const iso = new Date(ms).toISOString();
  return isUtc ? iso : withoutMidnight(iso);
}

/** Unless its format names one, a cell's time has no zone, whatever its text ends with. */
export function withoutMidnight(iso: string): string {
  return iso.replace(/(?:T00:00:00)?(?:\.0+)?Z?$/, '');
}
