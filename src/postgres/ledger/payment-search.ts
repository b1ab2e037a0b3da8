/** Finds payments by their outside id or a part of their reference. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { table, type Bank } from '../bank/bank.js';
import type { Page, Paging } from '../bank/page.js';
import { column } from '../driver/columns.js';
import { listPayments, readPayments, type PaymentView } from './payment-views.js';

/** References have no index, which every payment would pay for. So one search reads only this many payments. */
export const PAYMENTS_SEARCHED = 100_000;

/**
 * Those with this `external_id`, whatever their age, then the newest whose reference has the text in any case.
 * `next` is there while any payment is unread, even if this page found nothing.
 */
export async function searchPayments(
  bank: Bank,
  text: string,
  { after, limit }: Paging,
): Promise<Page<PaymentView>> {
  const { pool } = bank.database;
  const [payments, Id] = [table(bank, 'payments'), z.object({ cause_id: column.number })];
  const older = sql.fragment`${payments} where cause_id < ${after ?? Number.MAX_SAFE_INTEGER} order by cause_id desc`;
  const lower = lowering(text);
  const ids = await pool.anyFirst(sql.type(Id)`
    select cause_id from (select cause_id, reference from ${older} limit ${PAYMENTS_SEARCHED}) recent
    where reference is not null and strpos(${lower(sql.fragment`reference`)}, ${lower(sql.fragment`${text}`)}) > 0
    order by cause_id desc limit ${limit}`);
  const [lastRead, unread] =
    ids.length === limit
      ? [ids.at(-1), true]
      : await pool.anyFirst(
          sql.type(Id)`select cause_id from ${older} offset ${PAYMENTS_SEARCHED - 1} limit 2`,
        );
  const exact = after === undefined ? (await listPayments(bank, { external_id: text, limit })).data : [];
  const others = ids.filter((id) => !exact.some((payment) => payment.id === id));
  return {
    data: [...exact, ...(await readPayments(pool, bank, others))],
    next: unread ? String(lastRead) : null,
  };
}

/** A database's collation may know no case beyond ASCII, so it is told that of the text's other letters. */
function lowering(text: string): (value: FragmentSqlToken) => FragmentSqlToken {
  const capitals = [...new Set(text.toUpperCase())].filter(
    (each) => each > '\x7f' && each.toLowerCase().length === each.length,
  );
  const [from, to] = [capitals.join(''), capitals.map((each) => each.toLowerCase()).join('')];
  return (value) =>
    from ? sql.fragment`translate(lower(${value}), ${from}, ${to})` : sql.fragment`lower(${value})`;
}
