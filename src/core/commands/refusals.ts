/** A refusal to move money is final for its key, so that a late repeat cannot pay what the client saw declined. */

import { sql } from 'slonik';
import { insertRows, type Write } from '../../postgres/driver/columns.js';
import { reasonOf, type Refusal } from '../../values/errors.js';
import type { Point } from '../../rules/parameters/history.js';
import { table, type Bank } from '../../postgres/bank.js';
import type { Movement } from './command.js';

/** These say nothing of funds, status or rules: the bank could not judge the request, or it named no payment to take back. */
const DECIDED_AFRESH = new Set([
  'account_blocked',
  'rules_failed',
  'forbidden',
  'unknown_payment',
  'already_reversed',
]);

export function isFinal({ code }: Refusal): boolean {
  return !DECIDED_AFRESH.has(code);
}

/** A command's payment that the bank refused. It is listed with the refused rows of a scenario. */
export interface Declined extends Point {
  readonly kind: string;
  readonly movement: Movement;
  readonly refusal: Refusal;
}

export function insertDeclined(bank: Bank, declined: readonly Declined[]): Write | null {
  if (declined.length === 0) return null;
  return sql.fragment`insert into ${table(bank, 'refusals')} ${insertRows(declined, {
    at: ['instant', ({ at }) => at],
    ordinal: ['int8', ({ ordinal }) => ordinal],
    kind: ['text', ({ kind }) => kind],
    amount: ['int8', ({ movement }) => movement.amount],
    payer: ['text', ({ movement }) => movement.from],
    payee: ['text', ({ movement }) => movement.to],
    reason: ['text', ({ refusal }) => refusal.code],
    detail: ['text', ({ refusal }) => reasonOf(refusal)],
  })}`;
}
