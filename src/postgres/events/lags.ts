import { sql } from 'slonik';
import type { Instant } from '../../values/calendar/day.js';
import { selectRows, type Write } from '../driver/columns.js';
import { table, type Bank } from '../bank.js';
import type { StoredRulebook } from '../parameters/rulebook.js';
import { ordinalOf } from '../../core/order.js';

/**
 * Parks a cascade at the end of each lag that is running at `at` and has none yet. A derived rate may move
 * there with nothing published, and accounts must hear of it.
 */
export function scheduleLags(
  bank: Bank,
  rulebook: StoredRulebook,
  ownLags: readonly number[],
  under: { readonly id: number; readonly root_id: number; readonly at: Instant },
): Write | null {
  const shared = rulebook.parameters.lagDays();
  // An account's own lag may follow that of any policy, as it stands now.
  const lags = [
    ...new Set([...shared, ...ownLags.flatMap((own) => [own, ...shared.map((days) => days + own)])]),
  ];
  if (lags.length === 0) return null;
  const earliest = bank.calendar.addDays(under.at, -Math.max(...lags) - 1);
  const ends = rulebook.sourceChanges
    .filter((at) => at >= earliest && at <= under.at)
    .flatMap((at) => lags.map((days) => bank.calendar.addDays(at, days)))
    .filter((end) => end > under.at);
  if (ends.length === 0) return null;
  const events = table(bank, 'events');
  return sql.fragment`
    insert into ${events} (kind, raised_by, status, swept, root_id, parent_id, ordinal, account, at, step)
    select 'lag', 'policy', 'pending', true, ${under.root_id}, ${under.id}, ${ordinalOf('lag')}, '', at, step
    from (${selectRows([...new Set(ends)], { at: ['instant', (end) => end], step: ['text', (end) => `lag.${end}`] })}) lag
    where not exists (select from ${events} where status = 'pending' and swept and kind = 'lag' and at = lag.at)
    on conflict do nothing`;
}
