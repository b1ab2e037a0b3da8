import { sql } from 'slonik';
import { insertRows, type Columns, type Write } from '../../db/columns.js';
import { table, type Bank } from '../bank.js';
import type { Posting } from '../runner/effects.js';

/** What a posting has of its own, in the order that `commit_accounts` takes it. */
export const POSTING_COLUMNS: Columns<Posting> = {
  step: ['text', (posting) => posting.step],
  amount: ['int8', (posting) => posting.amount],
  balance: ['int8', (posting) => posting.balance],
  value_date: ['day', (posting) => posting.valueDate],
  ledger_account: ['text', (posting) => posting.ledgerAccount],
  rules: ['text', (posting) => posting.rules],
  accrual: ['numeric', (posting) => posting.interest?.accrual ?? null],
  rounding: ['text', (posting) => posting.interest?.rounding ?? null],
  rate: ['int8', (posting) => posting.interest?.rate ?? null],
  basis: ['json', (posting) => posting.basis],
};

export function insertPostings(bank: Bank, postings: readonly Posting[]): Write | null {
  if (postings.length === 0) return null;
  return sql.fragment`insert into ${table(bank, 'postings')} ${insertRows(postings, {
    ...POSTING_COLUMNS,
    cause_id: ['int8', ({ occasion }) => occasion.cause],
    event_id: ['int8', ({ occasion }) => occasion.event],
    at: ['instant', ({ occasion }) => occasion.now],
    booked_on: ['day', ({ occasion }) => occasion.today],
    account_id: ['int4', ({ account }) => account.id],
    product: ['text', ({ account }) => account.product],
    counterparty_id: ['int4', ({ counterparty }) => counterparty?.id ?? null],
  })}`;
}
