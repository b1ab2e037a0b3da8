/** The sequence's writes to accounts and positions. */

import { stateText } from '../../core/runner/state.js';
import { sql } from 'slonik';
import { z } from 'zod';
import type { Opened } from '../../core/record.js';
import type { Account } from '../../core/runner/account.js';
import { cycleStart } from '../../values/calendar/cycle.js';
import { addMonths, formatDay, type Day } from '../../values/calendar/day.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, insertRows, selectRows, type Columns, type Write } from '../driver/columns.js';
import { refusingKey } from '../driver/errors.js';
import type { Session } from '../driver/pool.js';

export const POSITION_COLUMNS: Columns<Account> = {
  account_id: ['int4', (account) => account.id],
  product: ['text', (account) => account.product],
  balance: ['int8', (account) => account.balance],
  arrears: ['int8', (account) => account.arrears],
  accrued: ['numeric', (account) => account.accrued],
  earned: ['numeric', (account) => account.earned],
  state: ['text', (account) => stateText(account.state)],
};

/** The columns of `accounts` that can change. */
function standingColumns<Row>(today: Day, accountOf: (row: Row) => Account): Columns<Row> {
  return {
    id: ['int4', (row) => accountOf(row).id],
    rules: ['text', (row) => accountOf(row).rules],
    status: ['text', (row) => accountOf(row).status],
    frozen: ['bool', (row) => accountOf(row).frozen !== false],
    freeze_kind: ['text', (row) => freezeKindOf(accountOf(row))],
    on_hold: ['int8', (row) => accountOf(row).held],
    linked_account: ['text', (row) => accountOf(row).linkedAccount],
    last_day: ['day', (row) => (accountOf(row).status === 'closed' ? today : null)],
    has_settings: ['bool', (row) => Boolean(accountOf(row).own?.settings.length)],
    applied_at: ['instant', (row) => accountOf(row).appliedTo?.at ?? null],
    applied_ordinal: ['int8', (row) => accountOf(row).appliedTo?.ordinal ?? null],
  };
}

function freezeKindOf({ frozen }: Account): string | null {
  return typeof frozen === 'string' ? frozen : null;
}

/** Whether the database refused a position because its account has one for that day. */
export function isPositionTaken(error: unknown): boolean {
  return refusingKey(error)?.startsWith('positions_') ?? false;
}

export async function lastAccountId(session: Session, bank: Bank): Promise<number> {
  return session.oneFirst(
    sql.type(z.object({ id: z.number() }))`select coalesce(max(id), 0) as id from ${table(bank, 'accounts')}`,
  );
}

export function insertAccounts(bank: Bank, today: Day, opened: readonly Opened[]): Write | null {
  if (opened.length === 0) return null;
  return sql.fragment`insert into ${table(bank, 'accounts')} ${insertRows(opened, {
    ...standingColumns<Opened>(today, ({ account }) => account),
    cause_id: ['int8', ({ cause }) => cause],
    name: ['text', ({ account }) => account.name],
    product: ['text', ({ account }) => account.product],
    opened: ['day', ({ account }) => account.opened],
    first_day: ['day', () => today],
    own: ['json', ({ account }) => account.own?.opening ?? null],
    accrued_in: ['numeric', ({ accruedIn }) => accruedIn],
  })}`;
}

export function updateAccounts(bank: Bank, today: Day, accounts: readonly Account[]): Write | null {
  if (accounts.length === 0) return null;
  return sql.fragment`
    update ${table(bank, 'accounts')} a
    set rules = u.rules, status = u.status, frozen = u.frozen, freeze_kind = u.freeze_kind,
      last_day = coalesce(a.last_day, u.last_day),
      on_hold = u.on_hold, linked_account = u.linked_account, has_settings = u.has_settings, applied_at = coalesce(u.applied_at, a.applied_at),
      applied_ordinal = coalesce(u.applied_ordinal, a.applied_ordinal)
    from (${selectRows(
      accounts,
      standingColumns<Account>(today, (account) => account),
    )}) u
    where a.id = u.id`;
}

/** Has the accounts' own settings read with them from now on. */
export function markHasSettings(bank: Bank, names: readonly string[]): Write | null {
  if (names.length === 0) return null;
  return sql.fragment`
    update ${table(bank, 'accounts')} set has_settings = true
    where name = any (${arrayOf('text', names)}) and not has_settings`;
}

/** An upsert even for rows that exist, since it finds each by its key whatever the planner believes. */
export function upsertPositions(bank: Bank, today: Day, accounts: readonly Account[]): Write | null {
  if (accounts.length === 0) return null;
  return sql.fragment`
    insert into ${table(bank, 'positions')} as p
    ${insertRows(accounts, { ...POSITION_COLUMNS, day: ['day', () => today] })}
    on conflict (day, account_id) do update
    set balance = excluded.balance, arrears = excluded.arrears, accrued = excluded.accrued,
      state = excluded.state, version = p.version + 1`;
}

/** Keeps a cascade's writes from the named accounts until the transaction ends. */
export async function lockPositions(
  session: Session,
  bank: Bank,
  today: Day,
  names: readonly string[],
): Promise<void> {
  await session.query(sql.unsafe`
    select count(*) from (
      select id from ${table(bank, 'accounts')} where name = any (${arrayOf('text', names)}) order by id
    ) a, lateral (
      select from ${table(bank, 'positions')} where day = ${formatDay(today)} and account_id = a.id for no key update
    ) p`);
}

/** Adds the partition for a day's month. `LIKE` and `ATTACH`, since `PARTITION OF` would block payments. */
export async function addPositionsPartition(session: Session, bank: Bank, day: Day): Promise<void> {
  const first = cycleStart('monthly', day);
  const [from, to] = [formatDay(first), formatDay(addMonths(first, 1))];
  const partition = table(bank, `positions_${from.slice(0, 7).replace('-', '_')}`);
  const positions = table(bank, 'positions');
  await session.query(sql.unsafe`create table ${partition} (like ${positions} including all)`);
  await session.query(sql.unsafe`
    alter table ${positions} attach partition ${partition}
    for values from (${sql.literalValue(from)}) to (${sql.literalValue(to)})`);
}
