/** Days in a zone. A day is written as the instant at which that date starts in UTC, so days add as milliseconds. */

export const DAY_MS = 86_400_000;

export class Calendar {
  readonly #format: Intl.DateTimeFormat;

  constructor(timeZone: string) {
    this.#format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  }

  dayOf(at: number): number {
    return Math.floor((at + this.#offset(at)) / DAY_MS) * DAY_MS;
  }

  /** When the zone's clocks show `local`, which may be a day. The first of two; and in a gap, as much later. */
  instantOf(local: number): number {
    const [before, after] = [local - this.#offset(local - DAY_MS), local - this.#offset(local + DAY_MS)];
    const shows = (at: number): boolean => at + this.#offset(at) === local;
    return !shows(before) && shows(after) ? after : before;
  }

  /** The same local time, some days on. */
  daysAfter(at: number, days: number): number {
    return days === 0 ? at : this.instantOf(at + this.#offset(at) + days * DAY_MS);
  }

  /** The first instant of the day that is some days on. */
  midnightAfter(at: number, days = 1): number {
    return this.instantOf(this.dayOf(at) + days * DAY_MS);
  }

  #offset(at: number): number {
    const [, sign = '+', hours = 0, minutes = 0] =
      /GMT([+-])(\d\d):(\d\d)/.exec(this.#format.format(at)) ?? [];
    return Number(`${sign}60000`) * (Number(hours) * 60 + Number(minutes));
  }
}

export function dateOf(day: number): string {
  return new Date(day).toISOString().slice(0, 10);
}

/** The same day of a later month, or that month's last. */
export function monthsAfter(day: number, months: number): number {
  const date = new Date(day);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + months];
  return Math.min(Date.UTC(year, month, date.getUTCDate()), Date.UTC(year, month + 1, 0));
}
