/** A synchronous replica of a rig's Postgres, which can be kept behind and can take its place. */

import { execFile } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { findBinaries, serverOwner } from '../../../src/local/binaries.js';
import { Server } from '../../../src/local/server.js';
import { discardAtExit, freePort } from '../../../src/local/throwaway.js';
import { Proxy } from './proxy.js';
import { PATIENCE_MS, within, type Rig } from './rig.js';

export class Replica {
  readonly #rig: Rig;
  readonly #folder = mkdtempSync('/tmp/daybook-replica-');
  readonly #discard = discardAtExit(this.#folder);
  /** Between it and the primary. */
  readonly #stream = new Proxy();
  #server: Server | undefined;

  constructor(rig: Rig) {
    this.#rig = rig;
  }

  /** Returns once no commit is acknowledged that the replica lacks. */
  async follow(): Promise<void> {
    const programs = dirname(realpathSync(join(findBinaries(serverOwner()), 'postgres')));
    const source = await this.#stream.listen(this.#rig.cluster.url);
    const backup = ['-d', source, '-D', join(this.#folder, 'data'), '-R', '--checkpoint=fast', '--no-sync'];
    await promisify(execFile)(join(programs, 'pg_basebackup'), backup);
    await this.#startOn(await freePort());
    await this.#insist(`select from pg_stat_replication where state = 'streaming'`);
    await this.#rig.query(`alter system set synchronous_standby_names = '*'`);
    await this.#rig.query('select pg_reload_conf()');
    await this.#insist(`select from pg_stat_replication where sync_state = 'sync'`);
    // Commits that did not wait for the replica are ahead of this one in the log.
    await this.#rig.query(`select pg_logical_emit_message(true, 'chaos', 'synchronous')`);
  }

  /** Nothing more reaches it, so whatever the primary does from now on will be lost. */
  cutOff(): void {
    this.#stream.silenceAll();
    this.#stream.close();
  }

  /** The primary is lost for good. The replica takes its address, and is reached for a moment before its promotion. */
  async takeOver(): Promise<void> {
    const rig = this.#rig;
    const { url } = rig.cluster;
    await rig.cluster.stop();
    await this.#server?.crash();
    const server = await this.#startOn(Number(new URL(url).port));
    rig.cluster = {
      url,
      folder: this.#folder,
      crash: () => server.crash(),
      start: () => server.start(),
      stop: () => server.crash().then(this.#discard),
    };
    await this.#insist('select where not pg_is_in_recovery() or pg_promote()');
  }

  async #startOn(port: number): Promise<Server> {
    this.#server = new Server(this.#folder, { port, disposable: true });
    await this.#server.start();
    return this.#server;
  }

  async #insist(query: string): Promise<void> {
    if (!(await within(PATIENCE_MS, async () => (await this.#rig.tryQuery(query))?.length === 1)))
      throw new Error(`The replica never came to: ${query}`);
  }
}
