/** The connections that pipelined transactions run on. They open as they are needed. */

import pg from 'pg';
import { poolConfig } from './connection.js';
import { Pipeline } from './pipeline.js';
import {
  IDLE_CONNECTION_MS,
  MAX_CONNECTION_AGE_MS,
  TYPES,
  type ConnectionSpec,
  type Transaction,
} from './pool.js';

/** A bank that is being paid keeps one busy, also while it waits for its lock. */
const POOL_SIZE = 4;

/** As long as slonik gives a connection that is in use. */
const CLOSING_MS = 5000;

/** Transactions that may follow each other down one connection, each beginning as the last one's commit is sent. */
interface Succession<T> {
  /** Whatever they have in common. */
  readonly line: object;
  /** Called as the commit is sent. If the commit fails, so does any transaction that has followed. */
  readonly committing: (result: T) => void;
}

export class Pipelines {
  readonly #pool: pg.Pool;
  readonly #busy = new Set<pg.PoolClient>();
  /** By line, the pipeline that last sent a commit. */
  readonly #lines = new WeakMap<object, Pipeline>();

  constructor(spec: ConnectionSpec) {
    this.#pool = new pg.Pool({
      ...poolConfig(spec),
      pipeline: true,
      types: TYPES,
      max: POOL_SIZE,
      idleTimeoutMillis: IDLE_CONNECTION_MS,
      maxLifetimeSeconds: MAX_CONNECTION_AGE_MS / 1000,
    });
    // An idle connection was lost, and the pool has already let it go.
    this.#pool.on('error', () => undefined);
    this.#pool.on('acquire', (client) => this.#busy.add(client));
    this.#pool.on('release', (_error, client) => this.#busy.delete(client));
  }

  /** Whether a line's next transaction would follow its last, were it to begin now. */
  isOpenToFollow(line: object): boolean {
    return this.#lines.get(line)?.isOpenToFollow ?? false;
  }

  /** Whether a line's transaction would have a connection without waiting for another's. */
  hasRoomFor(line: object): boolean {
    const { totalCount, idleCount, waitingCount } = this.#pool;
    return this.isOpenToFollow(line) || totalCount - idleCount + waitingCount < POOL_SIZE;
  }

  /** It is never retried, and its errors are pg's own. An error closes the connection. */
  async transaction<T>(
    work: (transaction: Transaction) => Promise<T>,
    succession?: Succession<T>,
  ): Promise<T> {
    const last = succession && this.#lines.get(succession.line);
    const pipeline = last?.isOpenToFollow ? last : new Pipeline(await this.#pool.connect());
    return pipeline.run(work, (result) => {
      if (!succession) return;
      this.#lines.set(succession.line, pipeline);
      succession.committing(result);
    });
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
