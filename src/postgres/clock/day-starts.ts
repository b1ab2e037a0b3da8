/**
 * Zone data comes with Node, so two processes can disagree on when a day starts. What the bank has stored rules: each
 * past day's start is its root's instant, and today's end was fixed by whoever started today.
 */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Calendar } from '../../values/calendar/calendar.js';
import { formatDay, parseDay, type Day } from '../../values/calendar/day.js';
import { millisecondsOf } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { table, type Bank } from '../bank/bank.js';

export const Today = z.object({
  today: z.number(),
  /** Its first instant, and the next day's. Null on a fork's first day, and on one that an older build started. */
  bounds: z.tuple([z.number(), z.number()]).nullable(),
});

/** Of the `clock` table. */
export const BOUNDS = sql.fragment`
  case when bounds_of = today then
    json_build_array(${millisecondsOf(sql.fragment`day_start`)}, ${millisecondsOf(sql.fragment`day_end`)})
  end`;

/** The last day up to which a calendar has every stored start. */
const learnt = new WeakMap<Calendar, Day>();

/** Brings the bank's calendar up to a clock that has just been read. It queries only for days that it has missed. */
export async function learnToday(
  session: Session,
  bank: Bank,
  { today, bounds }: z.infer<typeof Today>,
): Promise<void> {
  const { calendar } = bank;
  if ((learnt.get(calendar) ?? -Infinity) < (bounds ? today - 1 : today)) await learnDayStarts(session, bank);
  if (!bounds) return;
  calendar.fixStart(today, bounds[0]);
  calendar.fixStart(today + 1, bounds[1]);
  if (today > (learnt.get(calendar) ?? -Infinity)) learnt.set(calendar, today);
}

const Starts = z.object({ starts: z.array(z.tuple([z.string(), z.number()])) });

/** Gives the bank's calendar the start of each day that has begun since it last looked. */
export async function learnDayStarts(
  session: Session,
  bank: Pick<Bank, 'schema' | 'calendar'>,
): Promise<void> {
  const { calendar } = bank;
  const known = learnt.get(calendar);
  // A day's root has the source `day:DATE`, and `;` is the character after `:`.
  const starts = await session.oneFirst(sql.type(Starts)`
    select coalesce(json_agg(json_build_array(substr(source, 5), ${millisecondsOf(sql.fragment`at`)})), '[]') as starts
    from ${table(bank, 'events')}
    where source > ${`day:${known === undefined ? '' : formatDay(known)}`} and source < 'day;'`);
  for (const [date, start] of starts) {
    const day = parseDay(date);
    calendar.fixStart(day, start);
    if (day > (learnt.get(calendar) ?? -Infinity)) learnt.set(calendar, day);
  }
}
