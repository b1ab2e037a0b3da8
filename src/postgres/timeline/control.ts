/** Pausing, stepping and pacing a simulated clock. Each changes only when things happen, never what happens. */

import { sql } from 'slonik';
import { z } from 'zod';
import { ordinalOf } from '../../core/ordinal.js';
import { comparePoints, endOf, type Point } from '../../rules/parameters/history.js';
import { formatInstant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import { shown } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { underKey } from '../keys/keyed.js';
import { asTimestamp } from '../driver/columns.js';
import { wakeCoordinators } from '../bank/jobs.js';
import { readTimeline, type Timeline } from './timeline.js';

export type Control =
  | { readonly kind: 'pause' | 'resume' | 'step' }
  | { readonly kind: 'pace'; readonly seconds: number | null };

export const ClockView = z.object({
  now: shown.instant,
  target: shown.instant,
  paused_at: shown.instant.nullable().describe('Where it is paused; after a step, where it is about to be'),
  seconds_per_day: z.number().nullable(),
});

export type ClockView = z.infer<typeof ClockView>;

export async function controlClock(bank: Bank, control: Control, key?: string): Promise<ClockView> {
  if (bank.clock === 'wall')
    throw new Refusal('wall_clock', "A wall clock keeps the wall's time. Use a fork");
  const asked = { kind: `clock_${control.kind}`, input: control };
  const reply = await underKey(bank, key, asked, async (transaction) => {
    const timeline = await readTimeline(transaction, bank);
    const pause = pauseAfter(control, bank, timeline);
    const seconds = control.kind === 'pace' ? control.seconds : timeline.seconds_per_day;
    await transaction.query(sql.unsafe`
      update ${table(bank, 'clock')} set pause_at = ${asTimestamp(pause?.at ?? null)},
        pause_ordinal = ${pause?.ordinal ?? null}, seconds_per_day = ${seconds}`);
    await wakeCoordinators(transaction, bank);
    return {
      now: formatInstant(timeline.now),
      target: formatInstant(timeline.target),
      paused_at: pause && formatInstant(pause.at),
      seconds_per_day: seconds,
    };
  });
  return ClockView.parse(reply);
}

function pauseAfter({ kind }: Control, bank: Bank, timeline: Timeline): Point | null {
  switch (kind) {
    case 'pause':
      // The instant in hand is finished, so that the bank pauses at rest.
      return timeline.pause ?? endOf(timeline.now);
    case 'resume':
      return null;
    case 'step':
      return nextEvent(bank, timeline);
    case 'pace':
      return timeline.pause;
  }
}

/** Continuations that fall due together make one step, as do publications. */
function nextEvent(bank: Bank, { now, today, target, pause, blocked, ...heads }: Timeline): Point {
  if (blocked) throw new Refusal('accounts_blocked', 'Blocked accounts hold the clock. See daybook status');
  const next = [heads.swept, heads.event, heads.staged].reduce<Point>(
    (first, each) => (each && comparePoints(each, first) < 0 ? each : first),
    { at: bank.calendar.startOf(today + 1), ordinal: ordinalOf('day') },
  );
  if (pause && comparePoints(next, pause) <= 0)
    throw new Refusal('step_unfinished', 'The fleet has not finished the last step. See daybook status');
  // A staged publication's root comes later among its instant's publications than its row did.
  const isPublication = next.ordinal >= ordinalOf('publication') && next.ordinal < ordinalOf('setting');
  if (next.at <= Math.max(now, target))
    return isPublication ? { at: next.at, ordinal: ordinalOf('setting') - 1 } : next;
  if (now < target) return endOf(target);
  throw new Refusal('at_target', `The clock is at its target, ${formatInstant(now)}. Advance it first`);
}
