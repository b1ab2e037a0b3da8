import { setMaxListeners } from 'node:events';
import type { DatabasePool } from 'slonik';
import { Alarms } from './alarms.js';
import {
  migrateSchema,
  migrationNames,
  missingMigrations,
  REGISTRY_SCHEMA,
  UnusableSchema,
} from './migrations.js';
import { openPool, type ConnectionSpec } from './pool.js';
import { refusePooler } from './pooler.js';
import type { Queue } from './queue.js';
import { Wall } from './wall.js';

export interface DatabaseOptions extends Pick<ConnectionSpec, 'url' | 'credentials' | 'role'> {
  /** How many jobs the process takes at once; none unless it is a worker. */
  readonly slots?: number;
  /** Whether it shares in running pg-boss's cron. */
  readonly cron?: boolean;
  /** The size of its main pool, which has one more for each slot. */
  readonly connections?: number;
}

interface Opened extends Pick<Database, 'spec' | 'pool' | 'alarms'> {
  readonly closing: AbortController;
}

const POOL_SIZE = 4;

/** One process's way to the database. What few commands need is opened on first use. */
export class Database {
  readonly spec: ConnectionSpec;
  /** Every commit here is on disk before it returns. */
  readonly pool: DatabasePool;

  readonly wall = new Wall();
  readonly alarms: Alarms;
  readonly #closing: AbortController;
  /** Aborts as `close` begins. */
  readonly closing: AbortSignal;
  readonly #unfinished = new Set<Promise<void>>();
  readonly #slots: number;
  readonly #cron: boolean;
  readonly #replayable = new Lazy(async () =>
    openPool({ ...this.spec, asynchronous: true, byKey: true }, this.#slots || 1),
  );
  readonly #queue = new Lazy(async () =>
    (await import('./queue.js')).Queue.open(this.spec, this.#slots > 0, this.#cron),
  );

  private constructor({ slots = 0, cron = false }: DatabaseOptions, { spec, pool, alarms, closing }: Opened) {
    this.spec = spec;
    this.pool = pool;

    this.alarms = alarms;
    this.#closing = closing;
    this.closing = closing.signal;
    this.#slots = slots;
    this.#cron = cron;
    setMaxListeners(0, this.closing);
  }

  /** Connects, and sets the database up if it is new to Daybook. To upgrade one is a person's decision. */
  static async open(options: DatabaseOptions): Promise<Database> {
    const { url, credentials, role, connections = POOL_SIZE } = options;
    const closing = new AbortController();
    const alarms = new Alarms({ url, credentials, role }, closing.signal);
    const spec = { url, credentials, role, onDiskFull: () => alarms.raise('diskFull') };
    await refusePooler(spec);
    const database = new Database(options, {
      spec,
      pool: await openPool(spec, connections + (options.slots ?? 0)),
      alarms,
      closing,
    });
    try {
      await database.wall.measureGap(database.pool);
      const missing = await missingMigrations(database.pool, 'registry', REGISTRY_SCHEMA);
      if (missing.length === migrationNames('registry').length) await database.migrate();
      else if (missing.length > 0) throw UnusableSchema.behind('The database', missing);
      return database;
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  /** Brings pg-boss's schema and the registry up to date; the registry last, since it marks the whole. */
  async migrate(): Promise<string[]> {
    await (await import('./queue.js')).Queue.install(this.spec);
    return migrateSchema(this.spec, 'registry', REGISTRY_SCHEMA);
  }

  /**
   * Connections whose commits are asynchronous, for the per-account transactions that replay would write
   * again, and for a sweep's reads. They are a pool apart so that the setting can never reach another transaction.
   */
  replayable(): Promise<DatabasePool> {
    return this.#replayable.get();
  }

  queue(): Promise<Queue> {
    return this.#queue.get();
  }

  /** Keeps the connections open for a task that never rejects, and that ends soon after `closing` aborts. */
  finishBeforeClosing(task: Promise<void>): void {
    this.#unfinished.add(task);
    void task.then(() => this.#unfinished.delete(task));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([...this.#unfinished, this.alarms.ended()]);
    await (await this.#queue.ifOpen())?.close();
    await (await this.#replayable.ifOpen())?.end();

    await this.pool.end();
  }
}

/** Opens a thing once, and tries again after a failure. */
class Lazy<T> {
  readonly #open: () => Promise<T>;
  #opening: Promise<T> | undefined;

  constructor(open: () => Promise<T>) {
    this.#open = open;
  }

  get(): Promise<T> {
    this.#opening ??= this.#open().catch((error: unknown) => {
      this.#opening = undefined;
      throw error;
    });
    return this.#opening;
  }

  async ifOpen(): Promise<T | undefined> {
    return this.#opening?.catch(() => undefined);
  }
}
