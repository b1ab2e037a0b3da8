import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { sql, type IdentifierSqlToken } from 'slonik';
import { z } from 'zod';
import { openClient, type ConnectionSpec, type Session } from './pool.js';

/** The schema that lists the banks. */
export const REGISTRY_SCHEMA = 'daybook';

export function inRegistry(name: string): IdentifierSqlToken {
  return sql.identifier([REGISTRY_SCHEMA, name]);
}

/** `registry` migrations run once in a database, and `bank` migrations in each bank's schema. */
export type MigrationSet = 'registry' | 'bank';

function folderOf(set: MigrationSet): string {
  return fileURLToPath(new URL(`../../../../migrations/${set}`, import.meta.url));
}

/** This build's migrations, in order, as a schema's `migrations` table names them. */
export function migrationNames(set: MigrationSet): string[] {
  return readdirSync(folderOf(set))
    .map((file) => file.replace(/\.sql$/, ''))
    .toSorted();
}

/** A migration that is not additive says so in its name, and so shuts out each build that lacks it. */
const BREAKING = /_breaking$/;

/** Those of this build's migrations that a schema has not had. Refuses one that has outgrown this build. */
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
  const [ran, known] = [exists ? await session.anyFirst(names) : [], migrationNames(set)];
  const breaking = ran.find((name) => BREAKING.test(name) && !known.includes(name));
  if (breaking) {
    throw new UnusableSchema(
      `A newer build has changed the schema ${schema}, with ${breaking}, in a way that this build cannot use. Run the newer build.`,
    );
  }
  return known.filter((name) => !ran.includes(name));
}

/** A schema that this build could misread or damage. */
export class UnusableSchema extends Error {
  static behind(part: string, missing: readonly string[]): UnusableSchema {
    return new UnusableSchema(
      `${part} is behind this build: it lacks ${missing.join(', ')}. Run daybook migrate.`,
    );
  }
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
  } catch (error) {
    // The runner rewords some errors and drops their codes, so a lost connection must speak for itself.
    await client.query('rollback');
    throw error;
  } finally {
    await client.end();
  }
}
