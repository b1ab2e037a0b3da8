/** Runs a resolved gate's consequence. "Running" is a database lock, and the gate is read again under it. */

import { sql, type DatabaseTransactionConnection } from 'slonik';
import { isTransient } from '../postgres/driver/errors.js';
import { logTrouble } from '../postgres/driver/log.js';
import { openClient, type Transaction } from '../postgres/driver/pool.js';
import { reasonOf } from '../values/errors.js';
import type { Json } from '../values/json.js';
import { findGate, tableOf, type Gate, type Owner } from '../postgres/gates/gate.js';
import { PERMIT_MS, takePermit, type Permit } from '../outbox/permit.js';
import { markEnded, type Ending } from '../postgres/gates/store.js';

/** The consequence cannot run yet. Its gate stays unmarked. */
export class Postponed extends Error {}

/** An outside call that cannot be deduplicated. */
export interface Once {
  /** Calls in one lane take turns. */
  readonly lane: string;
  /** Must await `stillRunning` just before each call, and keep to the permit that it returns. */
  run(stillRunning: () => Promise<Permit>): Promise<Ending>;
}

export interface Consequences {
  /** Asked first, with the gate locked. */
  once(transaction: Transaction, gate: Gate): Promise<Once | undefined>;
  /** Commits together with the gate's mark, and must be idempotent for its gate. What it throws is a failure. */
  ordinary(transaction: Transaction, gate: Gate): Promise<Json | undefined>;
  /** Commits with the report that a stop cut a once consequence short. */
  doubted(transaction: Transaction, gate: Gate): Promise<void>;
  /** Commits with every mark. */
  marked(transaction: Transaction): Promise<void>;
}

/** A once consequence is handed back unrun, since its caller decides whether to wait for the outside. */
export type Applied = 'done' | 'postponed' | Once;

/** A one-key advisory lock, which no two-key lock can meet. */
function lockKeyOf(owner: Owner, id: number): bigint {
  return (BigInt(owner.id) << 40n) + BigInt(id);
}

/** The gate as it stands under its lock; nothing if another process is running it. */
async function claim(transaction: Transaction, owner: Owner, id: number): Promise<Gate | undefined> {
  const isFree = sql.unsafe`select where pg_try_advisory_xact_lock(${lockKeyOf(owner, id)}::int8)`;
  return (await transaction.exists(isFree)) ? findGate(transaction, owner, id) : undefined;
}

function isOwed(gate: Gate | undefined): gate is Gate {
  return gate?.status === 'resolved' && gate.applied_at === null;
}

/** Uses one connection. Throws, leaving the gate unmarked, if the database fails it. */
export async function applyGate(owner: Owner, id: number, consequences: Consequences): Promise<Applied> {
  try {
    return await owner.database.pool.transaction(async (transaction) => {
      const gate = await claim(transaction, owner, id);
      if (!isOwed(gate)) return 'done';
      const once = await consequences.once(transaction, gate);
      if (once) return once;
      await markEnded(transaction, owner, [id], await runOrdinary(transaction, gate, consequences));
      await consequences.marked(transaction);
      return 'done';
    });
  } catch (error) {
    if (error instanceof Postponed) return 'postponed';
    throw error;
  }
}

async function runOrdinary(
  transaction: DatabaseTransactionConnection,
  gate: Gate,
  consequences: Consequences,
): Promise<Ending> {
  try {
    const result = await transaction.transaction((savepoint) => consequences.ordinary(savepoint, gate), 0);
    return { outcome: 'succeeded', result };
  } catch (error) {
    if (error instanceof Postponed || isTransient(error)) throw error;
    const code = error instanceof Error && 'code' in error ? `${String(error.code)}: ` : '';
    return { outcome: 'failed', error: code + reasonOf(error) };
  }
}

/**
 * Marks the gate, commits, and only then calls. The lock has to outlast that commit, so a session of its own
 * holds it, and no pooled connection waits on the outside.
 */
export async function applyOnce(
  owner: Owner,
  id: number,
  once: Once,
  consequences: Consequences,
): Promise<void> {
  const { pool, spec, closing } = owner.database;
  if (closing.aborted) return;
  const guard = await openClient(spec);
  try {
    const { rows } = await guard.query<{ locked: boolean }>(
      `select pg_try_advisory_lock($1) as locked, set_config('idle_session_timeout', $2, false)`,
      [lockKeyOf(owner, id), PERMIT_MS],
    );
    const gate = rows[0]?.locked ? await begin(owner, id, consequences) : undefined;
    if (!gate) return;
    const ending = await once.run(async () => {
      const permit = takePermit(owner);
      await guard.query('select');
      return permit;
    });
    await markEnded(pool, owner, [id], ending, gate.attempt);
  } catch (error) {
    logTrouble('an outside call', error, { bank: owner.name, gate: id });
  } finally {
    await guard.end();
  }
}

/** The update alone decides who runs it, so a process that has lost its lock cannot run it a second time. */
function begin(owner: Owner, id: number, consequences: Consequences): Promise<Gate | undefined> {
  return owner.database.pool.transaction(async (transaction) => {
    const { rowCount } = await transaction.query(sql.unsafe`
      update ${tableOf(owner, 'gates')} set applied_at = now(), begun_at = now()
      where id = ${id} and status = 'resolved' and applied_at is null`);
    const gate = rowCount === 1 ? await findGate(transaction, owner, id) : undefined;
    if (!gate) return undefined;
    await consequences.marked(transaction);
    return gate;
  });
}

/** Reports a begun gate that nobody is running. Says whether this call was the one to report it. */
export function reportIfCut(owner: Owner, id: number, consequences: Consequences): Promise<boolean> {
  return owner.database.pool.transaction(async (transaction) => {
    const gate = await claim(transaction, owner, id);
    if (!gate || gate.begun_at === null || gate.outcome !== null) return false;
    const error = 'A stop cut it short, so its call may or may not have been made';
    await markEnded(transaction, owner, [id], { outcome: 'in_doubt', error });
    await consequences.doubted(transaction, gate);
    return true;
  });
}
