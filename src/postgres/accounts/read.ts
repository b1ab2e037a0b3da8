/**
 * Reads accounts with their positions. A new day's rows have no statistics, so the planner is never given a
 * join: each table is read in order of its key, as columns, and they are matched here.
 */

import { sql, type FragmentSqlToken, type QuerySqlToken } from 'slonik';
import { z } from 'zod';
import { ownHistory, type Account, type Status } from '../../core/runner/account.js';
import type { KeyChange, Point } from '../../rules/parameters/history.js';
import type { Day } from '../../values/calendar/day.js';
import type { Amount } from '../../values/money/amount.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, asDate, column, millisecondsOf, packed, unpacker } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { ownSettingsOf } from '../parameters/store.js';

export interface AccountRange {
  readonly first: number;
  readonly last: number;
}

export type Selection = AccountRange | { readonly names: readonly string[] };

export interface StoredAccount extends Account {
  readonly blocked: boolean;
  /** The position's; null where the account has none that day, and its figures here are zero. */
  readonly version: number | null;
}

export interface Reading {
  readonly day: Day;
  /** A condition on the account's row `a`. */
  readonly where?: FragmentSqlToken;
  /** Leaves out accounts that already have the next day's position. */
  readonly withoutNextDay?: boolean;
  readonly withAppliedTo?: boolean;
}

/** What few accounts have, so that the rest cost one null. */
type Rare = [
  linked: string | null,
  status: Status,
  frozen: Account['frozen'],
  blocked: boolean,
  own: string | null,
  settings: KeyChange[] | null,
  held: string | null,
];

const ORDINARY: Rare = [null, 'open', false, false, null, null, null];

const Packed = z.string().nullable();

const Columns = z.object({
  account_ids: Packed,
  names: Packed,
  products: Packed,
  rules: Packed,
  opened: Packed,
  rare: Packed,
  applied: Packed,
  position_ids: Packed,
  balances: Packed,
  accruals: Packed,
  arrears: Packed,
  states: Packed,
  versions: Packed,
  next_ids: Packed,
});

const { fragment } = sql;

/** In order of id. Each is made only as it is asked for, and only once. */
export async function readAccounts(
  session: Session,
  bank: Bank,
  selection: Selection,
  reading: Reading,
): Promise<IterableIterator<StoredAccount>> {
  return accountsIn(await session.one(accountsQuery(bank, selection, reading)));
}

/** One row, for `accountsIn`. */
export function accountsQuery(
  bank: Bank,
  selection: Selection,
  { day, where = fragment`true`, withoutNextDay = false, withAppliedTo = false }: Reading,
): QuerySqlToken<typeof Columns> {
  const rare = fragment`case
    when linked_account is not null or status <> 'open' or frozen or blocked or own is not null or has_settings or on_hold <> 0
    then translate(json_build_array(linked_account, status, coalesce(to_json(freeze_kind), to_json(frozen)), blocked, own::text,
      case when has_settings then ${ownSettingsOf(bank, fragment`a.name`)} end, nullif(on_hold, 0)::text)::text, E'\\n', ' ') end`;
  const applied = fragment`${millisecondsOf(fragment`applied_at`)} || ' ' || applied_ordinal`;
  const nextDay = fragment`select ${packed(fragment`account_id`)} from (${positionRows(bank, selection, day + 1)}) p`;
  return sql.type(Columns)`
    with a as (select * from (${accountRows(bank, selection)}) a where ${where} order by id)
    select *, (${withoutNextDay ? nextDay : fragment`null`}) as next_ids from (
      select ${packed(fragment`id`)} as account_ids, ${packed(fragment`name`)} as names,
        ${packed(fragment`product`)} as products, ${packed(fragment`rules`)} as rules,
        ${packed(fragment`opened - date '1970-01-01'`)} as opened, ${packed(rare)} as rare,
        ${withAppliedTo ? packed(applied) : fragment`null`} as applied
      from a
    ) accounts, (
      select ${packed(fragment`account_id`)} as position_ids, ${packed(fragment`balance`)} as balances,
        ${packed(fragment`accrued`)} as accruals, ${packed(fragment`nullif(arrears, 0)`)} as arrears,
        ${packed(fragment`state`)} as states, ${packed(fragment`version`)} as versions
      from (${positionRows(bank, selection, day)}) p
    ) positions`;
}

