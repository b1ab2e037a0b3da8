/** What a bank says about loans whose instalments it takes as paid, though no money arrives. */

import { sql } from 'slonik';
import { z } from 'zod';
import { endOf } from '../../rules/parameters/history.js';
import { table, type Bank } from '../bank/bank.js';
import type { Warning } from '../bank/warning.js';
import { asTimestamp } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { readPresent } from './rulebook.js';

/** Of a row in `settings`: an upgrade wrote it, to keep a product as it was. It is nobody's decision. */
export const IS_BY_MIGRATION = sql.fragment`(decided_by = 'migration' and key = 'collection')`;

/** A live bank's products that assume their instalments only because they did before the choice existed. */
export async function readUnchosen(session: Session, bank: Bank): Promise<readonly string[]> {
  if (bank.clock !== 'wall') return [];
  return session.anyFirst(sql.type(z.object({ subject: z.string() }))`
    select subject from ${table(bank, 'settings_standing')}
    where scope <> 'account' and scope = 'product' and key = 'collection'
    group by subject having bool_and(${IS_BY_MIGRATION}) order by subject`);
}

export async function readCollectionWarnings(session: Session, bank: Bank): Promise<Warning[]> {
  return (await readUnchosen(session, bank)).map((product) => ({
    code: 'collection_not_chosen',
    message: `Loans of ${product} with no linked account are taken as paid each month, whether or not money arrives.`,
    next: `Choose: daybook set collection awaited --product ${product}, or the same with assumed.`,
  }));
}

/** Whether any product or account awaits its instalments, now or by a setting ahead. */
export async function awaitsInstalments(session: Session, bank: Bank): Promise<boolean> {
  const { now, rulebook } = await readPresent(session, bank);
  const { parameters } = rulebook;
  const point = endOf(now);
  const awaits = (product: string): boolean =>
    bank.catalogue.product(parameters.rulesOf(product, point, null) ?? '') !== undefined &&
    parameters.productTerms(product, point).collection === 'awaited';
  if (parameters.products(point).some(awaits)) return true;
  return session.exists(sql.unsafe`
    select from ${table(bank, 'settings_standing')}
    where key = 'collection' and value #>> '{}' = 'awaited' and (scope = 'account' or effective_at > ${asTimestamp(now)})
    union all
    select from ${table(bank, 'accounts')} where last_day is null and own ->> 'collection' = 'awaited'`);
}
