/** slonik's pools, on Daybook's own connections. */

import './shim.js';
import pg from 'pg';
import {
  BackendTerminatedError,
  createDriverFactory,
  createPool,
  SchemaValidationError,
  type CommonQueryMethods,
  type DatabasePool,
  type DatabasePoolConnection,
  type DatabaseTransactionConnection,
  type Interceptor,
  type QueryResultRow,
} from 'slonik';
import { z } from 'zod';
import { DAY_MS } from '../../values/calendar/day.js';
import { Connection } from './connection.js';
import { isUnreachable } from './errors.js';
import { Pipeline, type QueryAnswer } from './pipeline.js';
import type { ConnectionSpec } from './settings.js';

export { openClient } from './connection.js';
export type { ConnectionSpec } from './settings.js';

/** Anything that runs a query: a pool or a transaction. */
export type Session = Pick<
  CommonQueryMethods,
  'query' | 'exists' | 'any' | 'anyFirst' | 'one' | 'oneFirst' | 'maybeOne' | 'maybeOneFirst'
>;

/** One of slonik's own, or the connection of a pipelined one. */
export type Transaction = Session &
  (Pick<DatabaseTransactionConnection, 'transactionId'> | Pick<DatabasePoolConnection, 'connectionId'>);

const IDLE_CONNECTION_MS = 30_000;

/** A connection holds the plans of every bank it has served, so none lives long. */
const MAX_CONNECTION_AGE_MS = 10 * 60_000;

const { builtins } = pg.types;

const TEXT_ARRAY: number = 1009;

/** `int8` and `numeric` stay exact, a `date` is a Day and a `timestamptz` an Instant. */
const TYPES = new pg.TypeOverrides();

for (const { oid, arrayOid, parse } of [
  { oid: builtins.INT8, arrayOid: 1016, parse: BigInt },
  { oid: builtins.NUMERIC, arrayOid: 1231, parse: String },
  { oid: builtins.DATE, arrayOid: 1182, parse: (text: string) => Date.parse(text) / DAY_MS },
  { oid: builtins.TIMESTAMPTZ, arrayOid: 1185, parse: Date.parse },
]) {
  const membersOf = pg.types.getTypeParser(TEXT_ARRAY) as (text: string) => string[];
  TYPES.setTypeParser<unknown>(oid, parse);
  TYPES.setTypeParser(arrayOid, (text) => membersOf(text).map((member) => parse(member)));
}

const checkRows: Interceptor = {
  name: 'check-rows',
  transformRow({ resultParser }, query, row) {
    if (!(resultParser instanceof z.ZodType)) return row;
    const parsed = resultParser.safeParse(row);
    if (!parsed.success) throw new SchemaValidationError(query, row, parsed.error.issues);
    return parsed.data as QueryResultRow;
  },
};

/** The driver has the address. */
const UNREAD_ADDRESS = 'postgres://';

const POOL_OPTIONS = {
  connectionRetryLimit: 0,
  // A statement that met a deadlock is not sent again as it stands: its work starts again from the read.
  queryRetryLimit: 0,
  // No pooled session keeps state, so there is nothing to discard.
  resetConnection: (): Promise<void> => Promise.resolve(),
  interceptors: [checkRows],
};

/**
 * It connects as it is used, and a statement's errors are pg's own. A query on one connection from inside another's
 * transaction is refused as a mistake, unless the pool is `independent`.
 */
export function openPool(
  spec: ConnectionSpec,
  size: number,
  { independent = false } = {},
): Promise<DatabasePool> {
  return createPool(UNREAD_ADDRESS, {
    ...POOL_OPTIONS,
    driverFactory: driverFor(spec),
    maxPoolSize: size,
    dangerouslyAllowForeignConnections: independent,

    idleTimeout: IDLE_CONNECTION_MS,
    maximumConnectionAge: MAX_CONNECTION_AGE_MS,
  });
}

function driverFor(spec: ConnectionSpec): ReturnType<typeof createDriverFactory> {
  return createDriverFactory(async () => ({
    async createPoolClient({ clientEventEmitter }) {
      const client = new Connection(spec, { types: TYPES, pipeline: true });
      const pipeline = new Pipeline(client, spec.byKey ?? false);
      const lost = (error: Error): void => void clientEventEmitter.emit('error', error);
      client.on('error', lost);
      let opening: Promise<unknown> | undefined;
      return {
        // The first query connects. slonik forgets those who wait for a full pool when a connection fails to open,
        // but serves the next of them when an open one is lost.
        connect: async () => undefined,
        end() {
          // In pipeline mode pg would wait for a statement that may never end.
          if (opening && client.isWaiting) client.connection.stream.destroy();
          return client.off('error', lost).end();
        },
        async query(text, values) {
          await (opening ??= client.connect().catch((error: Error) => {
            lost(error);
            throw error;
          }));
          try {
            return forSlonik(await pipeline.run(text, values));
          } catch (error) {
            // This tells slonik that there is no transaction left to roll back.
            throw isUnreachable(error) ? new BackendTerminatedError(error as Error) : error;
          }
        },
        stream,
      };
    },
  }));
}

/** slonik's queries on a client that someone else has opened, and will end. Its own settings and parsers stay as they are. */
export async function withSessionOn<T>(
  send: pg.ClientBase['query'],
  work: (session: DatabasePoolConnection) => Promise<T>,
): Promise<T> {
  const driverFactory = createDriverFactory(async () => ({
    createPoolClient: async () => ({
      connect: async () => undefined,
      end: async () => undefined,
      query: async (text, values) => forSlonik(await send({ text, values, types: TYPES })),
      stream,
    }),
  }));
  const pool = await createPool(UNREAD_ADDRESS, { ...POOL_OPTIONS, driverFactory, maxPoolSize: 1 });
  try {
    return await pool.connect(work);
  } finally {
    await pool.end();
  }
}

type DriverResult = Awaited<ReturnType<Awaited<ReturnType<Driver['createClient']>>['query']>>;

function forSlonik({ command, fields, rowCount, rows }: QueryAnswer): DriverResult {
  const described = fields.map(({ name, dataTypeID }) => ({ name, dataTypeId: dataTypeID }));
  return { command: command as 'SELECT', fields: described, rowCount, rows };
}

type Driver = Awaited<ReturnType<ReturnType<typeof createDriverFactory>>>;

function stream(): never {
  throw new Error('A pool does not stream rows: streamRows does');
}
