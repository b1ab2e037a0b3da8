/**
 * Transactions that wait for Postgres only when they need an answer, for payments and the ends of sweeps: there
 * each round trip is time in which a bank stands still. slonik sends one statement at a time, so these send its
 * queries down pg's pipeline.
 */

import { setImmediate } from 'node:timers/promises';
import pg from 'pg';
import { sql, type QuerySqlToken } from 'slonik';
import { z } from 'zod';
import {
  clientConfig,
  IDLE_CONNECTION_MS,
  MAX_CONNECTION_AGE_MS,
  TYPE_PARSERS,
  type ConnectionSpec,
  type Session,
  type Transaction,
} from './pool.js';
import { statementName } from './prepared.js';

/** A bank that is being paid keeps one busy, also while it waits for its lock. */
const POOL_SIZE = 4;

/** As long as slonik gives a connection that is in use. */
const CLOSING_MS = 5000;

const TEXT_ARRAY: number = 1009;

/** Connections that open as they are needed. */
export class Pipelines {
  readonly #pool: pg.Pool;
  readonly #busy = new Set<pg.PoolClient>();

  constructor(spec: ConnectionSpec) {
    const types = new pg.TypeOverrides();
    const membersOf = pg.types.getTypeParser(TEXT_ARRAY) as (text: string) => string[];
    for (const { oid, arrayOid, parse } of TYPE_PARSERS) {
      types.setTypeParser(oid, parse);
      types.setTypeParser(arrayOid, (text) => membersOf(text).map((member) => parse(member)));
    }
    this.#pool = new pg.Pool({
      ...clientConfig(spec),
      pipeline: true,
      types,
      max: POOL_SIZE,
      idleTimeoutMillis: IDLE_CONNECTION_MS,
      maxLifetimeSeconds: MAX_CONNECTION_AGE_MS / 1000,
    });
    // An idle connection was lost, and the pool has already let it go.
    this.#pool.on('error', () => undefined);
    this.#pool.on('acquire', (client) => this.#busy.add(client));
    this.#pool.on('release', (_error, client) => this.#busy.delete(client));
  }

  /** Whether a transaction would have a connection without waiting for another's. */
  get hasRoom(): boolean {
    const { totalCount, idleCount, waitingCount } = this.#pool;
    return totalCount - idleCount + waitingCount < POOL_SIZE;
  }

  /** Its statements are prepared, it is never retried, and its errors are pg's own. An error closes the connection. */
  async transaction<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    const client = await this.#pool.connect();
    try {
      const result = await new Pipeline(client).run(work);
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  async end(): Promise<void> {
    if (this.#pool.ending) return;
    const cutOff = setTimeout(
      () => this.#busy.forEach(({ connection }) => connection.stream.destroy()),
      CLOSING_MS,
    );
    await this.#pool.end();
    clearTimeout(cutOff);
  }
}

/**
 * Runs a statement whose result nobody reads. A pipeline does not wait for it: if it fails, so does every later
 * statement of the transaction, with its error.
 */
export async function dispatch(session: Session, query: QuerySqlToken): Promise<void> {
  if (session instanceof Pipeline) void session.query(query);
  else await session.query(query);
}

type Row = Record<string, unknown>;

class Pipeline implements Record<keyof Session, (query: QuerySqlToken) => Promise<unknown>> {
  readonly isPreparing = true;
  readonly #client: pg.PoolClient;
  readonly #failure = Promise.withResolvers<never>();
  #last: Promise<unknown> = Promise.resolve();

  constructor(client: pg.PoolClient) {
    this.#client = client;
    this.#failure.promise.catch(() => undefined);
  }

  async run<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    void this.#send({ text: 'start transaction' });
    const result = await work(this as unknown as Transaction);
    // A statement that pg could not send has aborted nothing. By the next turn of the event loop, pg has said so.
    await Promise.race([this.#failure.promise, setImmediate()]);
    await this.#send({ text: 'commit' });
    return result;
  }

  /** Statements sent in one turn of the event loop go as one write. */
  #send(statement: pg.QueryConfig): Promise<pg.QueryResult<Row>> {
    const { stream } = this.#client.connection;
    stream.cork();
    process.nextTick(() => stream.uncork());
    const own = this.#client.query<Row>(statement);
    // An earlier failure comes first. Postgres answers a failed transaction's commit with a rollback, and no error.
    const answer = this.#last.then(() => own);
    for (const each of [own, answer]) each.catch(this.#failure.reject);
    return (this.#last = answer);
  }

  query({ sql: marked, values }: QuerySqlToken): Promise<pg.QueryResult<Row>> {
    const text = marked.replaceAll('$slonik_', '$');
    return this.#send({ name: statementName(marked), text, values: [...values] });
  }

  async any(query: QuerySqlToken): Promise<Row[]> {
    const { rows } = await this.query(query);
    const { parser } = query;
    return parser instanceof z.ZodType ? rows.map((row) => parser.parse(row) as Row) : rows;
  }

  async maybeOne(query: QuerySqlToken): Promise<Row | null> {
    const [row = null, another] = await this.any(query);
    if (another) throw new Error('a query for one row gave several');
    return row;
  }

  async one(query: QuerySqlToken): Promise<Row> {
    const row = await this.maybeOne(query);
    if (!row) throw new Error('a query for one row gave none');
    return row;
  }

  async anyFirst(query: QuerySqlToken): Promise<unknown[]> {
    return (await this.any(query)).map(firstColumn);
  }

  async maybeOneFirst(query: QuerySqlToken): Promise<unknown> {
    return firstColumn(await this.maybeOne(query));
  }

  async oneFirst(query: QuerySqlToken): Promise<unknown> {
    return firstColumn(await this.one(query));
  }

  exists(query: QuerySqlToken): Promise<unknown> {
    return this.oneFirst(sql.unsafe`select exists (${query})`);
  }
}

function firstColumn(row: Row | null): unknown {
  return row && Object.values(row)[0];
}
