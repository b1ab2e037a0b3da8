/** Calendar days and instants as plain numbers, cheap enough for the per-account loop. */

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

const civilDates = new Map<Day, CivilDate>();

export function civil(day: Day): CivilDate {
  let found = civilDates.get(day);
  if (!found) {
    const utc = new Date(day * DAY_MS);
    found = { year: utc.getUTCFullYear(), month: utc.getUTCMonth() + 1, date: utc.getUTCDate() };
    civilDates.set(day, found);
  }
  return found;
}

/** A month or date out of range carries over: month 13 is next January, date 0 the month before's last. */
export function dayFrom(year: number, month: number, date: number): Day {
  return Date.UTC(year, month - 1, date) / DAY_MS;
}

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

export function formatDay(day: Day): string {
  return formatInstant(day * DAY_MS).slice(0, 10);
}

export function formatInstant(instant: Instant): string {
  return new Date(instant).toISOString();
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
