/** Sends a simulated bank forward, with the generated rows that the way needs. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { BankConfig } from '../../core/bank.js';
import type { Reply } from '../../core/batch/keys.js';
import type { ScenarioRow } from '../../core/blueprint.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { readClock } from '../../postgres/clock/clock.js';
import { asDate, asTimestamp, column } from '../../postgres/driver/columns.js';
import type { Transaction } from '../../postgres/driver/pool.js';
import { askAdvance } from '../../postgres/timeline/advance.js';
import { isAtRest, readOwed } from '../../postgres/timeline/owed.js';
import { MAX_YEARS } from '../../scenario/frame.js';
import { MAX_GENERATED_PAYMENTS } from '../../scenario/generate.js';
import { generatedPayments } from '../../scenario/generator/payments.js';
import { planIn, type Plan } from '../../scenario/generator/plan.js';
import type { Calendar } from '../../values/calendar/calendar.js';
import { addMonths, type Day, type Instant } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { readWith } from '../../values/fields.js';
import { topUps } from './balance-sheet.js';
import { originOf } from './origin.js';
import { stageMore } from './staging.js';

/** A length of time on the calendar. */
export interface Duration {
  readonly months: number;
  readonly days: number;
}

const UNITS = { d: [0, 1], w: [0, 7], m: [1, 0], y: [12, 0] } as const;

export const duration = readWith((text): Duration => {
  const match = /^(\d{1,5}) ?(?:(d)(?:ays?)?|(w)(?:eeks?)?|(m)(?:onths?)?|(y)(?:ears?)?)$/i.exec(text);
  if (!match) throw new RangeError(`"${text}" is not a length such as 30d, 6w, 12m or 5y`);
  const [months, days] = UNITS[match.slice(2).join('').toLowerCase() as keyof typeof UNITS];
  const length = { months: months * Number(match[1]), days: days * Number(match[1]) };
  if (length.months / 12 + length.days / 366 > MAX_YEARS)
    throw new RangeError(`is past the limit of ${MAX_YEARS} years`);
  return length;
});

/** Keeps the time of day. */
export function after(calendar: Calendar, at: Instant, { months, days }: Duration): Instant {
  const day = calendar.dayOf(at);
  const end = addMonths(day, months) + days;
  return at === calendar.startOf(day) ? calendar.startOf(end) : calendar.addDays(at, end - day);
}

/** From the clock; but an unfinished advance of this same length keeps its end, so asking again resumes it. */
export async function endOfDuration(bank: Bank, length: Duration): Promise<Instant> {
  const { pool } = bank.database;
  const clock = await readClock(pool, bank);
  const setOut = await pool.oneFirst(
    sql.type(z.object({ set_out: column.instant.nullable() }))`select set_out from ${table(bank, 'clock')}`,
  );
  const isSame = setOut !== null && after(bank.calendar, setOut, length) === clock.target;
  const resumes = isSame && (clock.now < clock.target || !isAtRest(await readOwed(pool, bank, clock)));
  return resumes ? clock.target : after(bank.calendar, clock.now, length);
}

/** Sets the target in one commit with the rows. A fleet does the rest. */
export function beginAdvance(bank: Bank, until: Instant, key?: string): Promise<Reply> {
  return askAdvance(bank, until, key, async (transaction, now) => {
    checkHorizon(bank.calendar, now, until);
    await transaction.query(
      sql.unsafe`update ${table(bank, 'clock')} set set_out = now where target <> ${asTimestamp(until)}`,
    );
    await generate(transaction, bank, now, until);
  });
}

/** Throws InvalidInput. */
export function checkHorizon(calendar: Calendar, now: Instant, until: Instant): void {
  if (until > after(calendar, now, { months: 12 * MAX_YEARS, days: 0 }))
    throw new InvalidInput(`until: is past the limit of ${MAX_YEARS} years ahead`);
}

async function generate(transaction: Transaction, bank: Bank, now: Instant, target: Instant): Promise<void> {
  const [plan, levels] = [planIn(bank.simulation), originOf(bank)?.levels];
  const clock = table(bank, 'clock');
  const staged = await transaction.oneFirst(
    sql.type(z.object({ generated_until: column.day.nullable() }))`select generated_until from ${clock}`,
  );
  const { from, until } = daysToGenerate(bank, plan, staged, now, target);
  if (from >= until) return;
  if (plan) await stageMore(transaction, bank, paymentsAfter(now, bank, plan, from, until));
  if (levels) await stageMore(transaction, bank, topUps(bank, levels, from, until));
  await transaction.query(sql.unsafe`update ${clock} set generated_until = ${asDate(until)}`);
}

/** The days on the way to a target that have no generated rows yet. `staged` is the clock's first such day. Throws InvalidInput. */
export function daysToGenerate(
  { calendar, start }: BankConfig,
  plan: Plan | undefined,
  staged: Day | null,
  now: Instant,
  target: Instant,
): { from: Day; until: Day } {
  const from = Math.max(staged ?? plan?.until ?? start, calendar.dayOf(now));
  const until = calendar.dayOf(target - 1) + 1;
  if (plan && plan.payments_per_day * (until - from) > MAX_GENERATED_PAYMENTS)
    throw new InvalidInput(
      `until: is past the limit of ${MAX_GENERATED_PAYMENTS} generated payments at once`,
    );
  return { from, until };
}

export function* paymentsAfter(
  now: Instant,
  bank: BankConfig,
  plan: Plan,
  from: Day,
  until: Day,
): Generator<ScenarioRow & { kind: 'payment' }> {
  for (const row of generatedPayments(plan, bank.seed, bank.calendar, from, until))
    if (row.at > now) yield { kind: 'payment', ...row };
}
