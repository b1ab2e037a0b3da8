/** Accounts as they stand. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { emptyAccount, ownHistory, type Account, type Status } from '../../core/runner/account.js';
import { freezeTerms } from '../../core/runner/admission.js';
import { Fault } from '../../core/runner/fault.js';
import { availableOn } from '../../core/runner/funds.js';
import type { KeyChange } from '../../rules/parameters/history.js';
import { formatDay } from '../../values/calendar/day.js';
import { formatAccrual } from '../../values/money/accrual.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { shown, shownDay } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { column } from '../driver/columns.js';
import { firstKeptDay } from './kept-positions.js';
import { pageOf, type Page, type Paging } from '../bank/page.js';
import { heldBy, holdersOf } from '../customers/views.js';
import { heldNow } from '../holds/views.js';
import { readPresent } from '../parameters/rulebook.js';
import { ownSettingsOf } from '../parameters/store.js';

export const AccountView = z
  .object({
    account: z.string(),
    product: z.string(),
    status: shown.accountStatus,
    freeze: z
      .object({ debits_only: z.boolean(), legal: z.boolean() })
      .optional()
      .describe('While it is frozen'),
    balance: shown.amount,
    held: shown.amount.describe('What its live holds reserve'),
    available: shown.amount.describe(
      'The most that a payment could take now. Below zero if it is past its funds',
    ),
    accrued: shown.amount.describe('Interest not yet posted, to six decimals'),
    arrears: shown.amount,
    holders: z.array(z.string()).describe("Customers' ids"),
    name: z.string().nullable().describe("Its holders' names, joined by &"),
    linked_account: z.string().nullable(),
    opened: shown.day,
    closed: shown.day.nullable(),
    rules: z.string(),
    blocked: z.boolean(),
    cause_id: shown.id.describe('The root that opened it'),
  })
  .meta({ id: 'Account' });

export type AccountView = z.infer<typeof AccountView>;

const Row = AccountView.omit({ available: true }).extend({
  held: z.bigint(),
  frozen: z.custom<Account['frozen']>(),
  standing: z.custom<Status>(),
  state: z.string().nullable(),
  own: z.string().nullable(),
  settings: z.custom<KeyChange[]>().nullable(),
  balance: z.bigint(),
  accrued: column.bigint,
  arrears: z.bigint(),
  opened: column.day,
  closed: column.day.nullable(),
  cause_id: column.number,
});

export interface AccountFilter extends Paging<string> {
  readonly product?: string | undefined;
  /** The start of the account's id. */
  readonly prefix?: string | undefined;
  /** One of its holders. */
  readonly customer?: string | undefined;
}

export async function readAccount(bank: Bank, name: string): Promise<AccountView | undefined> {
  return (await select(bank, sql.fragment`name = ${name}`, 1))[0];
}

/** In the order of their ids' bytes. */
export async function listAccounts(bank: Bank, filter: AccountFilter): Promise<Page<AccountView>> {
  const { after = '', limit, product, prefix, customer } = filter;
  const conditions = [
    sql.fragment`name > ${after}`,
    ...(product === undefined ? [] : [sql.fragment`product = ${product}`]),
    ...(customer === undefined ? [] : [sql.fragment`id = any (${heldBy(bank, customer)})`]),
    ...(prefix ? [sql.fragment`name like ${`${prefix.replaceAll(/[\\%_]/g, '\\$&')}%`}`] : []),
  ];
  const where = sql.fragment`${sql.join(conditions, sql.fragment` and `)}`;
  return pageOf(await select(bank, where, limit + 1), limit, ({ account }) => account);
}

/**
 * Accounts with their latest positions; `choice` is what follows `from accounts`, and `more` adds columns.
 * One that the pass has not reached, or that is blocked, has its figures on an earlier day.
 */
export function accountsAsTheyStand(
  bank: Bank,
  choice: FragmentSqlToken,
  more = sql.fragment``,
): FragmentSqlToken {
  return sql.fragment`
    select a.name as account, a.product,
      case when frozen and status <> 'closed' then 'frozen' else status end as status,
      coalesce(balance, 0) as balance, coalesce(accrued, 0) as accrued, coalesce(arrears, 0) as arrears,
      linked_account, opened, last_day as closed, rules, blocked, cause_id ${more}
    from (
      select *, least(last_day, (select today from ${table(bank, 'clock')})) as latest
      from ${table(bank, 'accounts')} ${choice}
    ) a left join lateral (
      select p.* from (select latest - generate_series(0, latest - greatest(first_day, ${firstKeptDay(bank)})) as day) back, lateral (
        select balance, accrued, arrears, state from ${table(bank, 'positions')}
        where day = back.day and account_id = a.id offset 0
      ) p limit 1
    ) p on true`;
}

async function select(bank: Bank, where: FragmentSqlToken, limit: number): Promise<AccountView[]> {
  const more = sql.fragment`, ${heldNow(bank)} as held, ${holdersOf(bank)}, state, own::text,
    case when has_settings then ${ownSettingsOf(bank, sql.fragment`a.name`)} end as settings,
    coalesce(to_json(freeze_kind), to_json(frozen)) as frozen, status as standing`;
  const rows = await bank.database.pool.any(sql.type(Row)`
    ${accountsAsTheyStand(bank, sql.fragment`where ${where} order by name limit ${limit}`, more)} order by a.name`);
  const availableOf = await availability(bank);
  return rows.map((stored) => viewOf(bank, stored, availableOf(stored)));
}

type Row = z.infer<typeof Row>;

/** Nothing can be paid from an account whose rules are missing or fail. */
async function availability(bank: Bank): Promise<(row: Row) => Amount> {
  const { now, rulebook } = await readPresent(bank.database.pool, bank);
  const at = bank.clock === 'wall' ? Math.max(now, bank.wall()) : now;
  return ({ account: name, product, opened, linked_account, rules, standing, own, settings, ...row }) => {
    const account = emptyAccount({
      id: 0,
      name,
      product,
      opened,
      linkedAccount: linked_account,
      rules,
      status: standing,
      own: ownHistory(own, settings),
      appliedTo: null,
    });
    const { balance, accrued, arrears, state, held, frozen } = row;
    try {
      Object.assign(account, { balance, accrued, arrears, state, held, frozen });
      return row.blocked ? 0n : availableOn(rulebook, account, at);
    } catch (error) {
      if (error instanceof Fault) return 0n;
      throw error;
    }
  };
}

function viewOf(bank: Bank, stored: Row, available: Amount): AccountView {
  const { state: _state, own: _own, settings: _settings, frozen, standing: _standing, ...row } = stored;
  return {
    ...row,
    ...(row.status === 'frozen' && { freeze: freezeTerms(frozen) }),
    held: formatAmount(row.held, bank.currency),
    available: formatAmount(available, bank.currency),
    balance: formatAmount(row.balance, bank.currency),
    accrued: formatAccrual(row.accrued, bank.currency),
    arrears: formatAmount(row.arrears, bank.currency),
    opened: formatDay(row.opened),
    closed: shownDay(row.closed),
  };
}
