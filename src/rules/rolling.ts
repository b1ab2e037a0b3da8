/** A continuation that is for a business day. Its data says so, and so it can be moved when a holiday is added. */

import { z } from 'zod';
import { ROLLS, type Roll } from '../values/calendar/business-days.js';
import { formatDay, parseDay, type Day, type Instant } from '../values/calendar/day.js';
import { readWith } from '../values/fields.js';
import type { Json, Values } from '../values/json.js';
import { continueAt, type Intent } from './intents.js';
import type { Facts } from './product.js';

type Present = Pick<Facts, 'at' | 'calendar' | 'businessDays'>;

/** The key of a continuation's data that has its date before rolling, and the convention. */
export const ROLLED = 'business_day';

const Rolled = z.object({ [ROLLED]: z.object({ date: readWith(parseDay), roll: z.enum(ROLLS) }) });

/** The first instant of a date as rolled, or the present if that has passed. */
export function rolledInstant({ at, calendar, businessDays }: Present, day: Day, roll: Roll): Instant {
  return Math.max(calendar.startOf(businessDays.roll(day, roll)), at);
}

export function rolledData(day: Day, roll: Roll): Values | null {
  return roll === 'none' ? null : { [ROLLED]: { date: formatDay(day), roll } };
}

/** Parks a step for the start of a date, rolled to a business day. */
export function continueOn(facts: Present, day: Day, roll: Roll, step: string, data?: object): Intent {
  const rolled = rolledData(day, roll);
  return continueAt(rolledInstant(facts, day, roll), step, data ? { ...data, ...rolled } : rolled);
}

/** When a continuation with this data is due under these business days. Undefined if it does not roll. */
export function rolledAgain(present: Present, data: Json): Instant | undefined {
  const rolled = Rolled.safeParse(data).data?.[ROLLED];
  return rolled && rolledInstant(present, rolled.date, rolled.roll);
}
