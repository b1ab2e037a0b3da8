/** One Postgres server, made, started and stopped in a folder that nobody else is managing. */

import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findBinaries, serverOwner } from './binaries.js';
import { hasCode, isListening } from './sockets.js';

export const SUPERUSER = 'daybook';

/** With no TCP, it only names the socket. */
const SOCKET_PORT = 5432;

const POLL_MS = 5;

/** How long the sessions of a killed server may take to notice, and let go of its memory: 20 s on 14. */
const ORPHANS_LIMIT_MS = 30_000;

const MAX_LOG_BYTES = 8 * 2 ** 20;

const MEMORY_MB = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;

/** Written when the data is made, so `ALTER SYSTEM` or an edit can change them. */
const SETTINGS = {
  shared_buffers: `${Math.round(Math.min(Math.max(MEMORY_MB / 8, 128), 512))}MB`,
  // A pass rewrites every position, and each checkpoint makes it log whole pages again.
  max_wal_size: '4GB',
  checkpoint_timeout: '15min',
  max_connections: 200,
  // Forking or dropping a bank locks every table and index of its schema.
  max_locks_per_transaction: 256,
  work_mem: '16MB',
  random_page_cost: 1.1,
  // A container's /dev/shm is too small for parallel queries, and the fleet already uses every core.
  max_parallel_workers_per_gather: 0,
  log_checkpoints: 'off',
  // A failed statement may hold a whole batch.
  log_min_error_statement: 'panic',
};

export interface ServerOptions {
  /** Listens on loopback too, where it asks for a password. */
  readonly port?: number;
  /** Never waits for the disk. Survives a crash of Postgres, but not one of the machine. */
  readonly disposable?: boolean;
}

/** How to reach the server in a folder through its socket. */
export function socketUrl(folder: string, port = SOCKET_PORT): string {
  const host = encodeURIComponent(join(folder, 'data'));
  return `postgres://${SUPERUSER}@localhost:${port}/postgres?host=${host}&sslmode=disable`;
}

export class Server {
  readonly #folder: string;
  readonly #data: string;
  readonly #log: string;
  readonly #options: ServerOptions;
  readonly #owner = serverOwner();
  #child: ChildProcess | undefined;

  /** The folder must be private to this user, and its path short enough for a socket. */
  constructor(folder: string, options: ServerOptions = {}) {
    this.#folder = folder;
    this.#data = join(folder, 'data');
    this.#log = join(folder, 'server.log');
    this.#options = options;
  }