function accountRows(bank: Bank, selection: Selection): FragmentSqlToken {
  const accounts = table(bank, 'accounts');
  return 'names' in selection
    ? fragment`select a.* from unnest(${arrayOf('text', selection.names)}) wanted,
        lateral (select * from ${accounts} where name = wanted offset 0) a`
    : fragment`select * from ${accounts} where id between ${selection.first} and ${selection.last}`;
}

function positionRows(bank: Bank, selection: Selection, day: Day): FragmentSqlToken {
  const ofDay = fragment`select * from ${table(bank, 'positions')} where day = ${asDate(day)}`;
  return 'names' in selection
    ? fragment`select p.* from a, lateral (${ofDay} and account_id = a.id offset 0) p`
    : fragment`${ofDay} and account_id between ${selection.first} and ${selection.last} order by account_id`;
}

/** What a column of ids gives after its last, since ids begin at 1. */
const END = 0;

function idsIn(packedIds: string | null): () => number {
  const texts = unpacker(packedIds);
  let last = END;
  return () => {
    const id = Number(texts());
    if (id !== END && id < last) throw new Error('accounts were read out of order');
    return (last = id);
  };
}

/** Every column is in order of id, so the two tables are matched in one pass. */
export function* accountsIn(columns: z.infer<typeof Columns>): Generator<StoredAccount> {
  const [ids, names, products] = [
    idsIn(columns.account_ids),
    unpacker(columns.names),
    unpacker(columns.products),
  ];
  const [rules, opened] = [unpacker(columns.rules), unpacker(columns.opened)];
  const [rares, applied] = [unpacker(columns.rare), unpacker(columns.applied)];
  const positionOf = finder(columns.position_ids, positionsIn(columns));
  const hasNextDay = finder(columns.next_ids, () => true);
  for (let id = ids(); id !== END; id = ids()) {
    const [rareText, point] = [rares(), applied()];
    const rare = rareText ? (JSON.parse(rareText) as Rare) : ORDINARY;
    const position = positionOf(id) ?? NO_POSITION;
    const account: StoredAccount = {
      id,
      name: names(),
      product: products(),
      opened: Number(opened()),
      linkedAccount: rare[0],
      rules: rules(),
      status: rare[1],
      frozen: rare[2],
      own: ownHistory(rare[4], rare[5]),
      appliedTo: point ? pointIn(point) : null,
      balance: position.balance,
      held: rare[6] === null ? 0n : BigInt(rare[6]),
      accrued: position.accrued,
      earned: null,
      arrears: position.arrears,
      state: position.state,
      blocked: rare[3],
      version: position.version,
    };
    if (!hasNextDay(id)) yield account;
  }
}

type Position = Pick<StoredAccount, 'balance' | 'accrued' | 'arrears' | 'state' | 'version'>;

const NO_POSITION: Position = { balance: 0n, accrued: 0n, arrears: 0n, state: null, version: null };

function positionsIn(columns: z.infer<typeof Columns>): () => Position {
  const [balances, accruals] = [unpacker(columns.balances), unpacker(columns.accruals)];
  const [arrears, states, versions] = [
    unpacker(columns.arrears),
    unpacker(columns.states),
    unpacker(columns.versions),
  ];
  return () => {
    const overdue = arrears();
    return {
      balance: BigInt(balances()),
      accrued: BigInt(accruals()),
      arrears: overdue ? BigInt(overdue) : 0n,
      state: states() || null,
      version: Number(versions()),
    };
  };
}

/** A function that finds the row with an id, when asked for ids that rise. */
function finder<Row>(packedIds: string | null, nextRow: () => Row): (id: number) => Row | undefined {
  const ids = idsIn(packedIds);
  let next = ids();
  return (id) => {
    while (next !== END && next <= id) {
      const [isIt, row] = [next === id, nextRow()];
      next = ids();
      if (isIt) return row;
    }
    return undefined;
  };
}

function pointIn(text: string): Point {
  const [at, ordinal] = text.split(' ');
  return { at: Number(at), ordinal: Number(ordinal) };
}

/** A subquery. */
export function idOfAccount(bank: Bank, name: string): FragmentSqlToken {
  return fragment`(select id from ${table(bank, 'accounts')} where name = ${name})`;
}

export function readProductBalance(session: Session, bank: Bank, product: string, day: Day): Promise<Amount> {
  return session.oneFirst(sql.type(z.object({ sum: column.bigint }))`
    select coalesce(sum(balance), 0) as sum from ${table(bank, 'positions')}
    where day = ${asDate(day)} and product = ${product}`);
}
