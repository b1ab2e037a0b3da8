/** Holidays that are added to a running bank. */

import type { Definitions } from '../../rules/parameters/history.js';
import { rolledAgain } from '../../rules/rolling.js';
import { BusinessDays, MAX_HOLIDAYS } from '../../values/calendar/business-days.js';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import type { Batch } from '../batch/batch.js';
import type { BatchChanges } from '../batch/changes.js';

export interface AddedHolidays extends Pick<Definitions, 'holidays'> {
  /** What was waiting for a day that is now a holiday, and when it is due instead. */
  readonly moved: BatchChanges['postponed'];
}

/** Only days ahead are added, since the others have been run as business days, and a value date runs them again. */
export function addHolidays({ rulebook, store, today, now }: Batch, given: readonly Day[]): AddedHolidays {
  const known = new Set(rulebook.parameters.holidays());
  const added = [...new Set(given)].filter((day) => day > today && !known.has(day));
  if (added.length === 0) return { moved: [] };
  const all = [...known, ...added].sort((a, b) => a - b);
  if (all.length > MAX_HOLIDAYS) throw new InvalidInput(`holidays: a bank may have at most ${MAX_HOLIDAYS}`);
  const { calendar } = rulebook;
  const present = { at: now, calendar, businessDays: new BusinessDays(all) };
  const waiting = store.read('rolling', added.map((day) => calendar.startOf(day)).join(' '));
  return {
    holidays: all.map(formatDay),
    moved: waiting.flatMap(({ event, data }) => {
      const at = rolledAgain(present, data);
      return at === undefined ? [] : { event, at };
    }),
  };
}
