/** A blocked account's days stop, so its figures are those of the last day that its rules ran. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Account } from '../../core/runner/account.js';
import type { Day } from '../../values/calendar/day.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, column, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { idOfAccount } from './read.js';

const LastPosition = z.object({ day: column.day, balance: z.bigint(), accrued: column.bigint });

export function readLastPosition(
  session: Session,
  bank: Bank,
  name: string,
): Promise<z.infer<typeof LastPosition>> {
  return session.one(sql.type(LastPosition)`
    select day, balance, accrued from ${table(bank, 'positions')} where account_id = ${idOfAccount(bank, name)} order by day desc limit 1`);
}

/** Gives the account the days that it has missed, as they were on `last` and with no interest, and ends it empty. */
export function carryToClosing(bank: Bank, { id }: Account, last: Day, today: Day): Write {
  return sql.fragment`
    insert into ${table(bank, 'positions')} (day, account_id, product, balance, arrears, accrued, earned, state)
    select day + later, account_id, product, balance * kept, arrears * kept, accrued * kept, 0, state
    from ${table(bank, 'positions')}, generate_series(1, ${today - last}::int4) later,
      lateral (select (day + later < ${asDate(today)})::int4 as kept) before_today
    where day = ${asDate(last)} and account_id = ${id}`;
}
