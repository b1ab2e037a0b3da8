import { sql } from 'slonik';
import { z } from 'zod';
import { column } from '../driver/columns.js';
import { IS_TROUBLED } from './gate.js';
import { table, type Bank } from '../bank/bank.js';

const GateCounts = z.object({ open: column.number, failed: column.number, in_doubt: column.number });

export type GateCounts = z.infer<typeof GateCounts>;

/** The gates that wait for a person: to resolve, to retry or give up, or to acknowledge. */
export function countGates(bank: Bank): Promise<GateCounts> {
  const gates = table(bank, 'gates');
  return bank.database.pool.one(sql.type(GateCounts)`
    select (select count(*) from ${gates} where status = 'open') as open,
      count(*) filter (where outcome = 'failed') as failed,
      count(*) filter (where outcome = 'in_doubt') as in_doubt
    from ${gates} where ${IS_TROUBLED}`);
}
