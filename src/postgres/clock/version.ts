/**
 * The bank's lock and its version. Whoever changes an account, the clock or a key, other than a sweep, takes the lock
 * and replaces the version. So a process that finds the version that it left knows that nothing else has changed.
 */

import { randomInt } from 'node:crypto';
import { sql, type FragmentSqlToken } from 'slonik';
import { table, type Bank } from '../bank/bank.js';
import { LOCKS } from '../driver/locks.js';
import { dispatch } from '../driver/pipeline.js';
import type { Transaction } from '../driver/pool.js';

export function newVersion(): number {
  return randomInt(1, 2 ** 48);
}

export function versionOf(bank: Bank): FragmentSqlToken {
  return sql.fragment`(select version from ${table(bank, 'bank_version')} where singleton)`;
}

function theLock(bank: Bank): FragmentSqlToken {
  return sql.fragment`pg_advisory_xact_lock(${LOCKS.bank}, ${bank.id})`;
}

/** Everything done under the lock is by key, however small the planner believes a table to be. */
function lockStatement(bank: Bank): FragmentSqlToken {
  return sql.fragment`select set_config('enable_seqscan', 'off', true), ${noticeMove(bank)} from ${theLock(bank)}`;
}

/**
 * Waits for the lock, for a batch, which replaces the version as it writes. Read the clock in a later statement:
 * this one's snapshot predates the wait.
 */
export function awaitLock(transaction: Transaction, bank: Bank): Promise<void> {
  return dispatch(transaction, lockStatement(bank));
}

/** Waits for the lock and replaces the version, for whatever changes the bank and is not a batch. */
export function lockBank(transaction: Transaction, bank: Bank): Promise<void> {
  return dispatch(
    transaction,
    sql.fragment`update ${table(bank, 'bank_version')} set version = ${newVersion()}
      from (${lockStatement(bank)} offset 0) locked where singleton`,
  );
}

/** A `select` that takes the lock and replaces the version. It fails if the bank has left `decidedOn`, or `presumed` is false. */
export function replaceVersion(
  bank: Bank,
  decidedOn: number,
  version: number,
  presumed: FragmentSqlToken,
): FragmentSqlToken {
  return sql.fragment`select ${table(bank, 'replace_version')}(${decidedOn}, ${version}, ${presumed}) from ${theLock(bank)}`;
}

/** An expression for a statement that precedes any taking of ids. It gives the clock's `ids_skipped`. */
export function noticeMove(bank: Bank): FragmentSqlToken {
  return sql.fragment`${table(bank, 'notice_move')}(${LOCKS.bank}, ${bank.id})`;
}

/** An expression that is true, or fails its statement if the bank has moved since `noticeMove` gave this. */
export function assertUnmoved(bank: Bank, idsSkipped: number): FragmentSqlToken {
  return sql.fragment`${table(bank, 'assert_unmoved')}(${idsSkipped})`;
}
