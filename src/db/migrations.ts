import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { openClient, type ConnectionSpec } from './pool.js';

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
