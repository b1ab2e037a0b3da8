/** The job queue. A job is only a wake-up: losing, repeating or delaying one never changes the books. */

import pg from 'pg';
import { PgBoss, type ConstructorOptions, type Db, type Queue as QueueOptions } from 'pg-boss';
import { sql, type PrimitiveValueExpression } from 'slonik';
import { z } from 'zod';
import type { Instant } from '../../values/calendar/day.js';
import { poolConfig } from './connection.js';
import { isInstalled, JOB_SCHEMA_VERSION, readJobSchema } from './job-schema.js';
import { listen } from './listener.js';
import { log, logTrouble } from './log.js';
import { openPool, type ConnectionSpec, type Session } from './pool.js';

/** The record, not the queue, decides what is tried again, so no job is retried. */
const COMMON = { notify: true, retryLimit: 0, expireInSeconds: 900, deleteAfterSeconds: 600 };

/** `short` keeps one queued job for each key, so work that waits its turn does not pile up. */
const QUEUES = {
  bank: { ...COMMON, policy: 'short' },
  // Not `stately`, under which the tick of a killed worker would delay the next until it expired.
  'gate-tick': { ...COMMON, policy: 'short' },
  outbox: { ...COMMON, policy: 'short' },
  schedule: { ...COMMON, policy: 'short' },
  projection: { ...COMMON, policy: 'short' },
} satisfies Record<string, Omit<QueueOptions, 'name'>>;

export type QueueName = keyof typeof QUEUES;

export interface Job {
  readonly key: string;
  readonly data: object;
  readonly priority?: number;
}

export interface Cron {
  readonly cron: string;
  readonly timeZone: string;
}

/** Jobs past their `deleteAfterSeconds` are deleted only this often, which by default is daily. */
const CLEARED_EVERY_SECONDS = 120;

const POLL_SECONDS = 0.5;
const STOP_TIMEOUT_MS = 7000;
const LONG_JOB_MS = 60;
const SPARES_LINGER_MS = 500;

export class Queue {
  readonly #boss: PgBoss;
  readonly #pool: pg.Pool;

  /** pg-boss is given Daybook's connections, since its own have neither the settings nor the watch for silence. */
  private constructor(spec: ConnectionSpec, connections: number, options: ConstructorOptions) {
    // When an idle connection is lost, the pool lets it go.
    this.#pool = new pg.Pool({ ...poolConfig(spec), max: connections }).on('error', () => undefined);
    const db: Db = {
      executeSql: (text, values) => this.#pool.query(text, values),
      async listen(channel, hear) {
        const closing = new AbortController();
        const listening = listen(spec, channel, hear, closing.signal);
        const close = (): Promise<void> => {
          closing.abort();
          return listening;
        };
        return { close };
      },
    };
    this.#boss = new PgBoss({ ...options, db });
    this.#boss.on('error', (error) => logTrouble('the job queue', error));
    this.#boss.on('warning', ({ message }) => log.debug(message));
  }

  /** With `works`, the process can take jobs, and shares in pg-boss's upkeep; with `cron`, in its cron too. */
  static async open(spec: ConnectionSpec, works: boolean, cron = false): Promise<Queue> {
    const queue = new Queue({ ...spec, asynchronous: true }, works ? 2 : 1, {
      schema: await Queue.install(spec),
      migrate: false,
      supervise: works,
      maintenanceIntervalSeconds: CLEARED_EVERY_SECONDS,
      schedule: cron,
      useListenNotify: works,
    });
    try {
      await queue.#boss.start();
      return queue;
    } catch (error) {
      await queue.close();
      throw error;
    }
  }

  /** Makes this build's schema and Daybook's queues, where they are missing. Returns the schema's name. */
  static async install(spec: ConnectionSpec): Promise<string> {
    // The queue is opened by its first use, which may be inside a transaction.
    const pool = await openPool(spec, 1, { independent: true });
    const [schema, missing] = await Promise.all([readJobSchema(pool), Queue.missing(pool)]).finally(() =>
      pool.end(),
    );
    if (missing.length === 0) return schema;
    const queue = new Queue(spec, 1, { schema, supervise: false, schedule: false });
    try {
      await queue.#boss.start();
      for (const [name, options] of Object.entries(QUEUES)) await queue.#boss.createQueue(name, options);
      return schema;
    } finally {
      await queue.close();
    }
  }

