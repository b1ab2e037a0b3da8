/** A command that joins a caller's own transaction, and so commits or is undone with it. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Reply } from '../../core/batch/keys.js';
import type { Result } from '../../core/commands/command.js';
import type { CommandRequest } from '../../core/commands/requests.js';
import { InvalidInput } from '../../values/errors.js';
import type { Bank } from '../bank/bank.js';
import { aloneOn } from '../driver/borrowed.js';
import { arrayOf, template } from '../driver/columns.js';
import { pause } from '../driver/pause.js';
import { withSessionOn, type Session, type Transaction } from '../driver/pool.js';
import { DURABLE_COMMIT, SILENCE_ALLOWED, STATEMENT_SETTINGS } from '../driver/settings.js';
import { runRequestIn } from './commands.js';
import { clockBehind } from './present.js';
import { runDueIn } from './sequence.js';
import type pg from 'pg';

/** How long the command waits for the bank's lock. */
const LOCK_WAIT = '10s';

const PATIENCE_MS = 2000;
const RETRY_MS = 25;

const Settings = z.object({
  isolation: z.string(),
  own: z.record(z.string(), z.string()),
  has_bank: z.boolean(),
});

/** It runs alone, from rows read under the bank's lock, and remembers nothing. A refusal leaves the transaction usable. */
export async function executeIn(client: pg.ClientBase, bank: Bank, request: CommandRequest): Promise<Reply> {
  const [result] = await aloneOn(client, (send) =>
    withSessionOn(send, (session) => untilDecided(session, bank, request)),
  );
  if (!result || result instanceof Error) throw result;
  return result;
}

async function untilDecided(session: Transaction, bank: Bank, request: CommandRequest): Promise<Result[]> {
  const deadline = performance.now() + PATIENCE_MS;
  do {
    const results = await attempt(session, bank, request);
    if (results) return results;
    await pause(RETRY_MS);
  } while (performance.now() < deadline);
  throw clockBehind();
}

/** Undefined if a new day is due. Unless it succeeds, it leaves nothing in the transaction, not even the lock. */
async function attempt(
  session: Transaction,
  bank: Bank,
  request: CommandRequest,
): Promise<Result[] | undefined> {
  await session.query(sql.unsafe`savepoint daybook`).catch((error: unknown) => {
    const isOutside = error instanceof Error && 'code' in error && error.code === '25P01';
    throw isOutside ? new InvalidInput('transaction: this client is not in one. Send it BEGIN first') : error;
  });
  let results: Result[] | undefined;
  try {
    const own = await borrow(session, bank);
    let found = await runRequestIn(session, bank, request);
    // The caller may have had the lock since an earlier command, and then nobody else can run what is due.
    while (found === 'items_due') {
      await runDueIn(session, bank);
      found = await runRequestIn(session, bank, request);
    }
    await setLocally(session, own);
    return (results = found === 'day_due' ? undefined : found);
  } finally {
    if (!results) await session.query(sql.unsafe`rollback to savepoint daybook`);
    await session.query(sql.unsafe`release savepoint daybook`);
  }
}

/**
 * Gives the session the settings that Daybook's statements rely on, and returns the caller's own, to put back. Two
 * stay until the commit: it must be durable, and a caller who goes idle must not keep the bank's lock.
 */
async function borrow(session: Session, bank: Bank): Promise<Record<string, string>> {
  const wanted = { ...STATEMENT_SETTINGS, enable_seqscan: 'off', lock_timeout: LOCK_WAIT };
  const { isolation, own, has_bank } = await session.one(sql.type(Settings)`
    select current_setting('transaction_isolation') as isolation, to_regnamespace(${bank.schema}) is not null as has_bank,
      (select json_object_agg(name, current_setting(name)) from unnest(${arrayOf('text', Object.keys(wanted))}) name) as own,
      set_config('idle_in_transaction_session_timeout', ${SILENCE_ALLOWED}, true),
      set_config('synchronous_commit', ${template([DURABLE_COMMIT], [])}, true)`);
  if (!has_bank) throw new InvalidInput(`transaction: it is in another database than the bank ${bank.name}`);
  if (isolation !== 'read committed')
    throw new InvalidInput(`transaction: it must be read committed, and is ${isolation}`);
  await setLocally(session, wanted);
  return own;
}

async function setLocally(session: Session, settings: Readonly<Record<string, string>>): Promise<void> {
  await session.query(
    sql.unsafe`select set_config(key, value, true) from json_each_text(${JSON.stringify(settings)}::json)`,
  );
}
