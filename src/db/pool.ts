/** Connections: one set of session settings for slonik's pools, pg-boss's and the lone pg clients. */

import './shim.js';
import pg from 'pg';
import { parseIntoClientConfig } from 'pg-connection-string';
import {
  createPool,
  SchemaValidationError,
  stringifyDsn,
  type CommonQueryMethods,
  type DatabasePool,
  type DatabaseTransactionConnection,
  type DriverTypeParser,
  type Interceptor,
  type QueryResultRow,
} from 'slonik';
import { z } from 'zod';
import { DAY_MS } from '../calendar/day.js';

/** Anything that runs a query: a pool or a transaction. */
export type Session = Pick<
  CommonQueryMethods,
  'query' | 'exists' | 'any' | 'anyFirst' | 'one' | 'oneFirst' | 'maybeOne' | 'maybeOneFirst'
>;

export type Transaction = Session & Pick<DatabaseTransactionConnection, 'transactionId'>;

export interface ConnectionSpec {
  readonly url: string;
  /** The part that the process plays, such as `worker`. Shown in `pg_stat_activity`. */
  readonly role: string;
  /** Commits return before they are on disk. Only for work that is done again if lost. */
  readonly asynchronous?: boolean;
  /** Every query walks an index in order, whatever the planner estimates. */
  readonly byKey?: boolean;
}

export const SILENCE_ALLOWED = '10s';

const SESSION_SETTINGS = {
  // A frozen process gives up its locks, and a dead one's statement stops.
  idle_in_transaction_session_timeout: SILENCE_ALLOWED,
  tcp_user_timeout: SILENCE_ALLOWED,
  client_connection_check_interval: '1s',
  // New rows have no statistics. The planner's guesses must not buy compilation, or have it fetch and sort a
  // whole queue to find its head.
  jit: 'off',
  enable_bitmapscan: 'off',
  timezone: 'UTC',
  datestyle: 'ISO',
};

/** For work on rows too new to have statistics, and for procedures, which keep a plan as their tables grow. */
const BY_KEY_SETTINGS = { enable_seqscan: 'off', enable_sort: 'off', plan_cache_mode: 'force_generic_plan' };

const CONNECT_TIMEOUT_MS = 10_000;

export const IDLE_CONNECTION_MS = 30_000;

/** A connection holds the plans of every bank it has served, so none lives long. */
export const MAX_CONNECTION_AGE_MS = 10 * 60_000;

const { builtins } = pg.types;

/** `int8` and `numeric` stay exact, a `date` is a Day and a `timestamptz` an Instant. */
export const TYPE_PARSERS: (DriverTypeParser & { oid: number; arrayOid: number })[] = [
  { name: 'int8', oid: builtins.INT8, arrayOid: 1016, parse: BigInt },
  { name: 'numeric', oid: builtins.NUMERIC, arrayOid: 1231, parse: String },
  { name: 'date', oid: builtins.DATE, arrayOid: 1182, parse: (text) => Date.parse(text) / DAY_MS },
  { name: 'timestamptz', oid: builtins.TIMESTAMPTZ, arrayOid: 1185, parse: Date.parse },
];

// A lost connection fails its next query. It is also an event, which ends the process if nobody hears it, and
// libraries open clients that nobody else can reach: slonik does, to read the types as a pool opens.
const connect = Reflect.get(pg.Client.prototype, 'connect');
pg.Client.prototype.connect = function (this: pg.Client, ...callback: []) {
  this.on('error', () => undefined);
  return Reflect.apply(connect, this, callback) as Promise<pg.Client>;
};

const checkRows: Interceptor = {
  name: 'check-rows',
  transformRow({ resultParser }, query, row) {
    if (!(resultParser instanceof z.ZodType)) return row;
    const parsed = resultParser.safeParse(row);
    if (!parsed.success) throw new SchemaValidationError(query, row, parsed.error.issues);
    return parsed.data as QueryResultRow;
  },
};

export function clientConfig({ url, role, asynchronous, byKey }: ConnectionSpec): pg.ClientConfig {
  const config = parseIntoClientConfig(url);
  const settings = {
    ...SESSION_SETTINGS,
    ...(asynchronous && { synchronous_commit: 'off' }),
    ...(byKey && BY_KEY_SETTINGS),
  };
  const options = Object.entries(settings).map(([name, value]) => `-c ${name}=${value}`);
  return {
    ...config,
    application_name: `daybook ${role} ${process.pid}`,
    options: [config.options ?? '', ...options].join(' ').trim(),
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
  };
}

export function openPool(spec: ConnectionSpec, size: number): Promise<DatabasePool> {
  // pg reads the URL, since it knows more of libpq's spellings than slonik does.
  const config = clientConfig(spec);
  const { host, port, user, password, database, options, application_name } = config;
  // As pg settles it, with PGSSLMODE, so that no connection of a process is in the clear while others are not.
  const ssl = new pg.Client(config).ssl as pg.ClientConfig['ssl'];
  const address = stringifyDsn({
    host: encodeURIComponent(host || 'localhost'),
    port,
    username: user,
    databaseName: database,
    applicationName: application_name,
    options,
  });
  return createPool(address, {
    password: password || undefined,
    ssl: ssl === true ? {} : ssl || undefined,
    maxPoolSize: size,
    connectionRetryLimit: 0,
    // A statement that met a deadlock is not sent again as it stands: its work starts again from the read.
    queryRetryLimit: 0,
    connectionTimeout: CONNECT_TIMEOUT_MS,
    idleTimeout: IDLE_CONNECTION_MS,
    maximumConnectionAge: MAX_CONNECTION_AGE_MS,
    statementTimeout: 'DISABLE_TIMEOUT',
    idleInTransactionSessionTimeout: 'DISABLE_TIMEOUT',
    // No pooled session keeps state, so there is nothing to discard.
    resetConnection: () => Promise.resolve(),
    typeParsers: TYPE_PARSERS,
    interceptors: [checkRows],
  });
}

/** A lone connection, for what needs a session of its own: `LISTEN`, session locks, migrations. */
export async function openClient(spec: ConnectionSpec): Promise<pg.Client> {
  const client = new pg.Client(clientConfig(spec));
  await client.connect();
  return client;
}
