/** What the bank keeps about an account beside its own row: who depends on it, and who may unfreeze it. */

import { sql } from 'slonik';
import { z } from 'zod';
import { RULES_THAT_IGNORE_LINKS } from '../../core/runner/links.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { idOfAccount } from './read.js';

export function markFrozenByService(bank: Bank, accountId: number, isSo: boolean): Write {
  const freezes = table(bank, 'service_freezes');
  return isSo
    ? sql.fragment`insert into ${freezes} values (${accountId}) on conflict do nothing`
    : sql.fragment`delete from ${freezes} where account_id = ${accountId}`;
}

/** The accounts that are not closed, and that move money through their links to this one. */
export function readDependants(session: Session, bank: Bank, name: string): Promise<readonly string[]> {
  return session.anyFirst(sql.type(z.object({ name: z.string() }))`
    select name from (
      select name from ${table(bank, 'accounts')}
      where linked_account = ${name} and status <> 'closed'
        and split_part(rules, '@', 1) <> all (${arrayOf('text', RULES_THAT_IGNORE_LINKS)}) offset 0
    ) linked order by name`);
}

export function isFrozenByService(session: Session, bank: Bank, name: string): Promise<boolean> {
  return session.exists(
    sql.unsafe`select from ${table(bank, 'service_freezes')} where account_id = ${idOfAccount(bank, name)}`,
  );
}
