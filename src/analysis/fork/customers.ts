/** A fork's copy of its source's customers, which an erasure in the source reaches too. */

import { sql } from 'slonik';
import { isConflict } from '../../postgres/driver/errors.js';
import type { Copy } from './copy.js';

const { fragment } = sql;

/** A fork is searched without the index of trigrams, which would take longer to build than all the rest of it. */
export async function copyCustomers(copy: Copy): Promise<void> {
  await copy.run(fragment`drop index ${copy.to('customers_by_trigram')}`);
  await copy.unindexed(['customers', 'holdings'], async () => {
    await copy.rows('customers', fragment`${copy.from('customers')} r`);
    await copy.rows('holdings', fragment`${copy.from('holdings')} r`);
  });
}

/** The fork has a name that its source no longer has, and must be made again. */
export class ErasedMeanwhile extends Error {}

/**
 * An erasure cannot see a fork that has yet to commit, but it updates the source's row. Locking that row fails if one
 * has since the snapshot, and makes the next wait until it can see the fork.
 */
export async function failIfAnyErased(copy: Copy): Promise<void> {
  await copy.run(fragment`select from ${copy.from('bank')} for share`).catch((error: unknown) => {
    throw isConflict(error)
      ? new ErasedMeanwhile('a customer was erased during the fork', { cause: error })
      : error;
  });
}
