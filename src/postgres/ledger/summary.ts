/** A bank's life so far in a few figures. It reads the closes, so its cost does not follow the book's size. */

import { sql } from 'slonik';
import { z } from 'zod';
import { ordinalOf } from '../../core/ordinal.js';
import { formatDay, formatInstant } from '../../values/calendar/day.js';
import { shownInterest } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, asTimestamp, column } from '../driver/columns.js';

const Totals = z.object({
  now: column.instant,
  accounts: z.number(),
  days_closed: column.number,
  days_broken: column.number,
  paid: column.bigint,
  earned: column.bigint,
  refusals: z.record(z.string(), z.number()),
});

export interface Summary extends Omit<z.infer<typeof Totals>, 'now' | 'paid' | 'earned'> {
  readonly bank: string;
  readonly currency: string;
  readonly start: string;
  readonly now: string;
  /** As accrued, over the closed days. */
  readonly interest_paid: string;
  readonly interest_earned: string;
}

export async function readSummary(bank: Bank): Promise<Summary> {
  const { now, paid, earned, ...counts } = await bank.database.pool.one(sql.type(Totals)`
    select now, (select coalesce(max(id), 0) from ${table(bank, 'accounts')}) as accounts, closes.*, interest.*,
      (select coalesce(json_object_agg(reason, count order by count desc, reason), '{}')
        from (select reason, count(*) from ${table(bank, 'refusals')} group by reason) r) as refusals
    from ${table(bank, 'clock')},
      (select count(*) as days_closed, count(*) filter (where not reconciled) as days_broken
        from ${table(bank, 'closes')} where day >= ${asDate(bank.start)}) closes,
      (select coalesce(sum(interest_paid), 0) as paid, coalesce(sum(interest_earned), 0) as earned
        from ${table(bank, 'close_products')} where day >= ${asDate(bank.start)}) interest`);
  return {
    bank: bank.name,
    currency: bank.currency.code,
    start: formatDay(bank.start),
    now: formatInstant(now),
    interest_paid: shownInterest(paid, bank.currency),
    interest_earned: shownInterest(earned, bank.currency),
    ...counts,
  };
}

/** How many accounts of the book that the bank started with were refused. */
export function countDropped(bank: Bank): Promise<number> {
  return bank.database.pool.oneFirst(sql.type(z.object({ count: column.number }))`
    select count(*) from ${table(bank, 'refusals')}
    where kind = 'opening' and at = ${asTimestamp(bank.calendar.startOf(bank.start))} and ordinal < ${ordinalOf('payment')}`);
}
