import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { openClient } from '../postgres/driver/pool.js';
import { Server, signalIfAlive, socketUrl, SUPERUSER } from './server.js';

export interface ThrowawayCluster {
  readonly url: string;
  readonly folder: string;
  readonly crash: () => Promise<void>;
  /** After `crash`, recovers the server at the same address. */
  readonly start: () => Promise<void>;
  /** Ends it for good and deletes its data, as exiting does. */
  readonly stop: () => Promise<void>;
}

/**
 * A running server of the caller's own, on loopback, for tests, drills and benchmarks. It waits for the disk
 * only if `durable`, which a benchmark wants and a crash of Postgres alone does not need.
 */
export async function throwawayCluster({ durable = false } = {}): Promise<ThrowawayCluster> {
  const folder = mkdtempSync('/tmp/daybook-throwaway-');
  const port = await freePort();
  const server = new Server(folder, { port, disposable: !durable });
  const discard = discardAtExit(folder);
  await server.start();
  // Every user of the machine can reach loopback.
  const password = randomBytes(16).toString('hex');
  const client = await openClient({ url: socketUrl(folder, port), role: 'set-up' });
  await client.query(`alter role ${SUPERUSER} password '${password}'`).finally(() => client.end());
  return {
    url: `postgres://${SUPERUSER}:${password}@127.0.0.1:${port}/postgres`,
    folder,
    crash: () => server.crash(),
    start: () => server.start(),
    stop: () => server.crash().then(discard),
  };
}

/** Has the server in a folder ended and its data deleted as this process exits. Gives a way to do that sooner. */
export function discardAtExit(folder: string): () => void {
  const discard = (): void => {
    process.off('exit', discard);
    const pidFile = join(folder, 'data/postmaster.pid');
    if (existsSync(pidFile)) signalIfAlive(Number.parseInt(readFileSync(pidFile, 'utf8')), 'SIGQUIT');
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  process.on('exit', discard);
  return discard;
}

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}
