/** The wall clock of a rig's processes: the machine's, plus an offset that they all read from one file. One process may be given a wrong clock. */

import { closeSync, openSync, writeSync } from 'node:fs';

export class Wall {
  readonly path: string;
  readonly #file: number;
  #offset = 0;

  constructor(path: string) {
    this.path = path;
    this.#file = openSync(path, 'w');
    this.set(Date.now());
  }

  now(): number {
    return Date.now() + this.#offset;
  }

  set(at: number): void {
    this.#offset = at - Date.now();
    writeSync(this.#file, Float64Array.of(this.#offset), 0, 8, 0);
  }

  /** Until this is called again, that process's own clock is ahead of Postgres's by so much. */
  skew(pid: number, milliseconds: number): void {
    writeSync(this.#file, Float64Array.of(pid, milliseconds), 0, 16, 8);
  }

  close(): void {
    closeSync(this.#file);
  }
}
