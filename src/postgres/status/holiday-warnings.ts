/** Past the last year that has holidays, a date rolls only over weekends. */

import { sql } from 'slonik';
import { ROLLED } from '../../rules/rolling.js';
import { dayFrom } from '../../values/calendar/day.js';
import { table, type Bank } from '../bank/bank.js';
import type { Warning } from '../bank/warning.js';
import { asTimestamp } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { readPresent } from '../parameters/rulebook.js';

/** In December a whole book is waiting for next year, and a status must stay quick. */
const MOST_SEARCHED = 20_000;

export async function readHolidayWarnings(session: Session, bank: Bank): Promise<Warning[]> {
  const { today, rulebook } = await readPresent(session, bank);
  const year = rulebook.parameters.businessDays().lastKnownYear;
  if (year === undefined) return [];
  const unknown = dayFrom(year + 1, 1, 1);
  const isNeeded =
    today >= unknown ||
    (await session.exists(sql.unsafe`
      select from (
        select data from ${table(bank, 'events')}
        where status = 'pending' and not swept and at >= ${asTimestamp(bank.calendar.startOf(unknown))}
        order by at limit ${MOST_SEARCHED}
      ) ahead where strpos(data::text, ${JSON.stringify(ROLLED)}) > 0`));
  if (!isNeeded) return [];
  const what = today >= unknown ? "The bank's date" : 'A payment that rolls to a business day';
  return [
    {
      code: 'holidays_unknown',
      message: `${what} is past ${year}, the last year whose holidays are known.`,
      next: 'Add the holidays of later years with daybook apply FILE. Until then, every weekday is a business day.',
    },
  ];
}
