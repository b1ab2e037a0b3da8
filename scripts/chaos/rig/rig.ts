/** A Postgres of its own, and two of each of the fleet's processes. One rig serves seed after seed. */

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { Banks } from '../../../src/postgres/banks/banks.js';
import { throwawayCluster, type ThrowawayCluster } from '../../../src/local/throwaway.js';
import { Database } from '../../../src/postgres/driver/database.js';
import { createToken } from '../../../src/http/access/tokens.js';
import { Catalogue } from '../../../src/rules/catalogue.js';
import { beginRun } from '../../../src/analysis/run.js';
import { readScenario } from '../../../src/scenario/read.js';
import { SecondHost } from './hosts.js';
import { JOB_TRAPS } from './job-traps.js';
import { Member, ROLES, type Observer } from './member.js';
import { Proxy } from './proxy.js';
import { Receiver } from './receiver.js';
import { Wall } from './wall.js';

export const CLOCKS = ['simulated', 'wall'] as const;

/** Each bank is named after its clock. */
export type Clock = (typeof CLOCKS)[number];

export const FORK = 'fork';

/** For what only a hang would keep from happening, however slow the machine. */
export const PATIENCE_MS = 180_000;

const POLL_MS = 50;

/** Whether it came true in time. */
export async function within(
  milliseconds: number,
  holds: () => boolean | Promise<boolean>,
): Promise<boolean> {
  const deadline = performance.now() + milliseconds;
  for (; performance.now() < deadline; await sleep(POLL_MS)) if (await holds()) return true;
  return false;
}

export class Rig implements Observer {
  /** A failover replaces it, at the same address. */
  cluster: ThrowawayCluster;
  /** Where one of each pair runs, if the fleet is on two hosts. */
  readonly secondHost: SecondHost | undefined;
  readonly proxy = new Proxy();
  readonly receiver = new Receiver();
  readonly members: Member[] = [];
  readonly tokens = { maker: '', checker: '' };
  readonly #folder = mkdtempSync(join(tmpdir(), 'daybook-chaos-'));
  readonly wall = new Wall(join(this.#folder, 'wall'));
  /** Of the seed in hand: the faults among the processes' own lines, and any process that died unasked. */
  lines: string[] = [];
  deaths: string[] = [];
  readonly #direct: pg.Pool;

  private constructor(cluster: ThrowawayCluster, secondHost: SecondHost | undefined) {
    this.secondHost = secondHost;
    this.cluster = cluster;
    this.#direct = new pg.Pool({ connectionString: cluster.url, max: 3 });
    this.#direct.on('error', () => undefined).on('connect', (client) => client.on('error', () => undefined));
    process.on('exit', this.#discard);
  }

  /** With `cutsSmall`, the second of each pair of processes cuts even a small book into shards and batches. */
  static async start(hosts = 1, { cutsSmall = true } = {}): Promise<Rig> {
    const rig = new Rig(await throwawayCluster(), hosts > 1 ? await SecondHost.start() : undefined);
    await rig.#prepareDatabase();
    await rig.#startFleet(cutsSmall);
    return rig;
  }

  log(line: string): void {
    this.lines.push(`${new Date().toISOString()} ${line}`);
  }

  died(how: string): void {
    this.deaths.push(how);
  }

  /** Past the proxy. */
  async query<Row extends object>(text: string, values?: unknown[]): Promise<Row[]> {
    return (await this.#direct.query<Row>(text, values)).rows;
  }

  /** Undefined if Postgres is away. */
  tryQuery<Row extends object>(text: string): Promise<Row[] | undefined> {
    return this.query<Row>(text).catch(() => undefined);
  }

  isWhole(): boolean {
    return this.members.every(({ state }) => state === 'ready');
  }

  /** Makes a bank on each clock, in place of all that there were, and stands both at `start`. Gives their schemas. */
  async replaceBanks(start: number, scenario: object, end: string): Promise<Map<string, string>> {
    await this.#withBanks(async (banks) => {
      await this.query('delete from daybook.what_ifs');
      for (const bank of await banks.list()) await banks.drop(bank);
      this.wall.set(start);
      const path = join(this.#folder, 'scenario.json');
      for (const clock of CLOCKS) {
        const isWall = clock === 'wall';
        writeFileSync(path, JSON.stringify({ ...scenario, name: clock, clock, ...(!isWall && { end }) }));
        await beginRun(banks, await readScenario(path, banks.host.catalogue), isWall ? {} : { until: start });
      }
    });
    return this.schemas();
  }

  schemas(): Promise<Map<string, string>> {
    return this.#withBanks(
      async (banks) => new Map((await banks.list()).map(({ name, schema }) => [name, schema])),
    );
  }

  async stop(): Promise<void> {
    await Promise.all(this.members.map((member) => member.retire()));
    this.proxy.close();
    this.receiver.close();
    this.wall.close();
    this.secondHost?.remove();
    await this.cluster.stop();
    await this.#direct.end();
    this.#discard();
  }

  readonly #discard = (): void => {
    process.off('exit', this.#discard);
    for (const member of this.members) void member.retire();
    rmSync(this.#folder, { recursive: true, force: true });
  };

  async #withBanks<T>(use: (banks: Banks) => Promise<T>): Promise<T> {
    const database = await Database.open({ url: this.cluster.url, role: 'chaos' });
    const banks = new Banks({ database, catalogue: new Catalogue(), wall: () => this.wall.now() });
    return use(banks).finally(() => database.close());
  }

  async #prepareDatabase(): Promise<void> {
    await this.#withBanks(async ({ host: { database } }) => {
      for (const role of ['maker', 'checker'] as const)
        this.tokens[role] = (await createToken(database.pool, { person: role, role })).token;
    });
    await this.query(JOB_TRAPS);
    // So that a crash takes back as much of what was committed asynchronously as it ever could.
    await this.query(`alter system set wal_writer_delay = '10s'`);
    await this.query('select pg_reload_conf()');
  }

  async #startFleet(cutsSmall: boolean): Promise<void> {
    const { secondHost } = this;
    const address = secondHost?.firstHostAddress ?? '127.0.0.1';
    const endpoints = await this.receiver.listen(address);
    const env = {
      PATH: process.env.PATH,
      DATABASE_URL: await this.proxy.listen(this.cluster.url, address),
      PORT: '0',
      NODE_COMPILE_CACHE: join(this.#folder, 'compiled'),
      CHAOS_WALL: this.wall.path,
      DAYBOOK_PLUGINS: fileURLToPath(new URL('plugin.js', import.meta.url)),
      DAYBOOK_ENDPOINTS: JSON.stringify(
        Object.fromEntries([...CLOCKS, FORK].map((bank) => [bank, endpoints])),
      ),
    };
    const second = {
      ...env,
      ...(cutsSmall && { DAYBOOK_SHARD_SIZE: '12', DAYBOOK_BATCH_SIZE: '3' }),
      HOST: secondHost?.webAddress,
    };
    this.members.push(
      ...ROLES.map((role) => new Member(role, env, this)),
      ...ROLES.map((role) => new Member(role, second, this, secondHost?.launcher)),
    );
  }
}
