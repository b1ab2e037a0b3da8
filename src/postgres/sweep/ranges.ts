/** Which ranges of accounts a sweep has still to do, by the facts. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { AccountRange } from '../accounts/read.js';
import { table, type Bank } from '../bank/bank.js';
import type { Sweep } from './sweep.js';

const LARGEST_SHARD = 5000;

/** Below this, handing a shard to another worker costs more than running it. */
const SMALLEST_SHARD = 1000;

const FEWEST_SHARDS = 4;

const Range = z.object({ first: z.number(), last: z.number() });

const Count = z.object({ count: z.number() });

/** The ranges that hold an account which is owed the work and is not blocked. */
export async function unfinishedRanges(sweep: Sweep): Promise<readonly AccountRange[]> {
  const session = await sweep.bank.database.replayable();
  return session.any(sql.type(Range)`
    select first, last from (${ranges(sweep.bank)}) r
    where (${lastConcerned(sweep, sql.fragment`true`)} and ${sweep.lacksFact} order by id desc limit 1)`);
}

/**
 * How many ranges look unfinished from their last account alone. A shard commits in order of id, so this is
 * a cheap measure of progress and a hint of when to try finishing. It never decides that a sweep is over.
 */
export async function countRangesLeft(sweep: Sweep): Promise<number> {
  const session = await sweep.bank.database.replayable();
  return session.oneFirst(sql.type(Count)`select count(*)::int4 from (${rangesLeft(sweep)}) r`);
}

/** The same hint. Every shard asks, so it stops at the first that it finds. */
export async function isAnyRangeLeft(sweep: Sweep): Promise<boolean> {
  const session = await sweep.bank.database.replayable();
  return session.exists(sql.unsafe`${rangesLeft(sweep)}`);
}

function rangesLeft(sweep: Sweep): FragmentSqlToken {
  return sql.fragment`
    select from (${ranges(sweep.bank)}) r
    where (select ${sweep.lacksFact} from (${lastConcerned(sweep, sql.fragment`a.*`)} order by id desc limit 1) a)`;
}

function ranges(bank: Bank): FragmentSqlToken {
  return sql.fragment`
    select first, first + size - 1 as last from (
      select max(id) as accounts, coalesce(${bank.shardSize ?? null}::int4,
        least(${LARGEST_SHARD}, greatest(${SMALLEST_SHARD}, (max(id) - 1) / ${FEWEST_SHARDS} + 1))) as size
      from ${table(bank, 'accounts')}
    ) book, generate_series(1, accounts, size) first`;
}

function lastConcerned({ bank, concerns }: Sweep, output: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`
    select ${output} from ${table(bank, 'accounts')} a
    where id between r.first and r.last and not blocked and ${concerns}`;
}
