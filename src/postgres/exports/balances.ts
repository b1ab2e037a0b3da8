/** The rows of `export balances`: each account as it stands, with what its rules say of its terms. */

import { sql, type FragmentSqlToken } from 'slonik';
import { emptyAccount, ownHistory } from '../../core/runner/account.js';
import { Fault } from '../../core/runner/fault.js';
import { particularsOf } from '../../core/runner/particulars.js';
import type { KeyChange } from '../../rules/parameters/history.js';
import { shownDay } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { millisecondsOf } from '../driver/columns.js';
import type { TextRow } from '../driver/snapshot.js';
import { readPresent } from '../parameters/rulebook.js';
import { ownSettingsOf } from '../parameters/store.js';
import { accountsAsTheyStand } from '../accounts/views.js';

type Row = [
  account: string,
  product: string,
  status: string,
  balance: string,
  accrued: string,
  arrears: string,
  rules: string,
  opened: string,
  linkedAccount: string | null,
  state: string | null,
  own: string | null,
  settings: string | null,
  now: string,
];

export function balancesQuery(bank: Bank): FragmentSqlToken {
  const more = sql.fragment`, state, own, case when has_settings then ${ownSettingsOf(bank, sql.fragment`a.name`)} end as settings`;
  return sql.fragment`
    select account, product, status, balance, accrued, arrears, rules, opened - date '1970-01-01', linked_account,
      state, own, settings, (select ${millisecondsOf(sql.fragment`now`)} from ${table(bank, 'clock')})
    from (${accountsAsTheyStand(bank, sql.fragment``, more)}) a order by account`;
}

/** An account whose rules are missing or fail keeps its figures, and has no terms to show. */
export async function withParticulars(bank: Bank, rows: readonly TextRow[]): Promise<TextRow[]> {
  const { rulebook } = await readPresent(bank.database.pool, bank);
  return (rows as readonly Row[]).map((row) => {
    const [
      name,
      product,
      status,
      balance,
      accrued,
      arrears,
      rules,
      opened,
      linkedAccount,
      state,
      own,
      settings,
      now,
    ] = row;
    const account = emptyAccount({
      id: 0,
      name,
      product,
      opened: Number(opened),
      linkedAccount,
      rules,
      status: status === 'closed' ? 'closed' : 'open',
      own: ownHistory(own, settings === null ? null : (JSON.parse(settings) as KeyChange[])),
      appliedTo: null,
    });
    Object.assign(account, {
      balance: BigInt(balance),
      accrued: BigInt(accrued),
      arrears: BigInt(arrears),
      state,
    });
    const found = particularsOf(rulebook, account, Number(now), bank.calendar.dayOf(Number(now)));
    const { rate, matures = null, instalment } = found instanceof Fault ? {} : found;
    return [
      name,
      product,
      status,
      balance,
      accrued,
      rate?.toString() ?? null,
      shownDay(matures),
      arrears,
      instalment?.toString() ?? null,
    ];
  });
}
