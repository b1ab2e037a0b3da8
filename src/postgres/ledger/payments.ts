import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Payment, PaymentDetails } from '../../core/record.js';
import type { PastPayment } from '../../core/store.js';
import type { Basis } from '../../rules/intents.js';
import { idOfAccount } from '../accounts/read.js';
import { table, type Bank } from '../bank/bank.js';
import { column, insertRows, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { readLastClosed } from './close.js';
import { postingsSince } from './postings.js';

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
    details: ['json', ({ details }) => (details ? JSON.stringify(details) : null)],
  })}`;
}

/** To join to a payment `p`: how much of it is `reversed`, and the reversal that took the last of it. */
export function reversalsOf(bank: Bank): FragmentSqlToken {
  return sql.fragment`lateral (
    select coalesce(sum(r.amount), 0) as reversed, case when sum(r.amount) = p.amount then max(r.cause_id) end as reversed_by
    from ${table(bank, 'payments')} r where r.reverses = p.cause_id) reversals`;
}

/** Of a posting under a payment's root: it is one side of a payment that has no legs. */
export const IS_WHOLE_PAYMENT = sql.fragment`(step = 'payment' or step ~ '^standing_order[.][0-9]+$')`;

/** What rules noted on the postings of a payment's legs, or null. */
export function notedOnLegs(bank: Bank, cause: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`(
    select json_object_agg(step || case when leg.amount < 0 then ' payer' else ' payee' end, basis)
    from ${table(bank, 'postings')} leg where leg.cause_id = ${cause} and step like 'payment.%' and basis is not null)`;
}

const Past = z.object({
  at: column.instant,
  payer: z.string().nullable(),
  payee: z.string().nullable(),
  amount: z.bigint(),
  reference: z.string().nullable(),
  reversible: z.boolean(),
  details: z.custom<PaymentDetails>().nullable(),
  reversed: column.bigint,
  notedOnLegs: z.custom<Record<string, Basis>>().nullable(),
  reversedBy: column.number.nullable(),
  notedByPayer: z.custom<Basis>().nullable(),
  notedByPayee: z.custom<Basis>().nullable(),
});

export function readPastPayment(session: Session, bank: Bank, id: number): Promise<PastPayment | null> {
  const [payments, accounts] = [table(bank, 'payments'), table(bank, 'accounts')];
  // A fork has no postings from before its start, and keeps their notes on the root.
  const notedBy = (account: FragmentSqlToken): FragmentSqlToken => sql.fragment`coalesce(
    (select basis from ${table(bank, 'postings')} where cause_id = p.cause_id and account_id = ${account} and ${IS_WHOLE_PAYMENT}),
    (select data -> 'noted' -> ${account}::text from ${table(bank, 'events')} where id = p.cause_id))`;
  return session.maybeOne(sql.type(Past)`
    select (select name from ${accounts} where id = p.payer_id) as payer,
      (select name from ${accounts} where id = p.payee_id) as payee,
      (select at from ${table(bank, 'events')} where id = p.cause_id) as at,
      amount, reference, not deferred and reverses is null as reversible,
      details, reversed, reversed_by as "reversedBy",
      coalesce(${notedOnLegs(bank, sql.fragment`p.cause_id`)},
        (select data -> 'noted_on_legs' from ${table(bank, 'events')} where id = p.cause_id)) as "notedOnLegs",
      ${notedBy(sql.fragment`p.payer_id`)} as "notedByPayer", ${notedBy(sql.fragment`p.payee_id`)} as "notedByPayee"
    from ${payments} p, ${reversalsOf(bank)} where cause_id = ${id}`);
}

/** Those that anything has been posted against. Closed days are summed by them, so only later postings are searched. */
export async function readUsedLedgerAccounts(session: Session, bank: Bank): Promise<readonly string[]> {
  const closed = await readLastClosed(session, bank);
  return session.anyFirst(sql.type(z.object({ ledger_account: z.string() }))`
    select ledger_account from ${table(bank, 'close_ledger')}
    union select ledger_account from ${postingsSince(bank, closed === null ? bank.start : closed + 1)} p order by 1`);
}

/** The same for one name, which stops at the first posting that it finds. */
export async function isLedgerAccountUsed(session: Session, bank: Bank, name: string): Promise<boolean> {
  const closed = await readLastClosed(session, bank);
  return session.exists(sql.unsafe`
    select from ${table(bank, 'close_ledger')} where ledger_account = ${name}
    union all select from ${postingsSince(bank, closed === null ? bank.start : closed + 1)} p where ledger_account = ${name}`);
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
