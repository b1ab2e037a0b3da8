/** Accounts that a fork's changes add, checked against the book that they join. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { OpeningRow } from '../../core/blueprint.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { arrayOf } from '../../postgres/driver/columns.js';
import type { Transaction } from '../../postgres/driver/pool.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import { endOf } from '../../rules/parameters/history.js';
import { Findings } from '../../scenario/files/findings.js';

/** Throws InvalidInput. The fork's terms must be the changed ones. */
export async function checkOpenings(
  transaction: Transaction,
  bank: Bank,
  openings: readonly OpeningRow[],
): Promise<void> {
  if (openings.length === 0) return;
  const { rulebook } = await readPresent(transaction, bank);
  const added = new Set(openings.map(({ account }) => account));
  const named = arrayOf('text', [...added, ...openings.flatMap(({ linkedAccount }) => linkedAccount ?? [])]);
  const known = new Set(
    await transaction.anyFirst(sql.type(z.object({ name: z.string() }))`
      select name from unnest(${named}) name
      intersect (
        select name from ${table(bank, 'accounts')}
        union all select subject from ${table(bank, 'feed')} where kind = 'opening')`),
  );
  const findings = new Findings();
  for (const { account, product, at, own, linkedAccount } of openings) {
    const report = (cause: string): void => findings.error(`accounts: ${account}`, cause);
    if (known.has(account)) report('the bank already has this account');
    if (linkedAccount !== null && !known.has(linkedAccount) && !added.has(linkedAccount))
      report(`linked_account: there is no account "${linkedAccount}"`);
    for (const { path, message } of rulebook.parameters.ownProblems(product, endOf(at), own ?? {}))
      report([...path, message].join(': '));
  }
  findings.throwIfFailed();
}
