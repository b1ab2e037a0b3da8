/** Remembers results by key, and forgets them all when full: a large book cannot fill the memory. */
export class Memo<K, V> {
  readonly #results = new Map<K, V>();
  readonly #limit: number;

  constructor(limit = Infinity) {
    this.#limit = limit;
  }

  get(key: K, compute: (key: K) => V): V {
    let result = this.#results.get(key);
    if (result === undefined) {
      result = compute(key);
      if (this.#results.size >= this.#limit) this.#results.clear();
      this.#results.set(key, result);
    }
    return result;
  }
}
