/** That every effect leads back to a root, and each root's status follows from what is under it. */

import { sql } from 'slonik';
import type { Check } from './check.js';

/** Each table of effects, with the column that names a row. */
const EFFECTS = {
  postings: 'id',
  payments: 'cause_id',
  holds: 'cause_id',
  hold_changes: 'hold_id',
  accounts: 'name',
  settings: 'id',
  publications: 'id',
  closes: 'day',
};

export const CAUSE_CHECKS: readonly Check[] = [
  {
    name: 'causes',
    claim: 'every effect has a cause that exists and is a root',
    problems({ of }) {
      const effects = Object.entries(EFFECTS).map(
        ([name, key]) =>
          sql.fragment`select ${name}::text, ${sql.identifier([key])}::text, cause_id from ${of(name)}`,
      );
      // A null cause is history from before the start, or a loaded setting that awaits adoption.
      return sql.fragment`
        select format('%s: %s names cause %s, which is not a root', kept_in, name, cause_id)
        from (${sql.join(effects, sql.fragment` union all `)}) effect (kept_in, name, cause_id)
        where cause_id is not null
          and not exists (select from ${of('events')} where id = effect.cause_id and parent_id is null)`;
    },
  },
  {
    name: 'continuations',
    claim: 'every continuation, and each posting that it made, stands under its own root',
    problems: ({ of }) => sql.fragment`
      select format('event %s has a parent that is not under root %s', id, root_id) from ${of('events')} e
      where parent_id is not null
        and not exists (select from ${of('events')} where id = e.parent_id and root_id = e.root_id)
      union all
      select format('posting %s was made by event %s, which has not run under its cause', id, event_id)
      from ${of('postings')} p
      where event_id <> cause_id and not exists (
        select from ${of('events')} where id = p.event_id and root_id = p.cause_id and status <> 'cancelled')`,
  },
  {
    name: 'statuses',
    claim: 'a root is waiting if it has continuations parked, and done if it has none',
    problems: ({ of }) => sql.fragment`
      select format('root %s is %s, with %s parked', id, status, coalesce(parked, 0))
      from ${of('events')} root left join (
        select root_id, count(*) as parked from ${of('events')}
        where parent_id is not null and status in ('pending', 'waiting') group by root_id
      ) under using (root_id)
      where parent_id is null and status <> 'pending' and (status = 'waiting') <> (parked is not null)`,
  },
];
