/** Small things that maps and sorting lack. */

/** The value under a key, made and kept if there is none. */
export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  const known = map.get(key);
  if (known !== undefined) return known;
  const made = make();
  map.set(key, made);
  return made;
}

/** The list under a key, begun if there is none. */
export function listOf<Key, Item>(map: Map<Key, Item[]>, key: Key): Item[] {
  let list = map.get(key);
  if (!list) map.set(key, (list = []));
  return list;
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
  const length = Math.min(a.length, b.length);
  for (let index = 0; index < length; index += 1) {
    const x = a.charCodeAt(index);
    const y = b.charCodeAt(index);
    if (x === y) continue;
    // UTF-16 has the same order, except between surrogates and the characters above them.
    return x < SURROGATES || y < SURROGATES ? x - y : Buffer.compare(Buffer.from(a), Buffer.from(b));
  }
  return a.length - b.length;
}

const SURROGATES = 0xd800;

export function idsOf(items: readonly { readonly id: number }[]): number[] {
  return items.map(({ id }) => id);
}
