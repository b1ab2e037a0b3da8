/**
 * Drops old daily positions, a month's partition at a time. One commit keeps the month's last day and records
 * the rest as pruned. Dropping the partition only frees the space, so a prune can be killed anywhere and run again.
 */

import type pg from 'pg';
import { sql } from 'slonik';
import { z } from 'zod';
import { addMonths, formatDay, type Day } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import { shownDay } from '../../values/shown.js';
import { positionFacts, summed } from './digest.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, column } from '../driver/columns.js';
import { LOCKS } from '../driver/locks.js';
import { openClient } from '../driver/pool.js';
import { keptFrom, readPrunedBefore } from '../accounts/kept-positions.js';

const Partition = z.object({
  name: z.string(),
  first: column.day,
  bytes: column.number,
  state: z.enum(['attached', 'detaching', 'detached']),
  is_recorded: z.boolean(),
  /** Every account has gone past it, so not even a blocked one needs it; and it reconciled. */
  is_settled: z.boolean(),
});

type Partition = z.infer<typeof Partition>;

export interface Pruning {
  readonly months: readonly { readonly month: string; readonly bytes: number }[];
  /** Months that are old enough, and stay because a day in or before them is unclosed or did not reconcile. */
  readonly held: readonly string[];
  readonly pruned_before: string | null;
}

/** Prunes the months that end before a day. */
export async function prune(bank: Bank, before: Day, { dryRun = false } = {}): Promise<Pruning> {
  const client = await openClient(bank.database.spec);
  try {
    const { rowCount } = await client.query('select where pg_try_advisory_lock($1, $2)', [
      LOCKS.pruning,
      bank.id,
    ]);
    if (!rowCount) throw new Refusal('pruning', `${bank.name} is already being pruned`);
    const old = (await readPartitions(bank)).filter(
      (each) => each.is_recorded || addMonths(each.first, 1) <= before,
    );
    const due = old.filter(({ is_settled }) => is_settled);
    for (const partition of dryRun ? [] : due) {
      if (!partition.is_recorded) await record(bank, partition);
      await drop(client, bank, partition);
    }
    const prunedBefore = await readPrunedBefore(bank.database.pool, bank);
    return {
      months: due.map((each) => ({ month: monthOf(each), bytes: each.bytes })),
      held: old.filter(({ is_settled }) => !is_settled).map(monthOf),
      pruned_before: shownDay(prunedBefore),
    };
  } finally {
    await client.end();
  }
}

function monthOf({ first }: Partition): string {
  return formatDay(first).slice(0, 7);
}

function readPartitions(bank: Bank): Promise<readonly Partition[]> {
  const closes = table(bank, 'closes');
  return bank.database.pool.any(sql.type(Partition)`
    select name, first, bytes, state, first < ${keptFrom(bank)} as is_recorded,
      exists (select from ${closes} where day = last)
        and not exists (select from ${closes} where not reconciled and day <= last) as is_settled
    from (
      select relname::text as name, to_date(right(relname, 7), 'YYYY_MM') as first, pg_total_relation_size(oid) as bytes,
        case when inhrelid is null then 'detached' when inhdetachpending then 'detaching' else 'attached' end as state
      from pg_class left join pg_inherits on inhrelid = oid
      where relnamespace = to_regnamespace(${bank.schema}) and relname ~ '^positions_[0-9]{4}_[0-9]{2}$' offset 0
    ) partitions, lateral (select (first + interval '1 month')::date - 1 as last) month
    order by first`);
}

/** What the dropped rows gave to the digest is kept, so that pruning does not change it. */
async function record(bank: Bank, { name, first }: Partition): Promise<void> {
  const [partition, until] = [table(bank, name), addMonths(first, 1)];
  const dropped = positionFacts(
    bank,
    sql.fragment`select * from ${partition} where day < ${asDate(until - 1)}`,
  );
  await bank.database.pool.transaction(async (transaction) => {
    await transaction.query(sql.unsafe`set local enable_nestloop = off`);
    await transaction.query(sql.unsafe`
      with kept as (
        insert into ${table(bank, 'month_end_positions')} (day, account_id, balance, arrears, product, accrued, earned, state)
        select day, account_id, balance, arrears, product, accrued, earned, state
        from ${partition} where day = ${asDate(until - 1)}
      )
      insert into ${table(bank, 'prunings')} (until, positions, hashes)
      select ${asDate(until)}, facts, hashes from (${summed(dropped)}) dropped`);
  });
}

/** `CONCURRENTLY` waits for readers without making payments wait behind it. It cannot run in a transaction. */
async function drop(client: pg.Client, bank: Bank, { name, state }: Partition): Promise<void> {
  const quoted = (relation: string): string =>
    [bank.schema, relation].map((part) => client.escapeIdentifier(part)).join('.');
  if (state !== 'detached') {
    const how = state === 'detaching' ? 'finalize' : 'concurrently';
    await client.query(`alter table ${quoted('positions')} detach partition ${quoted(name)} ${how}`);
  }
  await client.query(`drop table ${quoted(name)}`);
}
