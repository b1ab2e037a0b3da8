/** How old a copy may be: the longest that a revoked token works, or a dropped bank is believed in. */
const MAX_AGE_MS = 2000;

/** A copy of a small table, so that a request need not ask the database who sent it or for which bank. */
export class Recent<Value> {
  readonly #read: () => Promise<Map<string, Value>>;
  #copy: Promise<Map<string, Value>> | undefined;
  #readAt = 0;

  constructor(read: () => Promise<Map<string, Value>>) {
    this.#read = read;
  }

  /** Requests that find the copy too old share one read. One that fails is not kept. */
  get(): Promise<Map<string, Value>> {
    const now = performance.now();
    if (this.#copy && now - this.#readAt < MAX_AGE_MS) return this.#copy;
    this.#readAt = now;
    const copy = (this.#copy = this.#read());
    copy.catch(() => {
      if (this.#copy === copy) this.#copy = undefined;
    });
    return copy;
  }
}
