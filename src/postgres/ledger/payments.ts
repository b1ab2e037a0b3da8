import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Payment } from '../../core/record.js';
import type { PastPayment } from '../../core/store.js';
import type { Basis } from '../../rules/intents.js';
import { idOfAccount } from '../accounts/read.js';
import { table, type Bank } from '../bank/bank.js';
import { column, insertRows, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';

export function insertPayments(bank: Bank, payments: readonly Payment[]): Write | null {
  if (payments.length === 0) return null;
  return sql.fragment`insert into ${table(bank, 'payments')} ${insertRows(payments, {
    cause_id: ['int8', (payment) => payment.cause],
    payer_id: ['int4', (payment) => payment.payer?.id ?? null],
    payee_id: ['int4', (payment) => payment.payee?.id ?? null],
    amount: ['int8', (payment) => payment.amount],
    reference: ['text', (payment) => payment.reference],
    deferred: ['bool', (payment) => payment.deferred],
    reverses: ['int8', (payment) => payment.reverses],
  })}`;
}

const Past = z.object({
  at: column.instant,
  payer: z.string().nullable(),
  payee: z.string().nullable(),
  amount: z.bigint(),
  reference: z.string().nullable(),
  reversible: z.boolean(),
  reversedBy: column.number.nullable(),
  notedByPayer: z.custom<Basis>().nullable(),
  notedByPayee: z.custom<Basis>().nullable(),
});

export function readPastPayment(session: Session, bank: Bank, id: number): Promise<PastPayment | null> {
  const [payments, accounts] = [table(bank, 'payments'), table(bank, 'accounts')];
  // A fork has no postings from before its start, and keeps their notes on the root.
  const notedBy = (account: FragmentSqlToken): FragmentSqlToken => sql.fragment`coalesce(
    (select basis from ${table(bank, 'postings')} where cause_id = p.cause_id and account_id = ${account} and step = 'payment'),
    (select data -> 'noted' -> ${account}::text from ${table(bank, 'events')} where id = p.cause_id))`;
  return session.maybeOne(sql.type(Past)`
    select (select name from ${accounts} where id = p.payer_id) as payer,
      (select name from ${accounts} where id = p.payee_id) as payee,
      (select at from ${table(bank, 'events')} where id = p.cause_id) as at,
      amount, reference, not deferred and reverses is null as reversible,
      (select cause_id from ${payments} where reverses = p.cause_id) as "reversedBy",
      ${notedBy(sql.fragment`p.payer_id`)} as "notedByPayer", ${notedBy(sql.fragment`p.payee_id`)} as "notedByPayee"
    from ${payments} p where cause_id = ${id}`);
}

export function readDeferredPayments(
  session: Session,
  bank: Bank,
  payer: string,
): Promise<readonly number[]> {
  return session.anyFirst(sql.type(z.object({ id: column.number }))`
    select cause_id as id from ${table(bank, 'payments')}
    where deferred and payer_id = ${idOfAccount(bank, payer)}
      and (select status from ${table(bank, 'events')} where id = cause_id) = 'waiting'`);
}
