import type { Draw } from '../draw.js';
import { dateOf, DAY_MS, type Calendar } from '../model/calendar.js';
import { instantIn } from '../book.js';

/** Something that the bank has acknowledged, with the key that made it. */
export interface Made {
  readonly id: number;
  readonly key: string;
}

/** What one client knows as it chooses. */
export interface Context {
  readonly draw: Draw;
  /** Also the reference of a payment, and the id of a new account. */
  readonly key: string;
  readonly now: number;
  readonly start: number;
  readonly calendar: Calendar;
  /** Accounts that it has asked to open, and loans that it has proposed. */
  readonly opened: string[];
  readonly lent: string[];
  /** What a bank's clients share, so that they race for it. */
  readonly paid: (Made & { readonly hasLegs: boolean })[];
  readonly holds: Made[];
  readonly orders: Made[];
}

export function latest<T>({ draw }: Context, made: readonly T[]): T | undefined {
  return made.length === 0 ? undefined : draw.oneOf(made.slice(-3));
}

/** A time on one of the next days. */
export function soon({ draw, calendar, now }: Context, minute: number): string {
  return instantIn(draw, calendar, calendar.dayOf(now) + draw.between(1, 3) * DAY_MS, minute);
}

/** Today or one of the last few days, and none before the bank's first. */
export function lately({ draw, calendar, now, start }: Context): string {
  return dateOf(Math.max(calendar.dayOf(now) - draw.between(1, 6) * DAY_MS, start));
}
