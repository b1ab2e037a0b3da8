/** Small things that maps and sorting lack. */

/** The value under a key, made and kept if there is none. */
export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  const known = map.get(key);
  if (known !== undefined) return known;
  const made = make();
  map.set(key, made);
  return made;
}

/** A set for each key. A key with none takes no room. */
export class SetMap<Key, Member> {
  readonly #sets = new Map<Key, Set<Member>>();

  has(key: Key): boolean {
    return this.#sets.has(key);
  }

  get(key: Key): Member[] {
    return [...(this.#sets.get(key) ?? [])];
  }

  add(key: Key, member: Member): void {
    this.#sets.set(key, (this.#sets.get(key) ?? new Set<Member>()).add(member));
  }

  delete(key: Key, member: Member): void {
    const set = this.#sets.get(key);
    if (set?.delete(member) && set.size === 0) this.#sets.delete(key);
  }
}

/** Orders text by its UTF-8 bytes, as the collation "C" does. */
export function compareBytes(a: string, b: string): number {
  if (a === b) return 0;
  // UTF-16 has the same order, except between surrogates and the characters above them.
  if (SURROGATE.test(a) || SURROGATE.test(b)) return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return a < b ? -1 : 1;
}

const SURROGATE = /[\uD800-\uDFFF]/;

export function idsOf(gates: readonly { readonly id: number }[]): number[] {
  return gates.map(({ id }) => id);
}
