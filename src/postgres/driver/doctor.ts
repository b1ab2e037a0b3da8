/** Whether a Postgres server is fit to hold a bank. It reads, and changes nothing. */

import { sql } from 'slonik';
import { z } from 'zod';
import { openPool, type ConnectionSpec } from './pool.js';
import { gapInWords, Wall } from './wall.js';

export interface Finding {
  readonly name: string;
  /** A failure stops Daybook or risks its books; a warning will in time. */
  readonly status: 'ok' | 'warning' | 'failed';
  readonly found: string;
  /** What to do, unless it is ok. */
  readonly next: string | null;
}

const Server = z.object({
  version: z.string(),
  version_number: z.int(),
  encoding: z.string(),
  role: z.string(),
  may_create: z.boolean(),
  foreign_schemas: z.string().nullable(),
  is_read_only: z.boolean(),
  connections: z.int(),
  connection_limit: z.int(),
  free_connections: z.int(),
  unsafe_settings: z.string().nullable(),
  autovacuum: z.boolean(),
  transaction_age: z.int(),
  freeze_age: z.int(),
});

export interface Server extends z.infer<typeof Server> {
  /** As `Wall.measureGap` gives it. */
  readonly clock_gap: number;
}

const OLDEST_POSTGRES = 140_000;

/** What one more web process, worker and coordinator can open between them, as during an upgrade. */
const FLEET_CONNECTIONS = 36;

/** Postgres stops taking writes a little short of 2^31. */
const DANGEROUS_AGE = 1_500_000_000;

export async function readServer(spec: ConnectionSpec): Promise<Server> {
  const pool = await openPool(spec, 1);
  try {
    const server = await pool.one(sql.type(Server)`
      with limits (allowed, used) as (
        select current_setting('max_connections')::int4 - current_setting('superuser_reserved_connections')::int4,
          (select sum(numbackends) from pg_stat_database)
        union all
        select datconnlimit, (select count(*) from pg_stat_activity a where a.datid = d.oid)
        from pg_database d where datname = current_database() and datconnlimit >= 0
        union all
        select rolconnlimit, (select count(*) from pg_stat_activity where usename = rolname)
        from pg_roles where rolname = session_user and rolconnlimit >= 0
      )
      select current_setting('server_version') as version, current_setting('server_version_num')::int4 as version_number,
        current_setting('server_encoding') as encoding, current_user::text as role,
        has_database_privilege(current_database(), 'create') as may_create,
        (select string_agg(nspname, ', ' order by nspname) from pg_namespace
          where nspname ~ '^daybook(_jobs|_jobs_[0-9]+|_bank_[0-9]+)?$' and not pg_has_role(nspowner, 'usage')) as foreign_schemas,
        current_setting('transaction_read_only')::bool as is_read_only,
        used::int4 as connections, allowed as connection_limit, (allowed - used)::int4 as free_connections,
        (select string_agg(name, ', ' order by name) from pg_settings
          where name in ('fsync', 'full_page_writes') and setting = 'off') as unsafe_settings,
        current_setting('autovacuum')::bool as autovacuum,
        (select max(age(datfrozenxid)) from pg_database) as transaction_age,
        current_setting('autovacuum_freeze_max_age')::int4 as freeze_age
      from limits order by allowed - used limit 1`);
    return { ...server, clock_gap: await new Wall().measureGap(pool) };
  } finally {
    await pool.end();
  }
}

export function finding(
  name: string,
  found: string,
  trouble?: false | readonly ['warning' | 'failed', string],
): Finding {
  const [status, next] = trouble || (['ok', null] as const);
  return { name, status, found, next };
}

export function examine(server: Server): Finding[] {
  const { version, encoding, connections, connection_limit, unsafe_settings, clock_gap } = server;
  return [
    finding(
      'postgres',
      `${version}, in ${encoding}`,
      server.version_number < OLDEST_POSTGRES
        ? ['failed', 'Use Postgres 14 or later.']
        : encoding !== 'UTF8' && ['failed', 'Create the database with the encoding UTF8.'],
    ),
    privileges(server),
    finding(
      'connections',
      `${connections} of ${connection_limit} in use`,
      server.free_connections < FLEET_CONNECTIONS && [
        'warning',
        `Raise the limit, or run fewer processes: one more of each kind can need ${FLEET_CONNECTIONS}.`,
      ],
    ),
    finding(
      'durability',
      unsafe_settings ? `off: ${unsafe_settings}` : 'fsync and full_page_writes are on',
      unsafe_settings !== null && ['failed', 'Turn each on, or a power cut can lose acknowledged payments.'],
    ),
    transactionIds(server),
    finding(
      'clock',
      clock_gap === 0
        ? "this machine's agrees with Postgres's"
        : `this machine's is ${gapInWords(clock_gap)}`,
      clock_gap !== 0 && [
        'warning',
        'Set the wrong clock right. A wall-clock bank goes by the earlier of the two.',
      ],
    ),
  ];
}

function privileges({ role, may_create, foreign_schemas, is_read_only }: Server): Finding {
  const failed = (found: string, next: string): Finding => finding('privileges', found, ['failed', next]);
  if (is_read_only)
    return failed(
      'the database is read-only',
      'Connect to the primary, or turn default_transaction_read_only off.',
    );
  if (!may_create)
    return failed(`${role} may not create schemas`, `Grant create on the database to ${role}.`);
  if (foreign_schemas)
    return failed(
      `${role} does not own ${foreign_schemas}`,
      'Connect as their owner, or a member of that role.',
    );
  return finding('privileges', `${role} may create schemas, and owns Daybook's`);
}

function transactionIds({ transaction_age: age, freeze_age, autovacuum }: Server): Finding {
  const found = `the oldest is ${age.toLocaleString('en')} transactions old`;
  const next = 'End any long transaction or idle replication slot, then run vacuumdb --all --freeze.';
  if (age >= DANGEROUS_AGE) return finding('transaction_ids', found, ['failed', next]);
  // Autovacuum begins at its limit, so only an age well past that shows it falling behind.
  if (age >= 2 * freeze_age) return finding('transaction_ids', found, ['warning', next]);
  return finding('transaction_ids', found, !autovacuum && ['warning', 'Turn autovacuum on.']);
}
