/** Dates and times as people write them, respelled in ISO 8601. */

export type DateOrder = 'dmy' | 'mdy' | 'ymd';

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

const ISO = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?$/;
const TIME =
  /(?:T|,? |:)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?([ap]m)? ?(?:(Z|UTC|GMT)|(?:UTC|GMT)?([+-]\d\d(?::?\d\d)?))?$/i;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/;
const NUMERIC = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?=$|[T, ])/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})\.?,?[-/ ]?(\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(\d{4}|\d\d)$/i;
const NAME_THEN_YEAR = /^([a-z]{3,9})\.?,?[-/ ]?(\d{4})$/i;
const YEAR_AND_MONTH = /^(?:(\d{4})[-/M](\d\d)|(\d\d?)[-/](\d{4}))$/;
/** A spreadsheet drops the first zero of `05012026`. */
const DIGITS = /^\d{6,8}$/;
const ORDERS = ['ymd', 'dmy', 'mdy'] as const;
const MAX_LENGTH = 60;

/** The order that a `date_format` such as `DD/MM/YYYY`, `%m/%d/%y` or `day-first` stands for. */
export function parseDateFormat(format: string): DateOrder {
  const letters = format
    .toLowerCase()
    .replace(/^day.?first$/, 'dmy')
    .replace(/^month.?first$/, 'mdy');
  const order = [...new Set(letters.replaceAll('%b', 'm').match(/[dmy]/g))].join('');
  if (order === 'dmy' || order === 'mdy' || order === 'ymd') return order;
  throw new RangeError(`"${format}" is not a format such as DD/MM/YYYY, MM/DD/YYYY or YY-MM-DD`);
}

/** What one cell says of its column's order: `either` if it needs to be told. */
export function orderShownBy(text: string): DateOrder | 'either' | undefined {
  if (DIGITS.test(text)) {
    const orders = ordersThatFit(text);
    // Eight digits that start with their year are plain, and say nothing of the cells around them.
    if (text.length === 8 && orders.includes('ymd')) return undefined;
    return orders.length > 1 ? 'either' : orders[0];
  }
  const [, first, separator, second, year] = NUMERIC.exec(text) ?? [];
  if (first === undefined || mayStartWithYear(separator, year)) return undefined;
  if (Number(first) > 12) return Number(second) > 12 ? undefined : 'dmy';
  if (Number(second) > 12) return 'mdy';
  return Number(first) === Number(second) ? undefined : 'either';
}

/** 26-01-15 is as likely to be in 2026 as in 2015, whatever the rest of its column holds. */
function mayStartWithYear(separator: string | undefined, last: string | undefined): boolean {
  return separator === '-' && last?.length === 2;
}

export function isIso(text: string): boolean {
  return ISO.test(text);
}

/** Whether it has no separators, so that how other columns are written says nothing of it. */
export function isAllDigits(text: string): boolean {
  return DIGITS.test(text);
}

/** Whether only a `date_format` can say how to read it. */
export function needsFormat(text: string): boolean {
  const [, , separator, , year] = NUMERIC.exec(text) ?? [];
  return mayStartWithYear(separator, year);
}

/** Throws a RangeError if the text is no date, or needs an order and has none. */
export function cleanDate(written: string, order: DateOrder | undefined): string {
  if (isIso(written)) return written;
  const text = written.slice(0, MAX_LENGTH).normalize('NFKC').replaceAll(/\s+/g, ' ');
  const time = TIME.exec(text);
  const parts = partsOf(text.slice(0, time?.index).replace(WEEKDAY, ''), order);
  if (!parts || written.length > MAX_LENGTH) {
    const hint = /^\d{5}(\.\d+)?$/.test(text) ? '; in a spreadsheet, format the column as dates' : '';
    throw new RangeError(`"${text}" is not a date such as 2026-01-31 or 31 Jan 2026${hint}`);
  }
  const [year, month, date] = parts;
  const century = year.length === 4 ? '' : Number(year) >= 69 ? '19' : '20';
  return `${century}${year}-${month.padStart(2, '0')}-${date.padStart(2, '0')}${time ? cleanTime(time) : ''}`;
}

export function looksLikeDate(text: string): boolean {
  if (DIGITS.test(text)) return ordersThatFit(text).length > 0;
  try {
    return cleanDate(text, 'dmy') !== '';
  } catch {
    return false;
  }
}

type Parts = readonly [year: string, month: string, date: string];

function partsOf(text: string, order: DateOrder | undefined): Parts | undefined {
  const numeric = NUMERIC.exec(text);
  if (numeric?.[0] === text) return numericParts(numeric, order);
  if (DIGITS.test(text)) return digitParts(text, order);
  // A month with no day stands for its first.
  const [, year, month = '', date = ''] = YEAR_FIRST.exec(text.replace(YEAR_AND_MONTH, '$1$4-$2$3-1')) ?? [];
  if (year !== undefined) return [year, month, date];
  const named = DAY_THEN_NAME.exec(
    text.replace(NAME_THEN_DAY, '$2 $1 $3').replace(NAME_THEN_YEAR, '1 $1 $2'),
  );
  if (!named) return undefined;
  const [, first = '', name = '', last = ''] = named;
  const number = String(MONTHS.findIndex((each) => each.startsWith(name.toLowerCase())) + 1);
  if (number === '0') return undefined;
  return order === 'ymd' && last.length === 2 ? [first, number, last] : [last, number, first];
}

function splitDigits(written: string, order: DateOrder): Parts {
  const text = written.length === 7 ? `0${written}` : written;
  if (order === 'ymd') return [text.slice(0, -4), text.slice(-4, -2), text.slice(-2)];
  const [first, second, year] = [text.slice(0, 2), text.slice(2, 4), text.slice(4)];
  return order === 'dmy' ? [year, second, first] : [year, first, second];
}

function ordersThatFit(text: string): DateOrder[] {
  return ORDERS.filter((order) => {
    const [year, month, date] = splitDigits(text, order);
    return /^(?:1[6-9]|2[0-2])?\d\d$/.test(year) && +month >= 1 && +month <= 12 && +date >= 1 && +date <= 31;
  });
}

function digitParts(text: string, order: DateOrder | undefined): Parts | undefined {
  const orders = ordersThatFit(text);
  if (text.length === 8 && orders.includes('ymd')) return splitDigits(text, 'ymd');
  if (order !== undefined) return splitDigits(text, order);
  const readings = orders.map((each) => splitDigits(text, each));
  if (new Set(readings.map(String)).size <= 1) return readings[0];
  const year = text.length === 6 ? 'YY' : 'YYYY';
  const formats = orders.map((each) => each.replace('y', year).replace('m', 'MM').replace('d', 'DD'));
  throw new RangeError(`"${text}" is ambiguous; give date_format: ${formats.join(' or ')}`);
}

function numericParts(match: RegExpExecArray, order: DateOrder | undefined): Parts {
  const [text, first = '', separator, second = '', last = ''] = match;
  if (order === 'ymd' && last.length === 2) return [first.padStart(2, '0'), second, last];
  if (order === 'mdy') return [last, first, second];
  if (order === 'dmy') return [last, second, first];
  if (mayStartWithYear(separator, last)) {
    throw new RangeError(`"${text}" could start or end with its year; give date_format, such as DD-MM-YY`);
  }
  // Nobody who writes dates with dots puts the month first.
  if (separator === '.' || orderShownBy(text) !== 'either') return [last, second, first];
  throw new RangeError(
    `"${text}" is ambiguous: its column reads both day first and month first; give date_format: DD/MM/YYYY or MM/DD/YYYY`,
  );
}

function cleanTime([
  text,
  hours,
  minutes,
  seconds = '00',
  fraction,
  half,
  utc,
  offset,
]: RegExpExecArray): string {
  let hour = Number(hours);
  if (half !== undefined) {
    if (hour > 12) throw new RangeError(`"${text.trim()}" is not a time`);
    hour = (hour % 12) + (half.toLowerCase() === 'pm' ? 12 : 0);
  }
  const zone = utc === undefined ? (offset ?? '') : 'Z';
  return `T${String(hour).padStart(2, '0')}:${minutes}:${seconds}${fraction ? `.${fraction}` : ''}${zone}`;
}

/** The order of the first of these dates that can be read only one way. */
export function orderShownIn(dates: readonly string[]): DateOrder | undefined {
  return dates.map((date) => orderShownBy(date)).find((order) => order !== undefined && order !== 'either');
}
