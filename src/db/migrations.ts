import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { sql } from 'slonik';
import { z } from 'zod';
import { openClient, type ConnectionSpec, type Session } from './pool.js';

/** The schema that lists the banks. */
export const REGISTRY_SCHEMA = 'daybook';

/** `registry` migrations run once in a database, and `bank` migrations in each bank's schema. */
export type MigrationSet = 'registry' | 'bank';

function folderOf(set: MigrationSet): string {
  return fileURLToPath(new URL(`../../../migrations/${set}`, import.meta.url));
}

/** This build's migrations, in order, as a schema's `migrations` table names them. */
export function migrationNames(set: MigrationSet): string[] {
  return readdirSync(folderOf(set))
    .map((file) => file.replace(/\.sql$/, ''))
    .toSorted();
}

/** Those of this build's migrations that a schema has not had. */
export async function missingMigrations(
  session: Session,
  set: MigrationSet,
  schema: string,
): Promise<string[]> {
  const exists = await session.exists(
    sql.unsafe`select where to_regclass(${`${schema}.migrations`}) is not null`,
  );
  const names = sql.type(
    z.object({ name: z.string() }),
  )`select name from ${sql.identifier([schema, 'migrations'])}`;
  const ran = exists ? await session.anyFirst(names) : [];
  return migrationNames(set).filter((name) => !ran.includes(name));
}

/** Creates the schema if need be and brings it up to date. Returns the names of the migrations that ran. */
export async function migrateSchema(
  spec: ConnectionSpec,
  set: MigrationSet,
  schema: string,
): Promise<string[]> {
  const { runner } = await import('node-pg-migrate');
  const client = await openClient(spec);
  try {
    const ran = await runner({
      dbClient: client,
      dir: folderOf(set),
      schema,
      createSchema: true,
      migrationsTable: 'migrations',
      direction: 'up',
      singleTransaction: true,
      advisoryLockMode: 'wait',
      // A newer build may have added migrations that this one has never heard of.
      checkOrder: false,
      log: () => undefined,
    });
    return ran.map(({ name }) => name);
  } finally {
    await client.end();
  }
}
