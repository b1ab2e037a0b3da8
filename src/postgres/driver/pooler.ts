/** Daybook needs sessions of its own: for its settings, its session locks and its notifications. */

import type pg from 'pg';
import { openClient, type ConnectionSpec } from './pool.js';

const ADVICE =
  "DATABASE_URL leads to a connection pooler, such as PgBouncer, and Daybook needs sessions of its own. Give it Postgres's direct address";

/** Throws, with what to do, if the address does not give sessions that are Daybook's alone and have its settings. */
export async function refusePooler(spec: ConnectionSpec): Promise<void> {
  const sign = await signOfPooler(spec);
  if (sign) throw new Error(`${ADVICE}. (${sign})`);
}

async function signOfPooler(spec: ConnectionSpec): Promise<string | undefined> {
  const client = await openClient(spec).catch((error: unknown) => {
    if (error instanceof Error && /unsupported startup parameter/i.test(error.message)) return undefined;
    throw error;
  });
  if (!client) return 'It refuses session settings.';
  try {
    const { backend, has_settings } = await readSession(client);
    if (!has_settings) return 'It drops session settings.';
    // Postgres greets a client with its own process id, and whatever stands between makes one up.
    const isDirect = 'processID' in client && client.processID === backend;
    return isDirect || (await keepsSession(spec, client, backend))
      ? undefined
      : 'It shares sessions between clients.';
  } finally {
    await client.end();
  }
}

/** A transaction pooler lends the idle session to a second client, or finds the first another. */
async function keepsSession(spec: ConnectionSpec, client: pg.Client, backend: number): Promise<boolean> {
  const other = await openClient(spec);
  try {
    await other.query('begin');
    return (await readSession(other)).backend !== backend && (await readSession(client)).backend === backend;
  } finally {
    await other.end();
  }
}

interface SessionFacts {
  readonly backend: number;
  readonly has_settings: boolean;
}

async function readSession(client: pg.Client): Promise<SessionFacts> {
  const { rows } = await client.query<SessionFacts>(
    "select pg_backend_pid() as backend, current_setting('enable_bitmapscan') = 'off' as has_settings",
  );
  return rows[0] as SessionFacts;
}
