/** The changes that postings show, worked out as they are read, so that a payment writes nothing for the feed. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { formatDay } from '../../values/calendar/day.js';
import { CHANGE_TYPES, type ChangeType } from '../../values/change-types.js';
import { formatAmount } from '../../values/money/amount.js';
import { abs } from '../../values/money/decimal.js';
import { formatRate } from '../../values/money/rate.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, column } from '../driver/columns.js';

/** A change as its row has it. A payment's fields have yet to join its `data`. */
export const ChangeRow = z.object({
  id: column.number,
  type: z.enum(CHANGE_TYPES),
  at: column.instant,
  account: z.string().nullable(),
  cause_id: column.number.nullable(),
  data: z.custom<object>(),
});

export type ChangeRow = z.infer<typeof ChangeRow>;

/**
 * The type of the change that a posting `p` stands for, or null. Money that moves between two accounts is one change,
 * which stands at the posting of the account whose rules moved it, or else at the payer's. A payment with legs
 * stands at its first leg.
 */
function typeOf(bank: Bank): FragmentSqlToken {
  const otherSideHas = (step: FragmentSqlToken): FragmentSqlToken => sql.fragment`(
    select true from ${table(bank, 'postings')}
    where cause_id = p.cause_id and account_id = p.counterparty_id and step = ${step})`;
  const ofPayment = (what: FragmentSqlToken): FragmentSqlToken =>
    sql.fragment`(select ${what} from ${table(bank, 'payments')} where cause_id = p.cause_id)`;
  // The other side of a transfer has the same step, followed by the name of the account that made it.
  const isMirrored = sql.fragment`(
    select ${otherSideHas(sql.fragment`left(p.step, -length(name) - 1)`)} from ${table(bank, 'accounts')}
    where id = p.counterparty_id and right(p.step, length(name) + 1) = '.' || name)`;
  return sql.fragment`case
    when accrual is not null then 'interest.posted'
    when counterparty_id is not null and amount > 0 and ${otherSideHas(sql.fragment`p.step`)} then null
    when counterparty_id is not null and strpos(step, '.') > 0 and ${isMirrored} then null
    when step ~ '^(payment|reversal|standing_order)([.][0-9]+)?$' and ${ofPayment(sql.fragment`true`)} then case
      when step ~ '^(payment|reversal)[.][1-9]' then null
      when starts_with(step, 'reversal') then 'payment.reversed'
      else 'payment.made' end
    when starts_with(step, 'instalment.') and amount > 0 then 'instalment.paid'
    when event_id <> cause_id and ${ofPayment(
      sql.fragment`deferred and (payer_id, payee_id, -amount) is not distinct from (p.account_id, p.counterparty_id, p.amount)`,
    )} then 'payment.made'
    when step = 'adjustment' then 'adjustment.posted'
    when ledger_account in ('cash', 'transfers') then 'transfer.made'
    when ledger_account = 'fee_income' and amount < 0 then 'fee.charged'
    else 'adjustment.posted' end`;
}

/** A subquery: the postings for which `where` holds and that are changes of these types, in order, with their `type`. */
export function derivedChanges(
  bank: Bank,
  where: FragmentSqlToken,
  types: readonly ChangeType[],
): FragmentSqlToken {
  // Each `offset 0` keeps the planner from working out a type for more postings than are wanted, or twice for one.
  return sql.fragment`(
    select * from (
      select p.*, ${typeOf(bank)} as type from (select * from ${table(bank, 'postings')} where ${where} order by id offset 0) p
      offset 0
    ) typed where type = any (${arrayOf('text', types)}))`;
}

const Row = ChangeRow.omit({ data: true }).extend({
  account: z.string(),
  counterparty: z.string().nullable(),
  amount: z.bigint(),
  value_date: column.day,
  step: z.string(),
  ledger_account: z.string(),
  rate: z.bigint().nullable(),
  due: z.string().nullable(),
});

export async function readDerived(
  bank: Bank,
  where: FragmentSqlToken,
  types: readonly ChangeType[],
  limit: number,
): Promise<ChangeRow[]> {
  const accounts = table(bank, 'accounts');
  const rows = await bank.database.pool.any(sql.type(Row)`
    select id, type, at, cause_id, amount, value_date, step, ledger_account, rate, basis ->> 'due' as due,
      (select name from ${accounts} where id = c.account_id) as account,
      (select name from ${accounts} where id = c.counterparty_id) as counterparty
    from ${derivedChanges(bank, where, types)} c order by id limit ${limit}`);
  return rows.map((row) => {
    const { id, type, at, account, cause_id } = row;
    return { id, type, at, account, cause_id, data: dataOf(bank, row) };
  });
}

function dataOf({ currency }: Bank, row: z.infer<typeof Row>): object {
  const { type, account, counterparty, step, ledger_account, rate, due } = row;
  if (type.startsWith('payment.')) return {};
  const [amount, size] = [formatAmount(row.amount, currency), formatAmount(abs(row.amount), currency)];
  const posting = { amount, value_date: formatDay(row.value_date), step };
  switch (type) {
    case 'interest.posted':
      return { ...posting, rate: rate === null ? null : formatRate(rate) };
    case 'fee.charged':
      return { ...posting, amount: size };
    case 'instalment.paid':
      return { instalment: step.slice('instalment.'.length), due, amount, from: counterparty };
    case 'transfer.made': {
      const [from, to] = row.amount < 0n ? [account, counterparty] : [counterparty, account];
      return { from, to, amount: size, step };
    }
    default:
      return { ...posting, ledger_account };
  }
}
