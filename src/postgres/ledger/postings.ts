import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Posting } from '../../core/runner/effects.js';
import { stepAndAccountIn, type PostingToReverse } from '../../core/store.js';
import type { Basis } from '../../rules/intents.js';
import type { Day } from '../../values/calendar/day.js';
import { idOfAccount } from '../accounts/read.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, column, insertRows, type Columns, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';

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

/** Everything but its id. */
export const POSTING_ROW: Columns<Posting> = {
  ...POSTING_COLUMNS,
  cause_id: ['int8', ({ context }) => context.cause],
  event_id: ['int8', ({ context }) => context.event],
  at: ['instant', ({ context }) => context.now],
  booked_on: ['day', ({ context }) => context.today],
  account_id: ['int4', ({ account }) => account.id],
  product: ['text', ({ account }) => account.product],
  counterparty_id: ['int4', ({ counterparty }) => counterparty?.id ?? null],
};

export function insertPostings(bank: Bank, postings: readonly Posting[]): Write | null {
  if (postings.length === 0) return null;
  return sql.fragment`insert into ${table(bank, 'postings')} ${insertRows(postings, POSTING_ROW)}`;
}

/** The last id issued to a posting or an announcement, whether or not it has committed. The sequence caches none, so all later are higher. */
export function lastPostingId(bank: Bank): FragmentSqlToken {
  return sql.fragment`(select case when is_called then last_value else 0 end from ${table(bank, 'postings_id_seq')})`;
}

/** For the transaction that starts a day, before which nothing can be booked on it. */
export function markPostingsBefore(bank: Bank, day: Day): Write {
  return sql.fragment`insert into ${table(bank, 'postings_before')} values (${asDate(day)}, ${lastPostingId(bank)})`;
}

/**
 * A subquery: the postings booked on a day or later. A day that a fork took over from its source has no mark.
 * The upper bound excludes nothing, and makes the planner take the range for a short one.
 */
export function postingsSince(bank: Bank, day: Day): FragmentSqlToken {
  return sql.fragment`(
    select * from ${table(bank, 'postings')} where booked_on >= ${asDate(day)}
      and id > coalesce((select id from ${table(bank, 'postings_before')} where day = ${asDate(day)}), 0)
      and id <= ${lastPostingId(bank)})`;
}

const Past = z.object({
  amount: column.bigint,
  counterparty: z.string().nullable(),
  day: column.day,
  basis: z.custom<Basis>().nullable(),
});

export function readPastPosting(session: Session, bank: Bank, key: string): Promise<PostingToReverse | null> {
  const [step, account] = stepAndAccountIn(key);
  return session.maybeOne(sql.type(Past)`
    select amount, (select name from ${table(bank, 'accounts')} where id = counterparty_id) as counterparty,
      value_date as day, basis
    from ${table(bank, 'postings')} where account_id = ${idOfAccount(bank, account)} and step = ${step}
    order by id desc limit 1`);
}
