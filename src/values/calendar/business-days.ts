/** The days on which a bank does business, and the conventions that move a date onto one. */

import { civil, type Day } from './day.js';

export const ROLLS = ['none', 'following', 'preceding', 'modified_following'] as const;

export type Roll = (typeof ROLLS)[number];

export const MAX_HOLIDAYS = 5000;

/** 3 January 1970. */
const A_SATURDAY = 2;

/** Every day but Saturdays, Sundays and the bank's holidays. */
export class BusinessDays {
  /** The year of the last holiday that the bank has been given, if it has any. */
  readonly lastKnownYear: number | undefined;
  readonly #holidays: ReadonlySet<Day>;

  constructor(holidays: readonly Day[] = []) {
    this.#holidays = new Set(holidays);
    this.lastKnownYear = holidays.length > 0 ? civil(Math.max(...holidays)).year : undefined;
    Object.freeze(this);
  }

  has(day: Day): boolean {
    const sinceSaturday = (((day - A_SATURDAY) % 7) + 7) % 7;
    return sinceSaturday > 1 && !this.#holidays.has(day);
  }

  /** A business day stays. `modified_following` goes back where going on would leave the month. */
  roll(day: Day, roll: Roll): Day {
    if (roll === 'none' || this.has(day)) return day;
    if (roll === 'preceding') return this.#nearest(day, -1);
    const following = this.#nearest(day, 1);
    return roll === 'following' || civil(following).month === civil(day).month
      ? following
      : this.#nearest(day, -1);
  }

  #nearest(from: Day, step: number): Day {
    let day = from;
    while (!this.has(day)) day += step;
    return day;
  }
}