  /** Returns once it takes connections. A server that is already there is kept. */
  async start(): Promise<void> {
    while (await this.#isRunning()) {
      if (this.#pidFile()?.isReady) return;
      await sleep(POLL_MS);
    }
    const binaries = findBinaries(this.#owner, this.#majorVersion());
    if (!fs.existsSync(this.#data)) await this.#create(binaries);
    this.#handOver(this.#data);
    if (this.#logSize() > MAX_LOG_BYTES) fs.renameSync(this.#log, `${this.#log}.old`);
    const deadline = performance.now() + ORPHANS_LIMIT_MS;
    for (;;) {
      const failure = await this.#launch(binaries);
      if (failure === undefined) return;
      if (!failure.includes('pre-existing shared memory block') || performance.now() > deadline) {
        throw new Error(`Postgres did not start:\n${failure}`);
      }
      await sleep(100);
    }
  }

  /** Ends every session and writes a checkpoint. */
  stop(): Promise<void> {
    return this.#end('SIGINT');
  }

  /** Ends every process at once, so that the next start recovers from the log. */
  crash(): Promise<void> {
    return this.#end('SIGQUIT');
  }

  async #end(signal: NodeJS.Signals): Promise<void> {
    const pid = this.#pidFile()?.pid ?? 0;
    if (!(pid > 0 && (await this.#isRunning()))) {
      // Its folder may have been deleted from under it.
      this.#child?.kill('SIGQUIT');
      return;
    }
    signalIfAlive(pid, signal);
    // Removing the pid file is the last thing that it does.
    while (this.#pidFile()?.pid === pid && signalIfAlive(pid, 0)) await sleep(POLL_MS);
  }

  /** Asks the socket, since the number in a pid file may by now be another program's. */
  #isRunning(): Promise<boolean> {
    return isListening(join(this.#data, `.s.PGSQL.${this.#options.port ?? SOCKET_PORT}`));
  }

  /** Builds the data under another name, so that it is either whole or absent. */
  async #create(binaries: string): Promise<void> {
    for (const name of fs.readdirSync(this.#folder).filter((entry) => entry.startsWith('unfinished-'))) {
      fs.rmSync(join(this.#folder, name), { recursive: true, force: true, maxRetries: 5 });
    }
    const draft = fs.mkdtempSync(join(this.#folder, 'unfinished-'));
    this.#handOver(draft);
    const args = [
      '-U',
      SUPERUSER,
      '-E',
      'UTF8',
      '--no-locale',
      '--auth-local=trust',
      '--auth-host=scram-sha-256',
    ];
    if (this.#options.disposable) args.push('--no-sync');
    const from = this.#logSize();
    const [status] = (await once(this.#spawn(join(binaries, 'initdb'), draft, args), 'exit')) as unknown[];
    if (status !== 0) throw new Error(`Postgres could not make its data folder:\n${this.#logSince(from)}`);
    const lines = Object.entries(SETTINGS).map(([name, value]) => `${name} = '${value}'\n`);
    fs.appendFileSync(join(draft, 'postgresql.conf'), lines.join(''), { flush: true });
    fs.renameSync(draft, this.#data);
  }

  /** Returns what it logged if it exits before it is ready. */
  async #launch(binaries: string): Promise<string | undefined> {
    const { port = SOCKET_PORT, disposable } = this.#options;
    // Nothing listens, so these are stale. Postgres still refuses to start beside a survivor's shared memory.
    for (const name of ['postmaster.pid', `.s.PGSQL.${port}.lock`]) {
      fs.rmSync(join(this.#data, name), { force: true });
    }
    const args = ['-p', String(port), '-k', '.', '-h', this.#options.port ? '127.0.0.1' : ''];
    if (disposable) args.push('-F');
    const from = this.#logSize();
    const child = this.#spawn(join(binaries, 'postgres'), this.#data, args);
    await once(child, 'spawn');
    child.unref();
    this.#child = child;
    while (child.exitCode === null && child.signalCode === null) {
      if (this.#pidFile()?.isReady) return undefined;
      await sleep(POLL_MS);
    }
    return this.#logSince(from);
  }

  #spawn(program: string, data: string, args: string[]): ChildProcess {
    const log = fs.openSync(this.#log, 'a', 0o600);
    const folder = fs.openSync(data, 'r');
    // The server's user cannot walk through root's private folders, but it can use a descriptor opened for it.
    const path = this.#owner.uid === undefined ? fs.realpathSync(data) : '/proc/self/fd/3';
    try {
      return spawn(program, ['-D', path, ...args], {
        ...this.#owner,
        stdio: ['ignore', log, log, folder],
      });
    } finally {
      fs.closeSync(log);
      fs.closeSync(folder);
    }
  }

  /** Postgres insists on data that is its user's alone, which a copy or a restored backup seldom is. */
  #handOver(data: string): void {
    const { uid, gid } = this.#owner;
    if (uid !== undefined && fs.statSync(data).uid !== uid)
      spawnSync('chown', ['-RH', `${uid}:${gid}`, data]);
    fs.chmodSync(data, 0o700);
  }

  #majorVersion(): number | undefined {
    const version = readIfPresent(join(this.#data, 'PG_VERSION'));
    if (version) return Number(version);
    if (!fs.existsSync(this.#data)) return undefined;
    if (fs.readdirSync(this.#data).length > 0) {
      const data = fs.realpathSync(this.#data);
      throw new Error(
        `${data} is damaged: it has no PG_VERSION. Restore it, or move it away to start afresh.`,
      );
    }
    fs.rmdirSync(this.#data);
    return undefined;
  }

  #pidFile(): { pid: number; isReady: boolean } | undefined {
    const lines = readIfPresent(join(this.#data, 'postmaster.pid'))?.split('\n');
    return lines && { pid: Number(lines[0]), isReady: lines[7]?.trim() === 'ready' };
  }

  #logSize(): number {
    return fs.statSync(this.#log, { throwIfNoEntry: false })?.size ?? 0;
  }

  #logSince(offset: number): string {
    return fs.readFileSync(this.#log).subarray(offset).toString().trim().split('\n').slice(-8).join('\n');
  }
}

function readIfPresent(file: string): string | undefined {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

export function signalIfAlive(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    if (hasCode(error, 'ESRCH')) return false;
    throw error;
  }
}
