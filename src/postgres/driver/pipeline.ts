/**
 * Transactions that wait for Postgres only when they need an answer, for work in which each round trip is time
 * that a bank stands still. slonik sends one statement at a time, so these send its queries down pg's pipeline.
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

/** The pool can recycle a connection only while it has it. */
const MAX_TRANSACTIONS = 1000;

type Row = Record<string, unknown>;

/** One use of a client, from the pool and back: a transaction, and those that follow it without a pause. */
export class Pipeline implements Record<keyof Session, (query: QuerySqlToken) => Promise<unknown>> {
  readonly #client: pg.PoolClient;
  /** The answers to the last few statements. Each comes after those before it, and fails if they did. */
  readonly #latest: Promise<unknown>[] = [];
  #failure: { readonly error: unknown } | undefined;
  #begun = 0;
  #ended = 0;
  #isCommitting = false;

  constructor(client: pg.PoolClient) {
    this.#client = client;
  }

  /** Whether another transaction may be run: the last has sent its commit, and has no answer yet. */
  get isOpenToFollow(): boolean {
    return (
      this.#isCommitting && this.#ended < this.#begun && this.#begun < MAX_TRANSACTIONS && !this.#failure
    );
  }

  /** Calls `committing` as the commit is sent. Gives the client back, unless another transaction has followed. */
  async run<T>(work: (transaction: Transaction) => Promise<T>, committing: (result: T) => void): Promise<T> {
    const predecessor = this.#latest.at(-1);
    this.#begun += 1;
    this.#isCommitting = false;
    try {
      void this.#send({ text: 'start transaction' });
      const result = await work(this as unknown as Transaction);
      await predecessor;
      // A statement that pg could not send has aborted nothing. By the next turn of the event loop, pg has said so.
      await setImmediate();
      if (this.#failure) throw this.#failure.error;
      const commit = this.#send({ text: 'commit' });
      this.#isCommitting = true;
      committing(result);
      await commit;
      return result;
    } catch (error) {
      this.#fail(error);
      throw error;
    } finally {
      this.#ended += 1;
      if (this.#ended === this.#begun) this.#client.release(this.#failure !== undefined);
    }
  }

  readonly #fail = (error: unknown): void => void (this.#failure ??= { error });

  /** Resolves once Postgres is not too far behind. It is bound, since `preparing` gives it another `this`. */
  readonly room = (): Promise<unknown> | undefined => this.#latest.at(-MAX_UNANSWERED);

  /** Statements sent in one turn of the event loop go as one write. */
  #send(statement: pg.QueryConfig): Promise<pg.QueryResult<Row>> {
    const { stream } = this.#client.connection;
    stream.cork();
    process.nextTick(() => stream.uncork());
    const own = this.#client.query<Row>(statement);
    // An earlier failure comes first. Postgres answers a failed transaction's commit with a rollback, and no error.
    const answer = this.#latest.at(-1)?.then(() => own) ?? own;
    for (const each of [own, answer]) each.catch(this.#fail);
    this.#latest.push(answer);
    if (this.#latest.length > MAX_UNANSWERED) void this.#latest.shift();
    return answer;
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
