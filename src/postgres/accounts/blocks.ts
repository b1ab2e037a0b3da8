/** Blocked accounts: why, and when each is next tried. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Block } from '../../core/record.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, column, selectRows, type Write } from '../driver/columns.js';
import { log } from '../driver/log.js';
import type { Session } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';

/** What a lifted block passes on, should the account fail again. */
const Lifted = z.object({ account: z.string(), attempts: z.number(), since: column.instant });

export type Lifted = z.infer<typeof Lifted>;

const LONGEST_BACKOFF_SECONDS = 30;

export async function recordBlocks(
  session: Session,
  bank: Bank,
  blocks: readonly Block[],
  lifted: readonly Lifted[] = [],
): Promise<void> {
  const [first] = blocks;
  if (!first) return;
  const earlier = new Map(lifted.map((each) => [each.account, each]));
  const rows = selectRows(blocks, {
    account: ['text', (block) => block.account],
    reason: ['text', (block) => block.reason],
    cause_id: ['int8', (block) => block.cause],
    attempts: ['int4', (block) => (earlier.get(block.account)?.attempts ?? 0) + 1],
    since: ['instant', (block) => earlier.get(block.account)?.since ?? null],
  });
  await writeTogether(session, [
    sql.fragment`
      insert into ${table(bank, 'blocks')} (account, reason, cause_id, attempts, since, retry_at)
      select account, reason, cause_id, attempts, coalesce(since, now()),
        now() + least(2 ^ least(attempts - 1, 10), ${LONGEST_BACKOFF_SECONDS}) * interval '1 second'
      from (${rows}) b
      on conflict do nothing`,
    markBlocked(bank, blocks, true),
  ]);
  if (!earlier.has(first.account))
    log.warn({ bank: bank.name, ...first, accounts: blocks.length }, 'blocked');
}

/** Lifts the blocks that are due a retry. The caller tries the accounts in the same transaction. */
export async function liftDueBlocks(session: Session, bank: Bank, limit: number): Promise<readonly Lifted[]> {
  const blocks = table(bank, 'blocks');
  const lifted = await session.any(sql.type(Lifted)`
    delete from ${blocks} where account = any (array(
      select account from ${blocks} where retry_at is null or retry_at <= now()
      order by retry_at nulls first limit ${limit}))
    returning account, attempts, since`);
  await writeTogether(session, [markBlocked(bank, lifted, false)]);
  return lifted;
}

/** Has blocked accounts tried again without waiting: those named, or all. Returns how many. */
export async function askRetry(session: Session, bank: Bank, names?: readonly string[]): Promise<number> {
  return (await session.query(sql.unsafe`${retrying(bank, names)}`)).rowCount;
}

export function retrying(bank: Bank, names?: readonly string[]): Write {
  const which = names ? sql.fragment`account = any (${arrayOf('text', names)})` : sql.fragment`true`;
  return sql.fragment`update ${table(bank, 'blocks')} set retry_at = null where ${which}`;
}

function markBlocked(
  bank: Bank,
  rows: readonly { account: string }[],
  blocked: boolean,
): ReturnType<typeof sql.fragment> {
  const names = rows.map(({ account }) => account);
  return sql.fragment`
    update ${table(bank, 'accounts')} set blocked = ${blocked} where name = any (${arrayOf('text', names)})`;
}

const BlockedAccount = Lifted.extend({
  reason: z.string(),
  cause_id: column.number.nullable(),
  retry_at: column.instant.nullable(),
});

export type BlockedAccount = z.infer<typeof BlockedAccount>;

/** By name, from after `after`. */
export function readBlocks(
  session: Session,
  bank: Bank,
  limit: number,
  after = '',
): Promise<readonly BlockedAccount[]> {
  return session.any(sql.type(BlockedAccount)`
    select * from ${table(bank, 'blocks')} where account > ${after} order by account limit ${limit}`);
}