  /** What `install` has yet to do. */
  static async missing(session: Session): Promise<string[]> {
    const schema = await readJobSchema(session);
    if (!(await isInstalled(session, schema))) return [`schema ${JOB_SCHEMA_VERSION}`];
    const made = await session.anyFirst(
      sql.type(z.object({ name: z.string() }))`select name from ${sql.identifier([schema, 'queue'])}`,
    );
    return Object.keys(QUEUES)
      .filter((name) => !made.includes(name))
      .map((name) => `queue ${name}`);
  }

  /** The jobs commit with `session`'s transaction, if it is one. */
  async send(session: Session, name: QueueName, jobs: readonly Job[]): Promise<void> {
    if (jobs.length === 0) return;
    const inserts = jobs.map(({ key, data, priority }) => ({ singletonKey: key, data, priority }));
    await this.#boss.insert(name, inserts, { db: within(session) });
  }

  /**
   * Takes jobs, up to `slots` at a time. Every notification costs each open slot a fetch, which would double
   * the cost of a short job, so all but the first are open only while jobs are long.
   */
  async work(name: QueueName, slots: number, handle: (data: unknown) => Promise<void>): Promise<void> {
    let spares: Promise<string[]> | undefined;
    let lastLongAt = 0;
    const openSpares = (): void => {
      lastLongAt = performance.now();
      // Opening fails only once the queue is closing.
      spares ??= Promise.all(Array.from({ length: slots - 1 }, () => this.#openSlot(name, run))).catch(
        () => [],
      );
    };
    const run = async (data: unknown): Promise<void> => {
      const timer = setInterval(openSpares, LONG_JOB_MS);
      await handle(data).finally(() => clearInterval(timer));
      if (!spares || performance.now() - lastLongAt < SPARES_LINGER_MS) return;
      const closing = spares;
      spares = undefined;
      for (const id of await closing) await this.#boss.offWork(name, { id, wait: false });
    };
    await this.#openSlot(name, run);
  }

  async #openSlot(name: QueueName, handle: (data: unknown) => Promise<void>): Promise<string> {
    const options = { pollingIntervalSeconds: POLL_SECONDS, notifyPollingIntervalSeconds: POLL_SECONDS };
    const id: string = await this.#boss.work(name, options, async (jobs) => {
      // One notification buys one fetch, however many jobs it stood for.
      this.#boss.notifyWorker(id);
      for (const job of jobs) await handle(job.data);
    });
    return id;
  }

  /** Has pg-boss send a job at each of a cron's times. It commits with `session`. */
  schedule(session: Session, name: QueueName, { key, data }: Job, { cron, timeZone }: Cron): Promise<void> {
    return this.#boss.schedule(name, cron, data, {
      key,
      singletonKey: key,
      tz: timeZone,
      db: within(session),
    });
  }

  unschedule(session: Session, name: QueueName, key: string): Promise<void> {
    return this.#boss.unschedule(name, key, { db: within(session) });
  }

  /** As pg-boss reads the expression. Throws if it cannot. */
  nextOccurrence({ cron, timeZone }: Cron, after: Instant): Instant {
    const [next] = this.#boss.previewSchedule(cron, { tz: timeZone, from: new Date(after), count: 1 });
    if (!next) throw new RangeError('never comes');
    return next.getTime();
  }

  async retry(session: Session, name: string, id: string): Promise<void> {
    await this.#boss.retry(name, id, { db: within(session) });
  }

  /** Lets the jobs in hand end, for a few seconds at most. */
  async close(): Promise<void> {
    await this.#boss.stop({ graceful: true, timeout: STOP_TIMEOUT_MS });
    if (!this.#pool.ending) await this.#pool.end();
  }
}

const AnyRow = z.record(z.string(), z.unknown());

/** Runs pg-boss's statements on one of slonik's connections. */
function within(session: Session): Db {
  return {
    async executeSql(text, values = []) {
      const query = { ...sql.type(AnyRow)`select`, sql: text, values: values as PrimitiveValueExpression[] };
      return { rows: [...(await session.any(Object.freeze(query)))] };
    },
  };
}
