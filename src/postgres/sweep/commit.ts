/** Hands what a sweep has decided to the procedure `commit_accounts`, in one round trip. */

import { sql } from 'slonik';
import { table } from '../bank/bank.js';
import { assertUnmoved } from '../clock/version.js';
import { asDate, asTimestamp, commas } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import type { ShardRows } from './shard-rows.js';
import type { Sweep } from './sweep.js';

/**
 * `alone` and `beside_others` commit after each account. `alone` is the quicker, and may throw at a position
 * that someone else has written. `in_transaction` joins the session's own.
 */
export type CommitMode = 'alone' | 'beside_others' | 'in_transaction';

export async function commitAccounts(
  session: Session,
  { bank, kind, context, idsSkipped }: Sweep,
  lines: ShardRows,
  mode: CommitMode,
): Promise<void> {
  if (lines.accounts === 0) return;
  const isPass = kind === 'pass';
  const { cause, event, at, today, ordinal } = context;
  const commitsEach =
    mode !== 'in_transaction' && (idsSkipped === undefined || assertUnmoved(bank, idsSkipped));
  await session.query(sql.unsafe`
    call ${table(bank, 'commit_accounts')}(${commitsEach}, ${isPass && mode === 'alone'},
      ${cause}, ${event}, ${asTimestamp(at)}, ${asDate(today)}, ${isPass ? null : ordinal}, ${commas(lines.values())})`);
}
