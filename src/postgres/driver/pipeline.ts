/**
 * Pipelined transactions, for work in which each round trip is time that a bank stands still. Their statements are
 * prepared, and Postgres is waited for only when its answer is needed. slonik runs them as it does any other: it is
 * the driver beneath that answers at once for a statement whose result nobody reads.
 */

import type pg from 'pg';
import { sql, type DatabasePool, type DatabasePoolConnection, type FragmentSqlToken } from 'slonik';
import { asTemplate } from './columns.js';
import type { Session, Transaction } from './pool.js';

const UNREAD = sql.fragment`/* unread */`;

/** A plan outlives the size of the table that it was made for, and everything that is done here is by key. */
const BEGIN = sql.unsafe`${UNREAD} begin; set local enable_seqscan = off; set local plan_cache_mode = force_generic_plan`;
const COMMIT = sql.unsafe`/* pipelined */ commit`;
const ROLLBACK = sql.unsafe`/* pipelined */ rollback`;

const CONTROLS = new Set([BEGIN.sql, COMMIT.sql, ROLLBACK.sql]);

/** Runs a pipelined transaction on a connection of the pool's. It is never retried, and an error closes the connection. */
export function pipelined<T>(pool: DatabasePool, work: (transaction: Transaction) => Promise<T>): Promise<T> {
  return pool.connect((connection) => pipelinedOn(connection, work));
}

/** `committing` is called once the commit is on its way. From then on, another transaction may follow it. */
export async function pipelinedOn<T>(
  connection: DatabasePoolConnection,
  work: (transaction: Transaction) => Promise<T>,
  committing?: () => void,
): Promise<T> {
  // If this fails, so does the next statement that is waited for.
  connection.query(BEGIN).catch(() => undefined);
  const result = await work(connection).catch(async (error: unknown) => {
    await connection.query(ROLLBACK).catch(() => undefined);
    throw error;
  });
  const commit = connection.query(COMMIT);
  committing?.();
  await commit;
  return result;
}

/**
 * Runs a statement whose result nobody reads. A pipelined transaction does not wait for it: if it fails, so does
 * every later statement of the transaction, with its error.
 */
export function dispatch(session: Session, statement: FragmentSqlToken): Promise<void> {
  return dispatchParts(session, ['', ''], [statement]);
}

/** The same for a template's parts. A long statement is costly to nest, since slonik numbers its parameters again. */
export async function dispatchParts(
  session: Session,
  [first, ...rest]: readonly string[],
  values: readonly FragmentSqlToken[],
): Promise<void> {
  await session.query(sql.unsafe(asTemplate([`${UNREAD.sql} ${first}`, ...rest]), ...values));
}

/** Enough that Postgres always has the next statement to hand. */
const MAX_UNANSWERED = 8;

/** A connection keeps each plan until it is recycled. */
const MAX_PREPARED = 300;

export type QueryAnswer = Pick<
  pg.QueryResult<Record<string, unknown>>,
  'command' | 'fields' | 'rowCount' | 'rows'
>;

const NO_ANSWER: QueryAnswer = { command: 'SELECT', fields: [], rowCount: 0, rows: [] };

/** The driver's side: sends one connection's statements, which slonik gives it one at a time. */
export class Pipeline {
  readonly #client: pg.Client;
  readonly #preparesAll: boolean;
  readonly #names = new Map<string, string>();
  /** Null outside a pipelined transaction. */
  #unanswered: Promise<unknown>[] | null = null;
  #failure: { readonly error: unknown } | undefined;

  /** The client must be in pg's pipeline mode. */
  constructor(client: pg.Client, preparesAll: boolean) {
    this.#client = client;
    this.#preparesAll = preparesAll;
  }

  async run(text: string, values: unknown[] | undefined): Promise<QueryAnswer> {
    if (text === BEGIN.sql) [this.#unanswered, this.#failure] = [[], undefined];
    const unanswered = this.#unanswered;
    const answer = this.#send(text, values);
    if (!unanswered) return answer;

    const ended = answer.catch((error: unknown) => void (this.#failure ??= { error }));
    if (text.startsWith(UNREAD.sql)) {
      if (unanswered.push(ended) > MAX_UNANSWERED) await unanswered.shift();
      return NO_ANSWER;
    }
    if (text === COMMIT.sql || text === ROLLBACK.sql) this.#unanswered = null;
    await ended;
    // The first failure is the cause. Postgres answers a failed transaction's commit with a rollback, and no error.
    if (this.#failure && text !== ROLLBACK.sql) throw this.#failure.error;
    return answer;
  }

  /** Statements sent in one turn of the event loop go as one write. */
  #send(text: string, values: unknown[] | undefined): Promise<QueryAnswer> {
    const { stream } = this.#client.connection;
    stream.cork();
    process.nextTick(() => stream.uncork());
    const isPrepared = (this.#preparesAll || this.#unanswered !== null) && !CONTROLS.has(text);
    return this.#client.query({ name: isPrepared ? this.#nameOf(text) : undefined, text, values });
  }

  /** A prepared statement must name the columns that it returns, since a migration could add one to a `select *`. */
  #nameOf(text: string): string | undefined {
    const names = this.#names;
    if (names.size < MAX_PREPARED && !names.has(text)) names.set(text, `daybook_${names.size}`);
    return names.get(text);
  }
}
