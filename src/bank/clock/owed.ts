/** What a bank owes, read from the record and never from the queue. */

import { sql } from 'slonik';
import { z } from 'zod';
import { asDate, asTimestamp, column } from '../../db/columns.js';
import type { Session } from '../../db/pool.js';
import { unappliedGates } from '../../gates/gate.js';
import { table, type Bank } from '../bank.js';
import { feedAhead } from '../feed/feed.js';
import type { Clock } from './clock.js';

const Owed = z.object({
  /** Starts of day that are pending, or that the wall has passed and the clock has not. */
  days: column.number,
  /** Accounts with no position for the clock's day. */
  unprojected: column.number,
  /** Other events that are due and pending, and feed rows that are due. */
  events: column.number,
  /** Resolved, with their consequence not yet applied. */
  gates: column.number,
});

export type Owed = z.infer<typeof Owed>;

export function readOwed(session: Session, bank: Bank, { now, today }: Clock): Promise<Owed> {
  const present = bank.clock === 'wall' ? Math.max(now, bank.wall()) : now;
  const [events, by, day] = [table(bank, 'events'), asTimestamp(present), asDate(today)];
  return session.one(sql.type(Owed)`
    select days + ${bank.calendar.dayOf(present) - today} as days,
      case when days = 0 then 0 else
        (select count(*) from ${table(bank, 'accounts')} where first_day <= ${day} and (last_day is null or last_day >= ${day}))
        - (select count(*) from ${table(bank, 'positions')} where day = ${day})
      end as unprojected,
      changes + (select count(*) from ${events} where status = 'pending' and not swept and at <= ${by})
        + (select count(*) from ${feedAhead(bank)} and at <= ${by}) as events,
      (select count(*) from ${unappliedGates(bank)}) as gates
    from (
      select count(*) filter (where kind = 'day') as days, count(*) filter (where kind <> 'day') as changes
      from ${events} where status = 'pending' and swept and at <= ${by}
    ) swept`);
}

export function isAtRest(owed: Owed): boolean {
  return Object.values(owed).every((count) => count === 0);
}
