/** The one kind of connection, which every pool and every lone client is made of. */

import pg from 'pg';
import { clientConfig, CONNECT_TIMEOUT_MS, firstStatement, type ConnectionSpec } from './settings.js';
import { watchForSilence, type Watched } from './silence.js';

const DISK_FULL = '53100';

/** It has Daybook's settings before its first query, and fails, rather than hangs, if it goes silent. */
export class Connection extends pg.Client implements Watched {
  /** Kept by pg: every statement that was sent has been answered. */
  declare readonly readyForQuery: boolean;
  /** Kept by pg: the session's process id, as the server or a proxy gave it. */
  declare readonly processID: number;
  readonly #spec: ConnectionSpec;
  #backend: number | undefined;
  #isEnding = false;

  constructor(spec: ConnectionSpec, config: pg.ClientConfig = {}) {
    super({ ...clientConfig(spec), ...config });
    this.#spec = spec;
    // A lost connection fails its next query. It is also an event, which ends the process if nobody hears it.
    this.on('error', () => undefined);
    this.connection.on('errorMessage', ({ code }: pg.DatabaseError) => {
      if (code === DISK_FULL) spec.onDiskFull?.();
    });
  }

  override connect(): Promise<this>;
  override connect(callback: (error: Error) => void): void;
  override connect(callback?: (error: Error) => void): Promise<this> | void {
    const opening = this.#open();
    if (!callback) return opening;
    opening.then(() => (callback as () => void)(), callback);
  }

  override end(): Promise<void>;
  override end(callback: (error: Error) => void): void;
  override end(callback?: (error: Error) => void): Promise<void> | void {
    this.#isEnding = true;
    return callback ? super.end(callback) : super.end();
  }

  get backend(): number {
    return this.#backend ?? this.processID;
  }

  get isWaiting(): boolean {
    return !this.readyForQuery || this.#isEnding;
  }

  /** Sends the protocol's Sync alone, which Postgres answers without running or logging a statement. */
  ping(): void {
    // Inside a transaction it would put off the timeout that ends an abandoned one.
    if (this.getTransactionStatus() !== 'I') return;
    const sync = new pg.Query('', () => undefined);
    sync.submit = (connection) => connection.sync();
    this.query(sync);
  }

  async #open(): Promise<this> {
    try {
      await super.connect();
      this.once('end', watchForSilence(this.#spec, this));
      const { rows } = await this.query<{ backend: number }>(firstStatement(this.#spec));
      this.#backend = rows[0]?.backend;
      return this;
    } catch (error) {
      this.connection.stream.destroy();
      throw error;
    }
  }
}

/** Its owner may set `idle_session_timeout` as the deadline of a lock, which a ping would put off. */
class LoneConnection extends Connection {
  override ping(): void {}
}

/** For what needs a session of its own, such as a session lock or a migration. */
export function openClient(spec: ConnectionSpec): Promise<pg.Client> {
  return new LoneConnection(spec).connect();
}

/** For a `pg.Pool`. */
export function poolConfig(spec: ConnectionSpec): pg.PoolConfig {
  class Client extends Connection {
    constructor({ pipeline, types }: pg.ClientConfig = {}) {
      super(spec, { pipeline, types });
    }
  }
  return { Client, connectionTimeoutMillis: CONNECT_TIMEOUT_MS };
}
