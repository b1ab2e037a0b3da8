/** What the bank keeps about an account beside its own row: who depends on it, who may unfreeze it, and what it tracks. */

import { sql } from 'slonik';
import { z } from 'zod';
import { usesLink } from '../../core/runner/links.js';
import type { AnswerOf } from '../../core/store.js';
import type { Values } from '../../values/json.js';
import { table, type Bank } from '../bank/bank.js';
import type { Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { idOfAccount } from './read.js';

export function markFrozenByService(bank: Bank, accountId: number, isSo: boolean): Write {
  const freezes = table(bank, 'service_freezes');
  return isSo
    ? sql.fragment`insert into ${freezes} values (${accountId}) on conflict do nothing`
    : sql.fragment`delete from ${freezes} where account_id = ${accountId}`;
}

/** The accounts that are not closed, and that move money through their links to this one. */
export async function readDependants(session: Session, bank: Bank, name: string): Promise<readonly string[]> {
  const linked = await session.any(sql.type(z.object({ name: z.string(), rules: z.string() }))`
    select name, rules from (
      select name, rules from ${table(bank, 'accounts')} where linked_account = ${name} and status <> 'closed' offset 0
    ) linked order by name`);
  return linked.filter(({ rules }) => usesLink(bank.catalogue, rules)).map((each) => each.name);
}

export function readAccountsOf(session: Session, bank: Bank, product: string): Promise<readonly string[]> {
  return session.anyFirst(sql.type(z.object({ name: z.string() }))`
    select name from ${table(bank, 'accounts')} where product = ${product} and status <> 'closed' order by id`);
}

export function readOwnTracking(session: Session, bank: Bank): Promise<AnswerOf<'ownTracking'>> {
  const accounts = table(bank, 'accounts');
  return session.any(sql.type(z.object({ account: z.string(), own: z.custom<Values>() }))`
    select min(name) as account, own::json from (
      select name, own::text from ${accounts} where own::text like '%"tracks"%' and last_day is null
      union all
      select subject, json_build_object(key, value)::text from ${table(bank, 'settings')}
      where scope = 'account' and value::text like '%"tracks"%'
        and (select last_day from ${accounts} where name = subject) is null
    ) given group by given.own`);
}

export function isFrozenByService(session: Session, bank: Bank, name: string): Promise<boolean> {
  return session.exists(
    sql.unsafe`select from ${table(bank, 'service_freezes')} where account_id = ${idOfAccount(bank, name)}`,
  );
}
