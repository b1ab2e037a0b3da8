/** What the bank has refused, and keeps a list of. */

import { sql } from 'slonik';
import { ordinalOf } from '../../core/ordinal.js';
import type { RefusalRow } from '../../core/record.js';
import type { FailedPayment } from '../../core/runner/effects.js';
import { reasonOf } from '../../values/errors.js';
import { table, type Bank } from '../bank/bank.js';
import { insertRows, selectRows, type Write } from '../driver/columns.js';

export function insertRefusals(bank: Bank, refusals: readonly RefusalRow[]): Write | null {
  if (refusals.length === 0) return null;
  return sql.fragment`insert into ${table(bank, 'refusals')} ${insertRows(refusals, {
    at: ['instant', ({ at }) => at],
    ordinal: ['int8', ({ ordinal }) => ordinal],
    kind: ['text', ({ kind }) => kind],
    amount: ['int8', ({ amount }) => amount],
    payer: ['text', ({ from }) => from],
    payee: ['text', ({ to }) => to],
    reason: ['text', ({ refusal }) => refusal.code],
    detail: ['text', ({ refusal }) => reasonOf(refusal)],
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
