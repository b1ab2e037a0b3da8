/** What every benchmark runs on: a durable Postgres of its own, and a fleet of real processes. */

import { execFile, fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { DatabasePool } from 'slonik';
import type { Bank } from '../../src/postgres/bank/bank.js';
import { Banks } from '../../src/postgres/banks/banks.js';
import { setTarget } from '../../src/postgres/timeline/tick.js';
import { throwawayCluster, type ThrowawayCluster } from '../../src/local/throwaway.js';
import { Database } from '../../src/postgres/driver/database.js';
import { awaitHalt } from '../../src/fleet/rest.js';
import { Catalogue } from '../../src/rules/catalogue.js';
import { beginRun } from '../../src/analysis/run.js';
import { readScenario } from '../../src/scenario/read.js';
import type { Wall } from '../chaos/rig/wall.js';

export const runFile = promisify(execFile);

export const CLI = fileURLToPath(new URL('../../src/cli/main.js', import.meta.url));
const WALL_PRELOAD = new URL('../chaos/rig/wall-preload.js', import.meta.url).href;
const LONGEST_RUN_MS = 30 * 60_000;
const SAMPLE_MS = 1000;

export const WORKERS = 2;

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export class Rig {
  readonly url: string;
  readonly banks: Banks;
  readonly pool: DatabasePool;
  /** For files that a benchmark writes. */
  readonly folder = mkdtempSync(join(tmpdir(), 'daybook-bench-'));
  readonly workers: ChildProcess[] = [];
  readonly #env: NodeJS.ProcessEnv;
  readonly #cluster: ThrowawayCluster;
  readonly #processes = new Set<ChildProcess>();
  readonly #sampling = setInterval(() => void this.#sampleMemory(), SAMPLE_MS);
  #made = 0;
  #peakMegabytes = 0;

  private constructor(cluster: ThrowawayCluster, banks: Banks, wall?: Wall) {
    this.#cluster = cluster;
    this.url = cluster.url;
    this.banks = banks;
    this.pool = banks.host.database.pool;
    this.#env = {
      ...process.env,
      DATABASE_URL: this.url,
      LOG_LEVEL: 'error',
      ...(wall && {
        CHAOS_WALL: wall.path,
        NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --import ${WALL_PRELOAD}`,
      }),
    };
  }

  /** Given a `wall`, its processes tell the time by that. */
  static async start(wall?: Wall): Promise<Rig> {
    const cluster = await throwawayCluster({ durable: true });
    const database = await Database.open({ url: cluster.url, role: 'bench' });
    const rig = new Rig(
      cluster,
      new Banks({ database, catalogue: new Catalogue(), wall: wall ? () => wall.now() : database.wall.now }),
      wall,
    );
    rig.spawn('coordinator');
    await rig.setWorkers(WORKERS);
    return rig;
  }

  /** One that is `detached` has a session of its own, as under a service manager. Linux shares processors out by session. */
  spawn(role: string, env: Record<string, string> = {}, { detached = false } = {}): ChildProcess {
    const entry = fileURLToPath(new URL(`../../workers/${role}.js`, import.meta.url));
    return this.#watch(fork(entry, { env: { ...this.#env, ...env }, detached }));
  }

  async end(child: ChildProcess | undefined, signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    if (child && this.#processes.has(child) && child.kill(signal)) await once(child, 'exit');
  }

  async setWorkers(count: number, env: Record<string, string> = {}): Promise<void> {
    while (this.workers.length > count) await this.end(this.workers.pop());
    while (this.workers.length < count) {
      const worker = this.spawn('worker', env);
      this.workers.push(worker);
      await once(worker, 'message');
    }
  }

  /** Writes a scenario's file, whose name is new each time. */
  save(scenario: object): string {
    const path = join(this.folder, `bench-${++this.#made}.json`);
    writeFileSync(path, JSON.stringify(scenario));
    return path;
  }

  /** Makes a bank from a scenario and runs it to `until`. */
  async load(scenario: object, until?: string): Promise<Bank> {
    const blueprint = await readScenario(this.save(scenario), this.banks.host.catalogue);
    const bank = await beginRun(this.banks, blueprint, {
      until: until ? blueprint.calendar.parseInstant(until) : undefined,
    });
    await this.rest(bank);
    return bank;
  }

  /** Seconds from telling the clock to go to `until`, to the bank being at rest there. */
  advance(bank: Bank, until: string): Promise<number> {
    return secondsOf(async () => {
      await setTarget(bank, bank.calendar.parseInstant(until));
      await this.rest(bank);
    });
  }

  /** Runs the `daybook` command, and returns what it prints. */
  daybook(...words: string[]): Promise<string> {
    return this.command(CLI, words);
  }

  /** The same, for any build's. */
  async command(cli: string, words: readonly string[], env: Record<string, string> = {}): Promise<string> {
    const options = { env: { ...this.#env, ...env }, cwd: this.folder, maxBuffer: 2 ** 29 };
    const running = runFile(process.execPath, [cli, ...words], options);
    this.#watch(running.child);
    return (await running).stdout;
  }

  /** The most resident memory, in megabytes, that a command or a process of the fleet has had since the last call. */
  async takePeak(): Promise<number> {
    await this.#sampleMemory();
    const peak = this.#peakMegabytes;
    this.#peakMegabytes = 0;
    return peak;
  }

  /** On the database's disk. */
  freeBytes(): number {
    const { bavail, bsize } = statfsSync(this.#cluster.folder);
    return bavail * bsize;
  }

  async dropBanks(): Promise<void> {
    for (const bank of await this.banks.list()) await this.banks.drop(bank);
  }

  async stop(): Promise<void> {
    clearInterval(this.#sampling);
    await Promise.all([...this.#processes].map((child) => this.end(child)));
    await this.banks.host.database.close();
    await this.#cluster.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }

  async rest(bank: Bank): Promise<void> {
    const halt = await awaitHalt(bank, AbortSignal.timeout(LONGEST_RUN_MS));
    if (halt !== 'at_rest') throw new Error(`${bank.name} has blocked accounts`);
  }

  #watch(child: ChildProcess): ChildProcess {
    this.#processes.add(child);
    return child.once('exit', () => this.#processes.delete(child));
  }

  async #sampleMemory(): Promise<void> {
    const ids = [...this.#processes].map(({ pid }) => pid).join(',');
    const { stdout } = await runFile('ps', ['-o', 'rss=', '-p', ids]).catch(() => ({ stdout: '' }));
    const kilobytes = stdout.split('\n').map(Number);
    this.#peakMegabytes = Math.max(this.#peakMegabytes, ...kilobytes.map((size) => size / 1024));
  }
}
