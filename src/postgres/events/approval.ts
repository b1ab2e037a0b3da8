/** Leads from a root back to the decision that let it happen. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { table, type Bank } from '../bank/bank.js';

export const Approval = z
  .object({ gate: z.int(), by: z.string() })
  .describe('Only where it came through a gate');

export type Approval = z.infer<typeof Approval>;

/** Of an event. A command with several roots puts a number before the source of each but the first. */
export function approvalOf(bank: Bank): FragmentSqlToken {
  return sql.fragment`(
    select json_build_object('gate', gate_id, 'by', resolved_by) from ${table(bank, 'resolutions')}
    where gate_id = substring(source from '^(?:[0-9]+:)?gate:([0-9]+)$')::int8)`;
}
