import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Day } from '../../values/calendar/day.js';
import { asDate, column } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { table, type Bank } from '../bank/bank.js';

/** The day from which every position is kept. An earlier month's partition may linger, and counts for nothing. */
export function keptFrom(bank: Bank): FragmentSqlToken {
  return sql.fragment`(select coalesce(max(until), '-infinity') from ${table(bank, 'prunings')})`;
}

/** The first day that should have positions. A fork has none from before its start. */
export function firstKeptDay(bank: Bank): FragmentSqlToken {
  return sql.fragment`greatest(${asDate(bank.start)}, ${keptFrom(bank)})`;
}

/** Every position that the bank still has, once. */
export function keptPositions(bank: Bank): FragmentSqlToken {
  const columns = sql.fragment`day, account_id, product, balance, arrears, accrued, earned, state`;
  return sql.fragment`
    select ${columns} from ${table(bank, 'positions')} where day >= ${keptFrom(bank)}
    union all select ${columns} from ${table(bank, 'month_end_positions')}`;
}

/** Null if nothing has been pruned. */
export function readPrunedBefore(session: Session, bank: Bank): Promise<Day | null> {
  return session.oneFirst(
    sql.type(
      z.object({ day: column.day.nullable() }),
    )`select max(until) as day from ${table(bank, 'prunings')}`,
  );
}
