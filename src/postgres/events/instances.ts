/** The instances of workflows that are running on accounts, and when each account was last used. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Running } from '../../core/store.js';
import type { InstanceData } from '../../core/workflows/instances.js';
import type { Day } from '../../values/calendar/day.js';
import { entryOf } from '../../values/collections.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, asDate, column } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';

const Stored = z.object({
  id: column.number,
  workflow: z.string(),
  account: z.string(),
  raised_by: z.string(),
  data: z.custom<InstanceData>(),
  has_approval: z.boolean(),
  steps: z.custom<Running['steps']>(),
});

const Activity = z.object({ name: z.string(), day: column.day, deferred_at: column.instant.nullable() });

/** By account. */
export async function readRunning(
  session: Session,
  bank: Bank,
  names: readonly string[],
): Promise<Map<string, Running[]>> {
  const events = table(bank, 'events');
  const rows = await session.any(sql.type(Stored)`
    select root.*, live.steps, coalesce((
      select true from ${events} where root_id = root.id and parent_id is not null and status = 'done'
        and answer ->> 'outcome' = 'approved' limit 1), false) as has_approval
    from unnest(${arrayOf('text', names)}) wanted, lateral (
      select root_id, json_agg(json_build_object('id', id, 'step', step, 'data', data)
        order by step) as steps
      from ${events}
      where account = wanted and parent_id is not null and status in ('pending', 'waiting') and workflow is not null
        and kind || '' = 'continuation'
      group by root_id
    ) live, lateral (
      select id, workflow, account, raised_by, data from ${events} where id = live.root_id offset 0
    ) root`);
  const running = new Map<string, Running[]>();
  for (const { id, workflow, account, raised_by: startedBy, data, has_approval, steps } of rows) {
    const instance = {
      id,
      workflow,
      account,
      input: data.input,
      startedBy,
      checked: data.approved || has_approval,
    };
    entryOf(running, account, () => []).push({ instance, steps });
  }
  return running;
}

export function readAccountOfInstance(session: Session, bank: Bank, id: number): Promise<string | null> {
  return session.maybeOneFirst(sql.type(z.object({ account: z.string() }))`
    select account from ${table(bank, 'events')} where id = ${id} and kind = 'instance'`);
}

/** A deferred payment posts later and under another step, so it is found by its own row. */
export async function readLastActive(
  session: Session,
  bank: Bank,
  names: readonly string[],
): Promise<Map<string, Day>> {
  const rows = await session.any(sql.type(Activity)`${selectActivity(bank, arrayOf('text', names))}`);
  return new Map(
    rows.map(({ name, day, deferred_at: at }) => [
      name,
      at === null ? day : Math.max(day, bank.calendar.dayOf(at)),
    ]),
  );
}

/** `names` is an array. A fork knows of nothing before its start but what it noted then. */
export function selectActivity(bank: Bank, names: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`
    select name, coalesce((
        select booked_on from ${table(bank, 'postings')} where account_id = a.id and step ~ '^(payment|standing_order)([.][0-9]+)?$'
        order by account_id desc, id desc limit 1), active_on, greatest(first_day, ${asDate(bank.start)})) as day,
      (select at from ${table(bank, 'events')} where id = (
        select max(cause_id) from ${table(bank, 'payments')} where deferred and payer_id = a.id)) as deferred_at
    from unnest(${names}) wanted,
      lateral (select id, name, first_day, active_on from ${table(bank, 'accounts')} where name = wanted offset 0) a`;
}
