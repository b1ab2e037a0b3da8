/** Long reads that see one moment of the database, while writers go on. */

import { sql, type DatabasePool, type QuerySqlToken } from 'slonik';
import { z } from 'zod';
import { openClient, withSessionOn, type ConnectionSpec, type Transaction } from './pool.js';

/** As a transaction's first statement, it has every later one see the same moment. */
export const ONE_MOMENT = sql.unsafe`set transaction isolation level repeatable read, read only`;

/**
 * A snapshot blocks no writer, so it may idle for as long as its reader needs. Its joins are of whole tables,
 * where a nested loop chosen for want of statistics would never end.
 */
const WHOLE_TABLES = sql.unsafe`
  select set_config('idle_in_transaction_session_timeout', '0', true), set_config('enable_nestloop', 'off', true),
    set_config('cursor_tuple_fraction', '1', true), set_config('work_mem', '64MB', true)`;

export function inSnapshot<T>(pool: DatabasePool, read: (snapshot: Transaction) => Promise<T>): Promise<T> {
  return pool.transaction(async (transaction) => {
    await transaction.query(ONE_MOMENT);
    await transaction.query(WHOLE_TABLES);
    return read(transaction);
  }, 0);
}

/**
 * Runs `share` on two connections that see one moment, for work that they take from a common list. The second joins
 * in if it can. The first never waits for it, since each could be holding what a third, such as a drop, is waiting for.
 */
export async function inSharedSnapshot(
  pool: DatabasePool,
  share: (snapshot: Transaction) => Promise<void>,
): Promise<void> {
  const exported = Promise.withResolvers<string | null>();
  let [isOver, hasJoined] = [false, false];
  const first = inSnapshot(pool, async (snapshot) => {
    exported.resolve(
      await snapshot.oneFirst(sql.type(z.object({ id: z.string() }))`select pg_export_snapshot() as id`),
    );
    await share(snapshot).finally(() => (isOver = true));
  }).finally(() => exported.resolve(null));
  const second = exported.promise.then(async (id) => {
    if (id === null) return;
    await pool.transaction(async (snapshot) => {
      if (isOver) return;
      await snapshot.query(ONE_MOMENT);
      await snapshot.query(sql.unsafe`set transaction snapshot ${sql.literalValue(id)}`);
      await snapshot.query(WHOLE_TABLES);
      hasJoined = true;
      await share(snapshot);
    }, 0);
  });
  await Promise.allSettled([first, second]);
  await first;
  if (hasJoined) await second;
}

export type TextRow = (string | null)[];

const FETCHED = 5000;

/** A query's rows, some thousands at a time, with each value as Postgres spells it. */
export async function* streamRows(spec: ConnectionSpec, query: QuerySqlToken): AsyncGenerator<TextRow[]> {
  const client = await openClient(spec);
  const fetch = (): Promise<{ rows: TextRow[] }> => {
    const types = { getTypeParser: () => String };
    const fetching = client.query<TextRow>({ text: `fetch ${FETCHED} from rows`, rowMode: 'array', types });
    // It may fail while the reader is busy, or has gone.
    fetching.catch(() => undefined);
    return fetching;
  };
  try {
    await client.query(`begin; ${ONE_MOMENT.sql}; ${WHOLE_TABLES.sql}`);
    await withSessionOn(client.query.bind(client), (session) =>
      session.query(sql.unsafe`declare rows no scroll cursor for ${query}`),
    );
    let ahead = fetch();
    for (let { rows } = await ahead; rows.length > 0; { rows } = await ahead) {
      ahead = fetch();
      yield rows;
    }
  } finally {
    await client.end();
  }
}
