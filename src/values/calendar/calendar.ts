import { Temporal } from 'temporal-polyfill';
import { Memo } from '../memo.js';
import { DAY_MS, formatDay, parseDay, type Day, type Instant } from './day.js';

const ISO_INSTANT =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** By zone, each day's first instant. Temporal is slow to find one, so all of a process's calendars share them. */
const MIDNIGHTS = new Memo<string, Memo<Day, Instant>>();

const MIDNIGHTS_KEPT = 50_000;

/** Days and instants in one time zone. */
export class Calendar {
  readonly timeZone: string;
  readonly #starts = new Map<Day, Instant>();

  /** Throws a RangeError for a zone that is not in the IANA database. */
  constructor(timeZone: string) {
    this.timeZone = new Temporal.ZonedDateTime(0n, timeZone).timeZoneId;
  }

  startOf(day: Day): Instant {
    let start = this.#starts.get(day);
    if (start === undefined) {
      start = midnightOf(day, this.timeZone);
      this.#starts.set(day, start);
    }
    return start;
  }

  /** Overrules this process's zone data for one day. */
  fixStart(day: Day, start: Instant): void {
    this.#starts.set(day, start);
  }

  dayOf(instant: Instant): Day {
    let day = Math.floor(instant / DAY_MS) + 1;
    while (this.startOf(day) > instant) day -= 1;
    return day;
  }

  /**
   * The instant when local clocks read `time`, in milliseconds after midnight. A time that a clock change
   * repeats is its first occurrence; one that it skips moves forward by the change.
   */
  at(day: Day, time: number): Instant {
    if (this.#isPlain(day)) return this.startOf(day) + time;
    const local = Temporal.PlainDateTime.from(formatDay(day)).add({ milliseconds: time });
    return local.toZonedDateTime(this.timeZone).epochMilliseconds;
  }

  /** The same local time of day, `days` calendar days on. */
  addDays(instant: Instant, days: number): Instant {
    const day = this.dayOf(instant);
    if (this.#isPlain(day)) return this.at(day + days, instant - this.startOf(day));
    const zoned = Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(this.timeZone);
    return zoned.add({ days }).epochMilliseconds;
  }

  /** ISO 8601. A time with no offset is local; a bare date is its first instant, or `bareTime` on it. */
  parseInstant(text: string, bareTime = 0): Instant {
    const [, date, hours, minutes, seconds = '0', fraction = '', offset] = ISO_INSTANT.exec(text) ?? [];
    if (date === undefined || Number(hours) > 23 || Number(minutes) > 59 || Number(seconds) > 59) {
      throw new RangeError(`"${text.slice(0, 60)}" is not a date or time such as 2026-01-31T09:30:00Z`);
    }
    const day = parseDay(date);
    if (hours === undefined) return bareTime === 0 ? this.startOf(day) : this.at(day, bareTime);
    const wholeSeconds = (Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds);
    const time = wholeSeconds * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3));
    return offset === undefined ? this.at(day, time) : day * DAY_MS + time - offsetMs(offset);
  }

  #isPlain(day: Day): boolean {
    return this.startOf(day + 1) - this.startOf(day) === DAY_MS;
  }
}

function midnightOf(day: Day, timeZone: string): Instant {
  return MIDNIGHTS.get(timeZone, () => new Memo(MIDNIGHTS_KEPT)).get(
    day,
    () => Temporal.PlainDate.from(formatDay(day)).toZonedDateTime(timeZone).epochMilliseconds,
  );
}

function offsetMs(offset: string): number {
  const digits = offset.slice(1).replace(':', '').padEnd(4, '0');
  const [hours, minutes] = [Number(digits.slice(0, 2)), Number(digits.slice(2))];
  if (hours > 23 || minutes > 59) throw new RangeError(`${offset} is not an offset from UTC`);
  return (offset.startsWith('-') ? -60_000 : 60_000) * (hours * 60 + minutes);
}
