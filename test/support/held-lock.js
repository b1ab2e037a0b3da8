import pg from 'pg';
import { LOCKS } from '#src/postgres/driver/locks.js';
import { until } from './waiting.js';

/** A transaction of its own that has run `text`: `{ awaited(), release(ending) }`. */
export async function holdOpen(url, text) {
  const session = new pg.Client(url);
  session.on('error', () => undefined);
  await session.connect();
  await session.query(`begin; ${text}`);
  const blocked = 'select from pg_locks where not granted and pg_backend_pid() = any (pg_blocking_pids(pid))';
  return {
    /** Resolves once another session waits for this one. */
    awaited: () => until(async () => (await session.query(blocked)).rowCount > 0),
    release: (ending = 'commit') => session.query(ending).finally(() => session.end()),
  };
}

export function holdBank(url, bank) {
  return holdOpen(url, `select pg_advisory_xact_lock(${LOCKS.bank}, ${bank.id})`);
}
