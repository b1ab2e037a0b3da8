import { sql } from 'slonik';
import { insertRows, type Write } from '../../db/columns.js';
import type { Amount } from '../../money/amount.js';
import { table, type Bank } from '../bank.js';
import type { Account } from '../runner/account.js';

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
