/** That standing orders agree with what is parked under them, and with their payments. */

import { sql } from 'slonik';
import { ORDER_RUN } from '../../core/runner/effects.js';
import type { Check } from './check.js';

export const ORDER_CHECKS: readonly Check[] = [
  {
    name: 'standing_orders',
    claim: 'each standing order waits for at most one date, on its own terms, and has paid only as they say',
    // A fork may have a payment of an order that had ended before it began.
    problems: ({ of }) => sql.fragment`
      with orders as (select id, data from ${of('events')} where kind = 'standing_order')
      select format('standing order %s does not match what is parked under it', orders.id)
      from orders join ${of('events')} run on run.root_id = orders.id and run.id <> orders.id and run.status = 'pending'
      group by orders.id
      having count(*) filter (where starts_with(step, ${`${ORDER_RUN}.`})) > 1
        or bool_or((run.data -> 'terms')::jsonb is distinct from orders.data::jsonb)
      union all
      select format('payment %s does not match standing order %s', root.id, orders.id)
      from ${of('events')} root join orders on orders.id::text = substring(source from '^standing_order:([0-9]+)')
        left join ${of('payments')} p on cause_id = root.id
        left join ${of('accounts')} payer on payer.id = payer_id left join ${of('accounts')} payee on payee.id = payee_id
      where starts_with(source, 'standing_order:') and (
        (payer.name, payee.name, p.amount) is distinct from
          (orders.data ->> 'from', orders.data ->> 'to', replace(orders.data ->> 'amount', '.', '')::int8)
        or split_part(source, '.', 2)::int > (orders.data ->> 'count')::int)`,
  },
];
