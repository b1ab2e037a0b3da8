/** What every Daybook process does first and last. */

import { once } from 'node:events';
import { databaseAddress } from '../local/address.js';
import { readEndpoints } from '../postgres/bank/endpoints.js';
import { Banks } from '../postgres/banks/banks.js';
import { Database, type DatabaseOptions } from '../postgres/driver/database.js';
import { isTransient } from '../postgres/driver/errors.js';
import { pause } from '../postgres/driver/pause.js';
import { log, logTrouble } from '../postgres/driver/log.js';
import { gapInWords } from '../postgres/driver/wall.js';
import { Catalogue } from '../rules/catalogue.js';
import { loadCatalogue } from '../rules/plugins.js';
import { InvalidInput } from '../values/errors.js';
import { subscribeEndpoints } from './following.js';

export interface ProcessOptions {
  /** Shown in `pg_stat_activity`, from which `status` counts the live workers. */
  readonly role: string;
  readonly slots?: number;
  readonly cron?: boolean;
  readonly connections?: number;
}

/** Connects, with the environment's plugins and settings, for as long as `use` runs. */
export async function withBanks<T>(options: ProcessOptions, use: (banks: Banks) => Promise<T>): Promise<T> {
  const catalogue = await loadCatalogue();
  const address = await databaseAddress();
  try {
    const banks = await openBanks({ ...options, url: address.url }, catalogue);
    try {
      return await use(banks);
    } finally {
      await banks.host.database.close();
    }
  } finally {
    await address.release();
  }
}

/** Connects, with the environment's endpoints and sizes. The caller closes the database. */
export async function openBanks(options: DatabaseOptions, catalogue: Catalogue): Promise<Banks> {
  const endpoints = readEndpoints();
  const sizes = { shardSize: sizeFrom('DAYBOOK_SHARD_SIZE'), batchSize: sizeFrom('DAYBOOK_BATCH_SIZE') };
  const database = await Database.open(options);
  return new Banks({ database, catalogue, endpoints, wall: database.wall.now, ...sizes });
}

const MAX_SIZE = 100_000;

function sizeFrom(variable: string): number | undefined {
  const text = process.env[variable];
  if (!text) return undefined;
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_SIZE) return Number(text);
  throw new InvalidInput(`${variable} must be a whole number from 1 to ${MAX_SIZE}`);
}

/** After a stop signal, a process that has not drained by now exits all the same. Replay covers what it left. */
const DRAIN_MS = 9000;

const RECONNECT_MS = 1000;

/** Aborts on SIGTERM or SIGINT, or when the process that forked this one goes. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => {
    controller.abort();
    setTimeout(() => process.exit(), DRAIN_MS).unref();
  };
  process.once('SIGTERM', stop).once('SIGINT', stop).once('disconnect', stop);
  // The parent may have gone while this process was loading.
  if (process.send && !process.connected) stop();
  // Listening for `disconnect` would otherwise keep a forked process alive.
  process.channel?.unref();
  return controller.signal;
}

export async function untilAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}

const CLOCK_CHECK_MS = 5000;

async function watchClock({ wall, pool, alarms, closing }: Database): Promise<void> {
  for (let hadGap = false; !closing.aborted; await pause(CLOCK_CHECK_MS, closing)) {
    // Whatever else the process does will report a database that is away.
    const gap = await wall.measureGap(pool).catch(() => 0);
    if (gap !== 0) alarms.raise('clockGap');
    if (gap !== 0 && !hadGap) log.warn({ gap_ms: gap }, `this machine's clock is ${gapInWords(gap)}`);
    hadGap = gap !== 0;
  }
}

/** A deploy that skipped its migration fails here, and does not quietly serve only some banks. */
export async function readyToServe(banks: Banks): Promise<void> {
  await banks.list({ strict: true });
  await subscribeEndpoints(banks);
  banks.host.database.finishBeforeClosing(watchClock(banks.host.database));
}

/** Runs one of the fleet's processes until it is told to stop. It may start before the database does, or during a failover. */
export async function runProcess(
  options: ProcessOptions,
  serve: (banks: Banks, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const signal = stopSignal();
  while (!signal.aborted) {
    try {
      await withBanks(options, async (banks) => {
        await readyToServe(banks);
        await serve(banks, signal);
      });
    } catch (error) {
      if (!isTransient(error)) throw error;
      logTrouble(`starting the ${options.role}`, error);
      await pause(RECONNECT_MS, signal);
    }
  }
  log.info(`${options.role} stopped`);
}
