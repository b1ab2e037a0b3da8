/**
 * Reads accounts with their positions. A new day's rows have no statistics, so the planner is never given a
 * join: each table is read by its key, as columns, and they are matched here.
 */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Day } from '../../calendar/day.js';
import { arrayOf, asDate } from '../../db/columns.js';
import type { Session } from '../../db/pool.js';
import type { KeyChange, OwnHistory } from '../../rules/parameters/history.js';
import { table, type Bank } from '../bank.js';
import { ownSettingsOf } from '../parameters/store.js';
import type { Account, Status } from '../runner/account.js';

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
  frozen: boolean,
  blocked: boolean,
  own: string | null,
  settings: KeyChange[] | null,
];

interface Columns {
  ids: number[] | null;
  names: string[];
  products: string[];
  rules: string[];
  opened: number[];
  rare: (Rare | null)[];
  applied: [number, number][] | null;
  position_ids: number[] | null;
  balances: string[];
  accruals: string[];
  arrears: (string | null)[];
  states: (string | null)[];
  versions: number[];
  next_ids: number[] | null;
}

export async function readAccounts(
  session: Session,
  bank: Bank,
  selection: Selection,
  { day, where = sql.fragment`true`, withoutNextDay = false, withAppliedTo = false }: Reading,
): Promise<StoredAccount[]> {
  const columns = await session.one(sql.type(z.custom<Columns>())`
    with a as ${'names' in selection ? sql.fragment`materialized` : sql.fragment`not materialized`} (
      select * from (${accountRows(bank, selection)}) a where ${where}
    )
    select * from (
      select to_json(array_agg(id)) as ids, to_json(array_agg(name)) as names,
        to_json(array_agg(product)) as products, to_json(array_agg(rules)) as rules,
        to_json(array_agg(opened - date '1970-01-01')) as opened,
        to_json(array_agg(case
          when linked_account is not null or status <> 'open' or frozen or blocked or own is not null or has_settings
          then json_build_array(linked_account, status, frozen, blocked, own::text,
            case when has_settings then ${ownSettingsOf(bank, sql.fragment`a.name`)} end)
        end)) as rare,
        ${withAppliedTo ? APPLIED_TO : sql.fragment`null`} as applied
      from a
    ) accounts, (
      select to_json(array_agg(account_id)) as position_ids, to_json(array_agg(balance::text)) as balances,
        to_json(array_agg(accrued::text)) as accruals, to_json(array_agg(nullif(arrears, 0)::text)) as arrears,
        to_json(array_agg(state)) as states, to_json(array_agg(version)) as versions
      from (${positionRows(bank, selection, day)}) p
    ) positions, (
      select ${
        withoutNextDay
          ? sql.fragment`to_json(array_agg(account_id)) as next_ids from (${positionRows(bank, selection, day + 1)}) p`
          : sql.fragment`null as next_ids`
      }
    ) next`);
  return assemble(columns);
}

const APPLIED_TO = sql.fragment`to_json(array_agg(array[(date_part('epoch', applied_at) * 1000)::int8, applied_ordinal]))`;

function accountRows(bank: Bank, selection: Selection): FragmentSqlToken {
  const accounts = table(bank, 'accounts');
  return 'names' in selection
    ? sql.fragment`select a.* from unnest(${arrayOf('text', selection.names)}) wanted,
        lateral (select * from ${accounts} where name = wanted offset 0) a`
    : sql.fragment`select * from ${accounts} where id between ${selection.first} and ${selection.last}`;
}

function positionRows(bank: Bank, selection: Selection, day: Day): FragmentSqlToken {
  const ofDay = sql.fragment`select * from ${table(bank, 'positions')} where day = ${asDate(day)}`;
  return 'names' in selection
    ? sql.fragment`select p.* from a, lateral (${ofDay} and account_id = a.id offset 0) p`
    : sql.fragment`${ofDay} and account_id between ${selection.first} and ${selection.last}`;
}

const ORDINARY: Rare = [null, 'open', false, false, null, null];

function assemble(columns: Columns): StoredAccount[] {
  const places = new Map<number, number>();
  columns.position_ids?.forEach((id, place) => places.set(id, place));
  const started = new Set(columns.next_ids);
  const accounts: StoredAccount[] = [];
  columns.ids?.forEach((id, index) => {
    if (started.has(id)) return;
    const place = places.get(id);
    const rare = columns.rare[index] ?? ORDINARY;
    const applied = columns.applied?.[index];
    const has = place !== undefined;
    accounts.push({
      id,
      name: columns.names[index] ?? '',
      product: columns.products[index] ?? '',
      opened: columns.opened[index] ?? 0,
      linkedAccount: rare[0],
      rules: columns.rules[index] ?? '',
      status: rare[1],
      frozen: rare[2],
      own: ownHistory(rare[4], rare[5]),
      appliedTo: applied ? { at: applied[0], ordinal: applied[1] } : null,
      balance: has ? BigInt(columns.balances[place] ?? 0) : 0n,
      accrued: has ? BigInt(columns.accruals[place] ?? 0) : 0n,
      earned: null,
      arrears: has && columns.arrears[place] ? BigInt(columns.arrears[place]) : 0n,
      state: has ? (columns.states[place] ?? null) : null,
      blocked: rare[3],
      version: has ? (columns.versions[place] ?? null) : null,
    });
  });
  return accounts.sort((a, b) => a.id - b.id);
}

export function ownHistory(opening: string | null, settings: readonly KeyChange[] | null): OwnHistory | null {
  return opening === null && settings === null ? null : { opening, settings: settings ?? [] };
}
