import { sql } from 'slonik';
import { lagEvent } from '../../core/lags.js';
import type { EventContext } from '../../core/runner/effects.js';
import type { Instant } from '../../values/calendar/day.js';
import { table, type Bank } from '../bank/bank.js';
import { selectRows, type Write } from '../driver/columns.js';

/** Parks a cascade at the end of each of these lags that has none yet. */
export function scheduleLags(
  bank: Bank,
  under: Pick<EventContext, 'cause' | 'event'>,
  ends: readonly Instant[],
): Write | null {
  if (ends.length === 0) return null;
  const events = table(bank, 'events');
  const rows = selectRows(ends.map(lagEvent), {
    at: ['instant', (lag) => lag.at],
    ordinal: ['int8', (lag) => lag.ordinal],
    kind: ['text', (lag) => lag.kind],
    raised_by: ['text', (lag) => lag.raisedBy],
    account: ['text', (lag) => lag.account],
    step: ['text', (lag) => lag.step],
  });
  return sql.fragment`
    insert into ${events} (at, ordinal, kind, raised_by, account, step, status, swept, root_id, parent_id)
    select *, 'pending', true, ${under.cause}, ${under.event} from (${rows}) lag
    where not exists (select from ${events} where status = 'pending' and swept and kind = 'lag' and at = lag.at)
    on conflict do nothing`;
}
