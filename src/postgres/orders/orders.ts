/** Standing orders, read from their roots and what is parked under them. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { nextOf, ORDER_STATUSES, retryingOf, type Order, type OrderTerms } from '../../core/orders/order.js';
import { ROLLS } from '../../values/calendar/business-days.js';
import { formatDay } from '../../values/calendar/day.js';
import { shown, shownPaymentDetails } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { pageOf, type Page, type Paging } from '../bank/page.js';
import { column, millisecondsOf } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';

const { fragment } = sql;

const { from_ledger, to_ledger, type, external_id, metadata } = shownPaymentDetails;

export const OrderView = z
  .object({
    id: shown.id,
    from: z.string().nullable().describe('Null is outside the bank'),
    to: z.string().nullable(),
    amount: shown.amount,
    reference: z.string().nullable(),
    first: shown.day,
    every: z.string(),
    count: z.int().nullable(),
    until: shown.day.nullable(),
    roll: z.enum(ROLLS),
    retry_days: z.int(),
    from_ledger,
    to_ledger,
    type,
    external_id,
    metadata,
    status: z
      .enum(ORDER_STATUSES)
      .describe('It has ended after its last date, or once either account has closed'),
    next: shown.day.nullable().describe('The day on which it next pays, after any rolling'),
    retrying: z.array(shown.day).describe('The days whose payments were refused, and will be tried again'),
  })
  .meta({ id: 'StandingOrder' });

export type OrderView = z.infer<typeof OrderView>;

export interface OrderFilter extends Paging {
  readonly account?: string | undefined;
  readonly status?: OrderView['status'] | undefined;
}

const Row = z.object({
  id: column.number,
  terms: z.custom<OrderTerms>(),
  parked: z.custom<Order['parked']>(),
  status: z.enum(ORDER_STATUSES),
});

/** The newest first. `where` sees a root's own columns. */
function select(
  session: Session,
  bank: Bank,
  where: FragmentSqlToken,
  limit: number,
  status?: string,
): Promise<readonly z.infer<typeof Row>[]> {
  const events = table(bank, 'events');
  const isClosed = (side: string): FragmentSqlToken =>
    fragment`(select status = 'closed' from ${table(bank, 'accounts')} where name = root.data ->> ${side}) is true`;
  return session.any(sql.type(Row)`
    select id, data as terms, coalesce(parked, '[]') as parked, standing as status
    from (select id, account, data from ${events} where kind = 'standing_order' and ${where} order by id desc offset 0) root,
      lateral (
        select json_agg(json_build_object('at', ${millisecondsOf(fragment`at`)}, 'run', data)) as parked from ${events}
        where root_id = root.id and root_id <> id and status in ('pending', 'waiting')
      ) runs, lateral (
        select case
          when parked is not null then case when ${isClosed('from')} or ${isClosed('to')} then 'ended' else 'active' end
          when exists (select from ${events} where kind = 'standing_order_cancellation'
            and data ->> 'standing_order' = root.id::text) then 'cancelled'
          else 'ended' end as standing
      ) s
    where ${status === undefined ? fragment`true` : fragment`standing = ${status}`}
    order by id desc limit ${limit}`);
}

export async function readOrder(
  session: Session,
  bank: Bank,
  id: number,
): Promise<z.infer<typeof Row> | null> {
  return (await select(session, bank, fragment`id = ${id}`, 1))[0] ?? null;
}

export async function readOrderView(bank: Bank, id: number): Promise<OrderView | undefined> {
  const row = await readOrder(bank.database.pool, bank, id);
  return row ? viewOf(bank, row) : undefined;
}

/** An account's are those that it pays, and those that pay it. */
export async function listOrders(
  bank: Bank,
  { account, status, after, limit }: OrderFilter,
): Promise<Page<OrderView>> {
  const before = after === undefined ? fragment`true` : fragment`id < ${after}`;
  const where =
    account === undefined
      ? before
      : fragment`${before} and (account = ${account} or data ->> 'to' = ${account})`;
  const rows = await select(bank.database.pool, bank, where, limit + 1, status);
  return pageOf(
    rows.map((row) => viewOf(bank, row)),
    limit,
    ({ id }) => id,
  );
}

function viewOf({ calendar }: Bank, { id, terms, parked, status }: z.infer<typeof Row>): OrderView {
  const ahead = status === 'active' ? parked : [];
  const next = nextOf(ahead);
  return {
    id,
    ...terms,
    status,
    next: next ? formatDay(calendar.dayOf(next.at)) : null,
    retrying: retryingOf(ahead),
  };
}
