/**
 * Which schema holds this build's job queue. pg-boss works only on its own version of its tables, so they are never
 * migrated: a build that finds another version's makes a schema of its own beside it. Jobs are only wake-ups, so
 * nothing is carried over, either build can run at any time, and no index is left to build on a live table.
 */

import { createRequire } from 'node:module';
import { sql } from 'slonik';
import type { Session } from './pool.js';

/** It belongs to the version that came to a database first. */
export const FIRST_JOB_SCHEMA = 'daybook_jobs';

export const JOB_SCHEMA_VERSION = (
  createRequire(import.meta.url)('pg-boss/package.json') as { pgboss: { schema: number } }
).pgboss.schema;

export async function readJobSchema(session: Session): Promise<string> {
  const isAnothers =
    (await isInstalled(session, FIRST_JOB_SCHEMA)) &&
    (await session.exists(
      sql.unsafe`select from ${sql.identifier([FIRST_JOB_SCHEMA, 'version'])} where version <> ${JOB_SCHEMA_VERSION}`,
    ));
  return isAnothers ? `${FIRST_JOB_SCHEMA}_${JOB_SCHEMA_VERSION}` : FIRST_JOB_SCHEMA;
}

export function isInstalled(session: Session, schema: string): Promise<boolean> {
  return session.exists(sql.unsafe`select where to_regclass(${`${schema}.version`}) is not null`);
}
