/** A note of which plugin's rule is running, and for which account, in memory that another thread can read. */

export interface RuleCall {
  /** Such as `club@1 day`. */
  readonly rule: string;
  readonly account: string;
}

/** Where the header keeps the number of the call, which is 0 between calls, and the length of the text. */
const [SERIAL, LENGTH] = [0, 1];
const HEADER_BYTES = 8;
const TEXT_BYTES = 1024;

export class RunningRule {
  readonly memory: SharedArrayBuffer;
  /** Calls in which processes have died. They are not made again. */
  crashed: readonly RuleCall[] = [];
  readonly #header: Int32Array;
  readonly #text: Buffer;
  #calls = 0;

  constructor(memory = new SharedArrayBuffer(HEADER_BYTES + TEXT_BYTES)) {
    this.memory = memory;
    this.#header = new Int32Array(memory, 0, 2);
    this.#text = Buffer.from(memory, HEADER_BYTES);
  }

  hasCrashed(rule: string, account: string): boolean {
    return this.crashed.some((each) => each.account === account && each.rule === rule);
  }

  /** A rule that another one calls on, as a product does on a policy, counts as part of the first. */
  during<T>(rule: string, account: string, code: () => T): T {
    if (this.#header[SERIAL] !== 0) return code();
    this.#header[LENGTH] = this.#text.write(`${rule}\n${account}`);
    this.#calls = (this.#calls % 2 ** 30) + 1;
    Atomics.store(this.#header, SERIAL, this.#calls);
    try {
      return code();
    } finally {
      this.end();
    }
  }

  end(): void {
    Atomics.store(this.#header, SERIAL, 0);
  }

  /** For the other thread. Two readings with one `serial` are of one call. */
  read(): (RuleCall & { readonly serial: number }) | undefined {
    const serial = Atomics.load(this.#header, SERIAL);
    const [rule = '', account = ''] = this.#text.toString('utf8', 0, this.#header[LENGTH]).split('\n');
    return serial !== 0 && serial === Atomics.load(this.#header, SERIAL)
      ? { rule, account, serial }
      : undefined;
  }
}

export const runningRule = new RunningRule();
