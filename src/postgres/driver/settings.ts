/** Where a connection goes, and the settings that its session runs under. */

import { readFileSync } from 'node:fs';
import type pg from 'pg';
import { parse, toClientConfig, type ConnectionOptions } from 'pg-connection-string';

export interface ConnectionSpec {
  readonly url: string;
  /** What a caller's pool has beside its address. */
  readonly credentials?: Pick<pg.ClientConfig, 'password' | 'ssl'>;
  /** The part that the process plays, such as `worker`. Shown in `pg_stat_activity`. */
  readonly role: string;
  /** Commits return before they are on disk. Only for work that is done again if lost. */
  readonly asynchronous?: boolean;
  /** Every query is prepared, and walks an index in order whatever the planner estimates. */
  readonly byKey?: boolean;
  /** Called whenever Postgres fails a statement for want of disk. */
  readonly onDiskFull?: () => void;
}

export const SILENCE_ALLOWED = '10s';

export const CONNECT_TIMEOUT_MS = 10_000;

/** What Daybook's statements rely on, in whoever's session they run. */
export const STATEMENT_SETTINGS = {
  // New rows have no statistics. The planner's guesses must not buy compilation, or have it fetch and sort a
  // whole queue to find its head.
  jit: 'off',
  enable_bitmapscan: 'off',
  // What a statement means. Daybook names its own schemas, and nobody else's may shadow a built-in.
  search_path: 'pg_catalog',
  standard_conforming_strings: 'on',
  array_nulls: 'on',
  transform_null_equals: 'off',
  exit_on_error: 'off',
  // How values are spelled, for the driver's parsers and for the digest.
  client_encoding: 'UTF8',
  timezone: 'UTC',
  datestyle: 'ISO,MDY',
  intervalstyle: 'postgres',
  bytea_output: 'hex',
  extra_float_digits: '1',
  quote_all_identifiers: 'off',
};

/**
 * Sent as the session starts, so they override the server's, the database's and the role's.
 * `default_transaction_read_only` is not among them, since it is how an operator stops all writes.
 */
const SESSION_SETTINGS = {
  // A statement that follows the wait for a lock must see what the lock's last holder wrote.
  default_transaction_isolation: 'read committed',
  default_transaction_deferrable: 'off',
  // A pass, a fork or a migration takes as long as the book needs, and a listener idles for good.
  statement_timeout: '0',
  lock_timeout: '0',
  idle_session_timeout: '0',
  // A frozen or unreachable process gives up its locks, and a dead one's statement stops.
  idle_in_transaction_session_timeout: SILENCE_ALLOWED,
  tcp_user_timeout: SILENCE_ALLOWED,
  tcp_keepalives_idle: '5',
  tcp_keepalives_interval: '2',
  client_connection_check_interval: '1s',
  ...STATEMENT_SETTINGS,
};

/** For work on rows too new to have statistics, and for procedures, which keep a plan as their tables grow. */
const BY_KEY_SETTINGS = { enable_seqscan: 'off', enable_sort: 'off', plan_cache_mode: 'force_generic_plan' };

/** `remote_apply` is the one level of `synchronous_commit` that is stronger than `on`. */
export const DURABLE_COMMIT = `case current_setting('synchronous_commit') when 'remote_apply' then 'remote_apply' else 'on' end`;

/** A session's first statement, for the settings that depend on the server. `transaction_timeout` came with Postgres 17. */
export function firstStatement({ asynchronous }: ConnectionSpec): string {
  return `
    select pg_backend_pid() as backend, set_config('synchronous_commit', ${asynchronous ? `'off'` : DURABLE_COMMIT}, false),
      case when current_setting('transaction_timeout', true) <> '0' then set_config('transaction_timeout', '0', false) end`;
}

/** What the URL leaves out, pg takes from `PGHOST`, `PGPORT` and the like. */
export function clientConfig({ url, credentials, role, byKey }: ConnectionSpec): pg.ClientConfig {
  const parsed = parse(url);
  const { host, port, user, password, database, sslnegotiation, options } = toClientConfig(parsed);
  const settings = Object.entries({ ...SESSION_SETTINGS, ...(byKey && BY_KEY_SETTINGS) }).map(
    ([name, value]) => `-c ${name}=${value.replace(' ', '\\ ')}`,
  );
  return {
    host,
    port,
    user,
    password,
    database,
    ssl: tlsOf(parsed),
    sslnegotiation,
    ...credentials,
    application_name: `daybook ${role} ${process.pid}`,
    options: [options ?? process.env.PGOPTIONS ?? '', ...settings].join(' ').trim(),
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 5000,
  };
}

const TLS_FILES = { ca: 'PGSSLROOTCERT', cert: 'PGSSLCERT', key: 'PGSSLKEY' };

/** Whatever asks for TLS gets it, with the server's certificate checked unless it says `no-verify`. */
function tlsOf({ host, ssl }: ConnectionOptions): pg.ClientConfig['ssl'] {
  const { env } = process;
  // Postgres offers no TLS on a Unix socket, such as the private database's.
  if ((host || env.PGHOST)?.startsWith('/')) return false;
  const files = Object.entries(TLS_FILES).flatMap(([name, variable]) =>
    env[variable] ? { name, path: env[variable] } : [],
  );
  const mode = ssl ?? (env.PGSSLMODE || files.length > 0);
  if (mode === false || mode === 'false' || mode === 'disable') return false;
  // `system` is libpq's word for the authorities that the machine trusts, which is Node's default.
  const read = files
    .filter(({ path }) => path !== 'system')
    .map(({ name, path }) => [name, readFileSync(path)]);
  return {
    ...(Object.fromEntries(read) as object),
    ...(mode === 'no-verify' && { rejectUnauthorized: false }),
    ...(typeof mode === 'object' && (mode as object)),
  };
}
