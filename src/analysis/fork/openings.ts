/** Accounts that a fork's changes add, checked against the book that they join. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { OpeningRow } from '../../core/blueprint.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { arrayOf } from '../../postgres/driver/columns.js';
import type { Session } from '../../postgres/driver/pool.js';
import { stagedAhead } from '../../postgres/events/staged-rows.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Parameters } from '../../rules/parameters/parameters.js';
import { Findings } from '../../scenario/files/findings.js';

/** Of these names, those that are accounts of the bank, or that a staged row will open. */
export async function readKnown(
  session: Session,
  bank: Bank,
  names: readonly string[],
): Promise<Set<string>> {
  if (names.length === 0) return new Set();
  return new Set(
    await session.anyFirst(sql.type(z.object({ name: z.string() }))`
      select name from unnest(${arrayOf('text', names)}) name
      intersect (
        select name from ${table(bank, 'accounts')}
        union all select subject from ${stagedAhead(bank)} and kind = 'opening')`),
  );
}

/** Throws InvalidInput. The parameters must be the changed ones. */
export async function checkOpenings(
  parameters: Parameters,
  openings: readonly OpeningRow[],
  knownAmong: (names: readonly string[]) => Promise<ReadonlySet<string>>,
): Promise<void> {
  const added = new Set(openings.map(({ account }) => account));
  const known = await knownAmong([...added, ...openings.flatMap(({ linkedAccount }) => linkedAccount ?? [])]);
  const findings = new Findings();
  for (const { account, product, at, own, linkedAccount } of openings) {
    const report = (cause: string): void => findings.error(`accounts: ${account}`, cause);
    if (known.has(account)) report('the bank already has this account');
    if (linkedAccount !== null && !known.has(linkedAccount) && !added.has(linkedAccount))
      report(`linked_account: there is no account "${linkedAccount}"`);
    for (const { path, message } of parameters.ownProblems(product, endOf(at), own ?? {}))
      report([...path, message].join(': '));
  }
  findings.throwIfFailed();
}
