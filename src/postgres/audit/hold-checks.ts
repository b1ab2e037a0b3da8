/** That holds agree with their accounts, their expiries and their captures. */

import { sql } from 'slonik';
import { HOLD_EXPIRY } from '../../core/runner/effects.js';
import { asTimestamp } from '../driver/columns.js';
import type { Check } from './check.js';

export const HOLD_CHECKS: readonly Check[] = [
  {
    name: 'holds',
    claim: 'what each account has held is the sum of its live holds, each of which will expire',
    // A fork has its source's live holds, but not what was captured of them before it began.
    problems: ({ bank, of }) => sql.fragment`
      select format('%s has %s minor units held, and live holds of %s', name, on_hold, coalesce(live, 0))
      from ${of('accounts')} left join (
        select account as name, sum(amount - captured) as live from ${of('holds')} where status = 'held' group by 1
      ) h using (name)
      where on_hold <> coalesce(live, 0) or (status = 'closed' and on_hold <> 0)
      union all
      select format('hold %s does not match its expiry', coalesce(cause_id, root_id))
      from (select cause_id, expires_at from ${of('holds')} where status = 'held') h full join (
        select root_id, at from ${of('events')} where step = ${HOLD_EXPIRY} and status = 'pending'
      ) e on root_id = cause_id
      where expires_at is distinct from at
      union all
      select format('hold %s does not match its captures', h.cause_id)
      from ${of('holds')} h join ${of('events')} root on root.id = h.cause_id left join (
        select hold_id, sum(amount) as paid from ${of('hold_changes')} join ${of('payments')} using (cause_id) group by 1
      ) c on hold_id = h.cause_id
      where captured <> coalesce(paid, 0) and root.at >= ${asTimestamp(bank.calendar.startOf(bank.start))}`,
  },
];
