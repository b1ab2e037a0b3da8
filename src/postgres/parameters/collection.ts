/** What a bank says about loans whose instalments it takes as paid, though no money arrives. */

import { sql } from 'slonik';
import { z } from 'zod';
import { table, type Bank } from '../bank/bank.js';
import type { Warning } from '../bank/warning.js';
import type { Session } from '../driver/pool.js';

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
