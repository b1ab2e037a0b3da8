/** A fleet that lasts as long as one command: a coordinator in this process, and workers beside it. */

import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Bank } from '../postgres/bank/bank.js';
import type { Banks } from '../postgres/banks/banks.js';
import { runCoordinator } from './coordinator.js';

const WORKER = fileURLToPath(new URL('../../workers/worker.js', import.meta.url));

export class LocalFleet {
  /** Aborts, with an Error as its reason, if a worker cannot run. */
  readonly failed: AbortSignal;
  readonly #banks: Banks;
  readonly #env: NodeJS.ProcessEnv;
  readonly #workers = new Set<ChildProcess>();
  readonly #stopping = new AbortController();
  readonly #failing = new AbortController();
  readonly #ready: Promise<unknown>;
  readonly #coordinating: Promise<void>[] = [];

  /**
   * Starts the workers at once, so that they come up while the caller does other things. Unless the fleet `lasts`,
   * they leave schedules alone, since they would be gone before a run had ended.
   */
  constructor(banks: Banks, workers: number, { lasts = false } = {}) {
    const { url } = banks.host.database.spec;
    this.#env = {
      LOG_LEVEL: 'warn',
      ...process.env,
      DATABASE_URL: url,
      ...(!lasts && { DAYBOOK_SCHEDULES: 'off' }),
    };
    this.#banks = banks;
    this.failed = this.#failing.signal;
    this.#ready = Promise.all(Array.from({ length: workers }, () => this.#startWorker()));
  }

  /** Waits for the workers, then coordinates one more bank, or all. */
  async coordinate(only?: Bank): Promise<void> {
    await Promise.all([this.#ready, this.#banks.host.database.queue()]);
    this.#coordinating.push(runCoordinator(this.#banks, this.#stopping.signal, only));
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    const exits = [...this.#workers].map((worker) => once(worker, 'exit'));
    for (const worker of this.#workers) worker.kill('SIGTERM');
    await Promise.all([...exits, ...this.#coordinating]);
  }

  /** Resolves when the worker is ready, or has gone. One that is killed is replaced. */
  #startWorker(): Promise<unknown> {
    const worker = fork(WORKER, { env: this.#env, stdio: ['ignore', 2, 2, 'ipc'] });
    this.#workers.add(worker);
    worker.once('exit', (code) => {
      this.#workers.delete(worker);
      if (this.#stopping.signal.aborted) return;
      if (code) this.#failing.abort(new Error(`A worker exited with status ${code}`));
      else void this.#startWorker();
    });
    return new Promise((resolve) => worker.once('message', resolve).once('exit', resolve));
  }
}
