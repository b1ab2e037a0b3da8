/**
 * The present: the earlier of this process's clock and Postgres's. A day that has closed cannot be opened again, so
 * one wrong clock may make a bank late, but never early.
 */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Instant } from '../../values/calendar/day.js';
import type { Session } from './pool.js';

/** Postgres's clock, as an Instant. */
export const DATABASE_NOW = sql.fragment`floor(date_part('epoch', clock_timestamp()) * 1000)`;

/** Clocks that are kept in time differ by far less. */
const GAP_ALLOWED_MS = 5000;

type Readings = readonly [own: Instant, database: Instant];

let replacement: (() => Readings) | undefined;

/** For a test's processes: from now on, this stands in for both clocks. */
export function replaceWall(read: () => Readings): void {
  replacement = read;
}

export class Wall {
  /** Postgres's clock less this process's monotonic one, which nobody can set. */
  #offset = Number.NaN;

  readonly now = (): Instant =>
    Math.min(...(replacement?.() ?? [Date.now(), Math.floor(performance.now() + this.#offset)]));

  /** Takes a reading of `DATABASE_NOW` that has just come with some other answer. */
  observe(databaseNow: Instant): void {
    this.#offset = databaseNow - performance.now();
  }

  /** Reads Postgres's clock. Gives the milliseconds that this process's is ahead of it, or 0 if they nearly agree. */
  async measureGap(session: Session): Promise<number> {
    const before = Date.now();
    const now = await session.oneFirst(
      sql.type(z.object({ now: z.number() }))`select ${DATABASE_NOW} as now`,
    );
    this.observe(now);
    // The reading was taken at some time during the round trip, however slow that was.
    const gap = before > now ? before - now : Math.min(Date.now() - now, 0);
    return Math.abs(gap) > GAP_ALLOWED_MS ? gap : 0;
  }
}

export function gapInWords(gap: number): string {
  const seconds = Math.round(Math.abs(gap) / 1000).toLocaleString('en');
  return `${seconds} s ${gap > 0 ? 'ahead of' : 'behind'} Postgres's`;
}
