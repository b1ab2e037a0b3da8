/** What a command that has yet to run refers to. A fork and a projection's snapshot must both take it along. */

import { sql, type FragmentSqlToken } from 'slonik';
import { table, type Bank } from '../bank/bank.js';
import { stagedAhead } from './staged-rows.js';

/** The ids of the roots that a scenario's later commands know by name, and of the payments and holds that proposals are about. */
export function selectNamedRoots(bank: Bank): FragmentSqlToken {
  return sql.fragment`
    select named.id from (select details from ${stagedAhead(bank)} and kind = 'command') f,
      json_each_text(f.details -> 'earlier') earlier,
      lateral (select id from ${table(bank, 'events')} where source = 'command:' || earlier.value offset 0) named
    union all
    select (payload -> 'input' ->> field)::int8 from ${table(bank, 'gates')}, unnest('{payment,hold}'::text[]) field
    where kind = 'proposal' and (status = 'open' or status = 'resolved' and outcome is null)
      and json_typeof(payload -> 'input' -> field) = 'number'`;
}
