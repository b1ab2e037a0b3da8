import { sql } from 'slonik';
import { insertRows, selectRows, type Write } from '../driver/columns.js';
import type { Amount } from '../../values/money/amount.js';
import { table, type Bank } from '../bank.js';
import { ordinalOf } from '../../core/order.js';
import type { Account } from '../../core/runner/account.js';
import type { FailedPayment } from '../../core/runner/effects.js';

export interface Payment {
  /** Its root, whose id is also the payment's. */
  readonly cause: number;
  readonly payer: Account | null;
  readonly payee: Account | null;
  readonly amount: Amount;
  readonly reference: string | null;
  readonly deferred: boolean;
  readonly reverses: number | null;
}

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

/** Each becomes a refusal, with the sides and the amount that the payment was accepted with. */
export function insertFailures(bank: Bank, failures: readonly FailedPayment[]): Write | null {
  if (failures.length === 0) return null;
  const rows = selectRows(failures, {
    payment_id: ['int8', ({ payment }) => payment],
    payer: ['text', ({ payer }) => payer.name],
    at: ['instant', ({ at }) => at],
    ordinal: ['int8', ({ payment }) => ordinalOf('continuation', payment)],
    reason: ['text', ({ code }) => code],
    detail: ['text', ({ detail }) => detail],
  });
  return sql.fragment`
    insert into ${table(bank, 'refusals')} (payment_id, payer, at, ordinal, reason, detail, kind, amount, payee)
    select payment_id, payer, at, ordinal, reason, detail, 'payment', amount,
      (select name from ${table(bank, 'accounts')} where id = payee_id)
    from (${rows}) failed,
      lateral (select * from ${table(bank, 'payments')} where cause_id = payment_id and deferred offset 0) p
    on conflict do nothing`;
}
