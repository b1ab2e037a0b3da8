/** Payments that were made, whether by a command or by a scenario's staged row. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { orderIn } from '../../core/orders/order.js';
import { formatInstant } from '../../values/calendar/day.js';
import { formatAmount } from '../../values/money/amount.js';
import { shown, shownPaymentDetails } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, column } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { pageOf, type Page, type Paging } from '../bank/page.js';
import { reversalsOf } from './payments.js';

export const PaymentView = z
  .object({
    id: shown.id,
    cause_id: shown.id,
    at: shown.instant,
    from: z.string().nullable().describe('Null is outside the bank'),
    to: z.string().nullable(),
    amount: shown.amount,
    reference: z.string().nullable(),
    deferred: z.boolean().describe('Accepted, and moved later, as after a notice period'),
    reverses: shown.id.nullable(),
    hold: shown.id.optional().describe('The hold that it captures'),
    standing_order: shown.id.optional().describe('The standing order that made it'),
    ...shownPaymentDetails,
    reversed: shown.amount.optional().describe('How much has been taken back, where that is only a part'),
    reversed_by: shown.id.nullable().describe('The reversal that took back the last of it'),
    raised_by: z.string(),
    status: z.enum(['waiting', 'done', 'failed']).describe('Only a deferred payment can wait, or fail'),
    failure: z.object({ code: z.string(), detail: z.string() }).nullable().describe('Why it was never paid'),
  })
  .meta({ id: 'Payment' });

export type PaymentView = z.infer<typeof PaymentView>;

/** As the command that made it answered. */
export const Paid = PaymentView.omit({
  reversed: true,
  reversed_by: true,
  raised_by: true,
  status: true,
  failure: true,
})
  .extend({
    successor: z.string().optional().describe('The new loan that owes a payment reversed from a closed one'),
  })
  .meta({ id: 'Paid' });

const Row = PaymentView.extend({
  id: column.number,
  cause_id: column.number,
  at: column.instant,
  amount: z.bigint(),
  reverses: column.number.nullable(),
  reversed: column.bigint,
  reversed_by: column.number.nullable(),
  hold: column.number.nullable(),
  source: z.string().nullable(),
  details: z.object(shownPaymentDetails).nullable(),
});

export async function readPayment(bank: Bank, id: number): Promise<PaymentView | undefined> {
  return (await select(bank, sql.fragment`cause_id = ${id}`, 1))[0];
}

/** The payment whose root stands for this source, such as an idempotency key or a gate. */
export async function readPaymentOf(bank: Bank, source: string): Promise<PaymentView | undefined> {
  const root = sql.fragment`select id from ${table(bank, 'events')} where source = ${source}`;
  return (await select(bank, sql.fragment`cause_id = (${root})`, 1))[0];
}

/** The payments of these roots, the newest first. */
export function readPayments(session: Session, bank: Bank, ids: readonly number[]): Promise<PaymentView[]> {
  return select(bank, sql.fragment`cause_id = any (${arrayOf('int8', ids)})`, ids.length, session);
}

/** The newest first. */
export async function listPayments(
  bank: Bank,
  { after, limit, external_id }: Paging & { readonly external_id?: string | undefined },
): Promise<Page<PaymentView>> {
  const before = after === undefined ? sql.fragment`true` : sql.fragment`cause_id < ${after}`;
  const where =
    external_id === undefined
      ? before
      : sql.fragment`${before} and details is not null and details ->> 'external_id' = ${external_id}`;
  return pageOf(await select(bank, where, limit + 1), limit, ({ id }) => id);
}

async function select(
  bank: Bank,
  where: FragmentSqlToken,
  limit: number,
  session: Session = bank.database.pool,
): Promise<PaymentView[]> {
  const [payments, accounts] = [table(bank, 'payments'), table(bank, 'accounts')];
  const rows = await session.any(sql.type(Row)`
    select cause_id as id, cause_id, at, (select name from ${accounts} where id = p.payer_id) as "from",
      (select name from ${accounts} where id = p.payee_id) as "to", amount, reference, deferred, reverses,
      (select hold_id from ${table(bank, 'hold_changes')} where cause_id = p.cause_id) as hold,
      details, reversed, reversed_by, raised_by, source, failure,
      case when failure is not null then 'failed' when deferred and status = 'waiting' then 'waiting' else 'done' end
        as status
    from (select * from ${payments} where ${where} order by cause_id desc limit ${limit}) p, ${reversalsOf(bank)},
      lateral (select at, raised_by, source, status from ${table(bank, 'events')} where id = p.cause_id offset 0) root
      left join lateral (
        select json_build_object('code', reason, 'detail', detail) as failure from ${table(bank, 'refusals')}
        where deferred and payment_id = p.cause_id offset 0
      ) refusal on true
    order by cause_id desc`);
  return rows.map(({ details, hold, source, reversed, ...row }) => ({
    ...row,
    ...details,
    ...(hold !== null && { hold }),
    ...(orderIn(source) !== undefined && { standing_order: orderIn(source) }),
    ...(reversed > 0n && reversed < row.amount && { reversed: formatAmount(reversed, bank.currency) }),
    at: formatInstant(row.at),
    amount: formatAmount(row.amount, bank.currency),
  }));
}
