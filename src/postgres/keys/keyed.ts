/** An idempotency key for a request that writes no root, and so is no command. */

import { sql } from 'slonik';
import { bareKey, Keys, type Asked, type Reply } from '../../core/batch/keys.js';
import type { Bank } from '../bank/bank.js';
import { lockBank } from '../clock/version.js';
import type { Database } from '../driver/database.js';
import { LOCKS } from '../driver/locks.js';
import { REGISTRY_SCHEMA } from '../driver/migrations.js';
import type { Transaction } from '../driver/pool.js';
import { oncePerKey, readFirstReplies } from './keys.js';

/** Runs `act` under the bank's lock, and commits its reply with it; or gives the key's first reply. */
export function underKey(
  bank: Bank,
  key: string | undefined,
  asked: Asked,
  act: (transaction: Transaction) => Promise<Reply>,
): Promise<Reply> {
  return bank.database.pool.transaction(async (transaction) => {
    await lockBank(transaction, bank);
    return oncePerKey(transaction, bank, key, asked, act);
  });
}

/** The same, for a request that belongs to no one bank. */
export function underRegistryKey(
  { pool }: Database,
  key: string | undefined,
  asked: Asked,
  act: (transaction: Transaction) => Promise<Reply>,
): Promise<Reply> {
  return pool.transaction(async (transaction) => {
    if (key !== undefined)
      await transaction.query(
        sql.unsafe`select pg_advisory_xact_lock(${LOCKS.requesting}, hashtext(${bareKey(key)}))`,
      );
    return oncePerKey(transaction, { schema: REGISTRY_SCHEMA }, key, asked, act);
  });
}

/** Keeps the reply of an act that spans transactions, and that guards itself against a repeat. */
export async function rememberAfter(
  bank: Bank,
  key: string | undefined,
  asked: Asked,
  act: () => Promise<Reply>,
): Promise<Reply> {
  if (key === undefined) return act();
  const stored = await readFirstReplies(bank.database.pool, bank, key);
  const reply = new Keys(() => stored, []).recall(key, asked) ?? (await act());
  return underKey(bank, key, asked, () => Promise.resolve(reply));
}

/** The same, for a request that belongs to no one bank. */
export async function rememberInRegistry(
  database: Database,
  key: string | undefined,
  asked: Asked,
  act: () => Promise<Reply>,
): Promise<Reply> {
  if (key === undefined) return act();
  const stored = await readFirstReplies(database.pool, { schema: REGISTRY_SCHEMA }, key);
  const reply = new Keys(() => stored, []).recall(key, asked) ?? (await act());
  return underRegistryKey(database, key, asked, () => Promise.resolve(reply));
}
