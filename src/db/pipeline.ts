/**
 * Transactions that wait for Postgres only when they need an answer, for work in which each round trip is time
 * that a bank stands still. slonik sends one statement at a time, so these send its
 * queries down pg's pipeline.
 */

import { setImmediate } from 'node:timers/promises';
import type pg from 'pg';
import { sql, type QuerySqlToken } from 'slonik';
import { z } from 'zod';
import type { Session, Transaction } from './pool.js';

/**
 * Runs a statement whose result nobody reads. A pipeline does not wait for it: if it fails, so does every later
 * statement of the transaction, with its error.
 */
export async function dispatch(session: Session, query: QuerySqlToken): Promise<void> {
  const answer = session.query(query);
  await (session instanceof Pipeline ? session.room() : answer);
}

/** Enough that Postgres always has the next statement to hand. */
const MAX_UNANSWERED = 8;

type Row = Record<string, unknown>;

interface Stages<T> {
  /** From here another transaction may be run. */
  readonly committing: (result: T) => void;
  /** From here none may. */
  readonly releasing: () => void;
}

export class Pipeline implements Record<keyof Session, (query: QuerySqlToken) => Promise<unknown>> {
  readonly #client: pg.PoolClient;
  readonly #failure = Promise.withResolvers<never>();
  #last: Promise<unknown> = Promise.resolve();
  readonly #latest: Promise<unknown>[] = [];
  #running = 0;
  #hasFailed = false;

  constructor(client: pg.PoolClient) {
    this.#client = client;
    this.#failure.promise.catch(() => undefined);
  }

  /** Runs a transaction, and gives the client back unless another has begun meanwhile. */
  async run<T>(
    work: (transaction: Transaction) => Promise<T>,
    { committing, releasing }: Stages<T>,
  ): Promise<T> {
    const predecessor = this.#last;
    this.#running += 1;
    try {
      void this.#send({ text: 'start transaction' });
      const result = await work(this as unknown as Transaction);
      await predecessor;
      // A statement that pg could not send has aborted nothing. By the next turn of the event loop, pg has said so.
      await Promise.race([this.#failure.promise, setImmediate()]);
      const commit = this.#send({ text: 'commit' });
      committing(result);
      await commit;
      return result;
    } catch (error) {
      this.#hasFailed = true;
      throw error;
    } finally {
      this.#running -= 1;
      if (this.#running === 0) {
        releasing();
        this.#client.release(this.#hasFailed);
      }
    }
  }

  /** Resolves once Postgres is not too far behind. */
  readonly room = (): Promise<unknown> | undefined => this.#latest.at(-MAX_UNANSWERED);

  /** Statements sent in one turn of the event loop go as one write. */
  #send(statement: pg.QueryConfig): Promise<pg.QueryResult<Row>> {
    const { stream } = this.#client.connection;
    stream.cork();
    process.nextTick(() => stream.uncork());
    const own = this.#client.query<Row>(statement);
    // An earlier failure comes first. Postgres answers a failed transaction's commit with a rollback, and no error.
    const answer = this.#last.then(() => own);
    for (const each of [own, answer]) each.catch(this.#failure.reject);
    this.#latest.push(answer);
    if (this.#latest.length > MAX_UNANSWERED) void this.#latest.shift();
    return (this.#last = answer);
  }

  query({ sql: marked, values, name }: QuerySqlToken): Promise<pg.QueryResult<Row>> {
    const text = marked.replaceAll('$slonik_', '$');
    return this.#send({ name, text, values: [...values] });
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
