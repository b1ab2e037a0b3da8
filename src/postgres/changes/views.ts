/** Each endpoint's backlog of changes, as people see it. */

import { sql } from 'slonik';
import { z } from 'zod';
import { typesIn } from '../../values/change-types.js';
import { shown, shownInstant } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { pageOf, type Page, type Paging } from '../bank/page.js';
import type { Warning } from '../bank/warning.js';
import { column } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { DELIVERY_STATES } from './deliveries.js';
import { Change, countChanges, readChangesById } from './feed.js';

export const EndpointView = z
  .object({
    endpoint: z.string(),
    types: z.array(z.string()),
    cursor: z.string().describe('How far it has got through the changes'),
    backlog: z.int().describe('The changes that it has yet to be given'),
    backlog_is_partial: z.boolean().describe('The count stopped early, so there may be more'),
    retrying: z.int().describe('Those of the backlog that wait for another attempt'),
    failed: z.int().describe('Those that have had their last, and wait for a person'),
    error: z.string().nullable().describe('Why the oldest of either was not delivered'),
    behind_seconds: z.int().describe('With a backlog: how long since a worker last had nothing left to try'),
    paused_until: shown.instant.nullable(),
    disabled: z.boolean(),
  })
  .meta({ id: 'Endpoint' });

export type EndpointView = z.infer<typeof EndpointView>;

const EndpointRow = EndpointView.omit({ backlog_is_partial: true }).extend({
  paused_until: column.instant.nullable(),
});

export async function listEndpoints(session: Session, bank: Bank): Promise<EndpointView[]> {
  const rows = await session.any(sql.type(EndpointRow)`
    select endpoint, types, cursor::text, behind.*, date_part('epoch', now() - caught_up_at)::int4 as behind_seconds,
      case when paused_until > now() then paused_until end as paused_until, disabled_at is not null as disabled
    from ${table(bank, 'subscriptions')} s left join ${table(bank, 'outbox_endpoints')} using (endpoint), lateral (
      select count(*)::int4 as backlog, count(*) filter (where state = 'failed')::int4 as failed,
        count(*) filter (where state = 'queued' and attempts > 0)::int4 as retrying,
        (array_agg(error order by change_id) filter (where attempts > 0))[1] as error
      from ${table(bank, 'deliveries')} where endpoint = s.endpoint and state <> 'discarded'
    ) behind
    where cursor is not null order by endpoint`);
  const views: EndpointView[] = [];
  for (const row of rows) {
    const { count, isPartial } = await countChanges(session, bank, Number(row.cursor), typesIn(row.types));
    const backlog = row.backlog + count;
    views.push({
      ...row,
      backlog,
      backlog_is_partial: isPartial,
      behind_seconds: backlog > 0 || isPartial ? row.behind_seconds : 0,
      paused_until: shownInstant(row.paused_until),
    });
  }
  return views;
}

export function hasEndpoint(bank: Bank, endpoint: string): Promise<boolean> {
  return bank.database.pool.exists(sql.unsafe`
    select from ${table(bank, 'subscriptions')} where endpoint = ${endpoint} and cursor is not null`);
}

/** A backlog that is being worked through is no trouble until it has lasted this long. */
const BEHIND_SECONDS = 60;

export function backlogWarnings(view: EndpointView): Warning[] {
  const { endpoint, backlog, backlog_is_partial, retrying, failed, error, behind_seconds } = view;
  const size = `${backlog_is_partial ? 'at least ' : ''}${backlog} ${backlog === 1 ? 'change' : 'changes'}`;
  const has = `The endpoint ${endpoint} has a backlog of ${size}`;
  const shows = `daybook endpoints deliveries ${endpoint} shows which.`;
  if (failed > 0) {
    const message = `${has}. Delivery has failed for ${failed} (${error}), and their accounts' later changes wait.`;
    return [{ code: 'delivery_failed', message, next: `${shows} Then redeliver or discard each.` }];
  }
  if (retrying > 0) {
    const next = `${shows} Once it is mended, daybook endpoints redeliver ${endpoint} --all tries them at once.`;
    return [
      {
        code: 'endpoint_behind',
        message: `${has}, and is being tried again for ${retrying} (${error}).`,
        next,
      },
    ];
  }
  if (behind_seconds < BEHIND_SECONDS) return [];
  const next = `See that a worker has it in DAYBOOK_ENDPOINTS. If it is no longer wanted, run daybook endpoints remove ${endpoint}.`;
  return [{ code: 'endpoint_behind', message: `${has}, and has been behind for ${behind_seconds} s.`, next }];
}

export const DeliveryView = z
  .object({
    change: Change,
    state: z.enum(DELIVERY_STATES),
    attempts: z.int().describe('With none, a queued one waits only for its turn'),
    retry_at: shown.instant.nullable(),
    error: z.string().nullable(),
    handled_by: z.string().nullable(),
  })
  .meta({ id: 'Delivery' });

export type DeliveryView = z.infer<typeof DeliveryView>;

const DeliveryRow = DeliveryView.extend({ change: column.number, retry_at: column.instant.nullable() });

/** The oldest first. */
export async function listDeliveries(
  bank: Bank,
  {
    endpoint,
    state,
    after = 0,
    limit,
  }: Paging & { endpoint: string; state?: DeliveryView['state'] | undefined },
): Promise<Page<DeliveryView>> {
  const rows = await bank.database.pool.any(sql.type(DeliveryRow)`
    select change_id as change, state, attempts, error, handled_by,
      case when state = 'queued' and attempts > 0 then due_at end as retry_at
    from ${table(bank, 'deliveries')}
    where endpoint = ${endpoint} and change_id > ${after}
      and ${state === undefined ? sql.fragment`state <> 'discarded'` : sql.fragment`state = ${state}`}
    order by change_id limit ${limit + 1}`);
  const { data, next } = pageOf(rows, limit, ({ change }) => change);
  const changes = await readChangesById(
    bank,
    data.map(({ change }) => change),
  );
  const views = data.map((row) => ({
    ...row,
    change: changes.get(row.change) as Change,
    retry_at: shownInstant(row.retry_at),
  }));
  return { data: views, next };
}
