/** Calendar days and instants as plain numbers, cheap enough for the per-account loop. */

import { Memo } from '../memo.js';

/** Days since 1 January 1970. */
export type Day = number & { readonly unit?: 'day' };

/** Milliseconds since 1970 began in UTC. */
export type Instant = number & { readonly unit?: 'instant' };

export interface CivilDate {
  readonly year: number;
  /** 1 to 12. */
  readonly month: number;
  readonly date: number;
}

export const DAY_MS = 86_400_000;

/** The years that a bank's dates may fall in. */
export const FIRST_YEAR = 1600;
export const LAST_YEAR = 2250;

/** Each day has one place in these, which it shares with those some 45 years away. */
const REMEMBERED_DAYS = 2 ** 14;
const rememberedDays = new Float64Array(REMEMBERED_DAYS).fill(NaN);
const civilDates = Array.from({ length: REMEMBERED_DAYS }, (): CivilDate => ({ year: 0, month: 0, date: 0 }));

export function civil(day: Day): CivilDate {
  const place = day & (REMEMBERED_DAYS - 1);
  if (rememberedDays[place] !== day) {
    const utc = new Date(day * DAY_MS);
    // First, since a plugin's timer may stop this part-way.
    rememberedDays[place] = NaN;
    civilDates[place] = { year: utc.getUTCFullYear(), month: utc.getUTCMonth() + 1, date: utc.getUTCDate() };
    rememberedDays[place] = day;
  }
  return civilDates[place] as CivilDate;
}

/** The first day of each month, from January of the first year. */
const monthStarts = Int32Array.from(
  { length: (LAST_YEAR + 1 - FIRST_YEAR) * 12 },
  (_, month) => Date.UTC(FIRST_YEAR, month) / DAY_MS,
);

/** A month or date out of range carries over: month 13 is next January, date 0 the month before's last. */
export function dayFrom(year: number, month: number, date: number): Day {
  const start = monthStarts[(year - FIRST_YEAR) * 12 + month - 1];
  return start === undefined ? Date.UTC(year, month - 1, date) / DAY_MS : start + Math.trunc(date) - 1;
}

export const LAST_DAY = dayFrom(LAST_YEAR, 12, 31);

/** As `dayFrom`, for a date that someone wrote: throws a RangeError unless the calendar has it. */
export function checkedDay(year: number, month: number, date: number): Day {
  if (year < FIRST_YEAR || year > LAST_YEAR) {
    throw new RangeError(`the year ${year} is outside ${FIRST_YEAR} to ${LAST_YEAR}`);
  }
  const day = dayFrom(year, month, date);
  if (civil(day).month !== month || civil(day).date !== date) {
    throw new RangeError(`${year} has no day ${date} in month ${month}`);
  }
  return day;
}

export function parseDay(text: string): Day {
  const match = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text);
  if (!match) throw new RangeError(`"${text.slice(0, 60)}" is not a date such as 2026-01-31`);
  return checkedDay(Number(match[1]), Number(match[2]), Number(match[3]));
}

const dayTexts = new Memo<Day, string>(REMEMBERED_DAYS);

export function formatDay(day: Day): string {
  return dayTexts.get(day, () => formatInstant(day * DAY_MS).slice(0, 10));
}

/** A batch's replies all have one instant. */
let formatted = { instant: NaN, text: '' };

export function formatInstant(instant: Instant): string {
  if (instant !== formatted.instant) formatted = { instant, text: new Date(instant).toISOString() };
  return formatted.text;
}

/** The same date `months` on, clamped to that month's last. Count from one anchor, and it never drifts. */
export function addMonths(day: Day, months: number): Day {
  const { year, month, date } = civil(day);
  return Math.min(dayFrom(year, month + months, date), dayFrom(year, month + months + 1, 0));
}

/** How many monthly anniversaries of `anchor` have come by `day`. */
export function monthsSince(anchor: Day, day: Day): number {
  const months = (civil(day).year - civil(anchor).year) * 12 + civil(day).month - civil(anchor).month;
  return addMonths(anchor, months) > day ? months - 1 : months;
}
