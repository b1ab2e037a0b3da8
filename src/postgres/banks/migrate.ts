/** Brings a whole database up to this build: the job queue, the registry and every bank. */

import { sql } from 'slonik';
import { z } from 'zod';
import { isTransient } from '../driver/errors.js';
import { migrateSchema, missingMigrations, inRegistry, REGISTRY_SCHEMA } from '../driver/migrations.js';
import { openPool, type ConnectionSpec, type Session } from '../driver/pool.js';
import { refusePooler } from '../driver/pooler.js';
import { Queue } from '../driver/queue.js';
import { reasonOf } from '../../values/errors.js';
import { schemaOf } from '../bank/bank.js';

export interface SchemaMigrations {
  /** `jobs`, `registry`, or `bank NAME`. */
  readonly part: string;
  readonly migrations: readonly string[];
}

interface Due extends SchemaMigrations {
  run(): Promise<unknown>;
}

/** Changes nothing. */
export async function dueMigrations(spec: ConnectionSpec): Promise<SchemaMigrations[]> {
  return (await readDue(spec)).map(({ part, migrations }) => ({ part, migrations }));
}

/** Each schema in a transaction of its own, so one that was cut short is simply run again. */
export async function migrateAll(spec: ConnectionSpec): Promise<SchemaMigrations[]> {
  const due = await readDue(spec);
  const failures: string[] = [];
  for (const each of due) {
    await each.run().catch((error: unknown) => {
      // A damaged bank keeps no other behind.
      if (!each.part.startsWith('bank ') || isTransient(error)) throw error;
      failures.push(`${each.part} (${reasonOf(error)})`);
    });
  }
  if (failures.length > 0) throw new Error(`All was migrated except: ${failures.join('; ')}`);
  return due.map(({ part, migrations }) => ({ part, migrations }));
}

async function readDue(spec: ConnectionSpec): Promise<Due[]> {
  await refusePooler(spec);
  const pool = await openPool(spec, 1);
  try {
    const registry = await missingMigrations(pool, 'registry', REGISTRY_SCHEMA);
    const due: Due[] = [
      { part: 'jobs', migrations: await Queue.missing(pool), run: () => Queue.install(spec) },
      { part: 'registry', migrations: registry, run: () => migrateSchema(spec, 'registry', REGISTRY_SCHEMA) },
    ];
    for (const { id, name } of await readEntries(pool)) {
      const migrations = await missingMigrations(pool, 'bank', schemaOf(id));
      due.push({ part: `bank ${name}`, migrations, run: () => migrateSchema(spec, 'bank', schemaOf(id)) });
    }
    return due.filter(({ migrations }) => migrations.length > 0);
  } finally {
    await pool.end();
  }
}

/** Without opening the banks, which this build may not be able to do yet. */
async function readEntries(session: Session): Promise<readonly { id: number; name: string }[]> {
  if (
    !(await session.exists(sql.unsafe`select where to_regclass(${`${REGISTRY_SCHEMA}.banks`}) is not null`))
  ) {
    return [];
  }
  return session.any(sql.type(z.object({ id: z.number(), name: z.string() }))`
    select id, name from ${inRegistry('banks')} where name is not null order by name`);
}
