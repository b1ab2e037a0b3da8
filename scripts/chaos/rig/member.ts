/** One place in the fleet: a real process, started again whenever it ends, as a supervisor would. */

import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const ROLES = ['worker', 'coordinator', 'web'] as const;

export type Role = (typeof ROLES)[number];

export interface Observer {
  log(line: string): void;
  /** The process ended, and nobody had asked it to. */
  died(how: string): void;
}

/** A process that lives for seconds would spend more on optimising its code than it got back. */
const FLAGS = ['--no-opt', '--no-maglev', '--import', new URL('wall-preload.js', import.meta.url).href];

export class Member {
  readonly role: Role;
  state: 'starting' | 'ready' | 'frozen' | 'ending' | 'retired' = 'starting';
  /** Where a web process listens. */
  url: string | undefined;
  readonly #env: NodeJS.ProcessEnv;
  readonly #words: readonly string[];
  readonly #observer: Observer;
  #child: ChildProcess;

  /** `launcher` is a command that becomes the process whose words follow it. */
  constructor(role: Role, env: NodeJS.ProcessEnv, observer: Observer, launcher: readonly string[] = []) {
    this.#words = [...launcher, process.execPath, ...FLAGS];
    this.role = role;
    this.#env = env;
    this.#observer = observer;
    this.#child = this.#start();
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  end(signal: 'SIGKILL' | 'SIGTERM'): void {
    this.state = 'ending';
    this.#child.kill(signal);
  }

  async freeze(milliseconds: number): Promise<void> {
    const child = this.#child;
    this.state = 'frozen';
    child.kill('SIGSTOP');
    await sleep(milliseconds);
    child.kill('SIGCONT');
    if (this.state === 'frozen' && child === this.#child) this.state = 'ready';
  }

  /** The signal is sent before the first wait, so this serves at exit too. */
  async retire(): Promise<void> {
    this.state = 'retired';
    if (this.#child.kill('SIGKILL')) await once(this.#child, 'exit');
  }

  #start(): ChildProcess {
    const entry = fileURLToPath(new URL(`../../../workers/${this.role}.js`, import.meta.url));
    const [execPath = '', ...execArgv] = this.#words;
    const child = fork(entry, {
      env: this.#env,
      execPath,
      execArgv,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    if (child.stderr) createInterface(child.stderr).on('line', (line) => this.#hear(child, line));
    child.once('exit', (status, signal) => {
      if (this.state === 'retired') return;
      if (this.state !== 'ending' || status)
        this.#observer.died(`${this.role} ${child.pid} ended with ${status ?? signal}`);
      this.state = 'starting';
      this.url = undefined;
      this.#child = this.#start();
    });
    return child;
  }

  #hear(child: ChildProcess, line: string): void {
    this.#observer.log(`${this.role} ${line}`);
    if (child !== this.#child || this.state !== 'starting' || !line.includes(`"${this.role} started"`))
      return;
    this.url = (JSON.parse(line) as { url?: string }).url;
    this.state = 'ready';
  }
}
