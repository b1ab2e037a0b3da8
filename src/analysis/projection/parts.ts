/** Splits a book into parts that can run apart. Accounts that are known to touch each other stay in one. */

import type { Snapshot } from './snapshot.js';

/**
 * These stand among the names of accounts, which cannot start as they do. The last part runs after the others and
 * has the new business; a scenario's commands may name each other's results; and one part generates payments.
 */
export const LAST = '\0last';
export const COMMANDS_GROUP = '\0commands';
export const GENERATED = '\0generated';

/** Names that must be in one part. */
interface Group {
  /** Null for the group that the others have been joined to. */
  joinedTo: Group | null;
  size: number;
  part: number | undefined;
}

export class Parts {
  /** The weight of each part's names, by its number. */
  readonly sizes: number[] = [];
  readonly #limit: number;
  readonly #groups = new Map<string, Group>();
  /** By product, the part that is being filled. Groups and small products share the one under no name. */
  readonly #filling = new Map<string, number>();
  readonly #large: ReadonlySet<string>;

  /** A large product has parts of its own, which a variant that leaves it alone need not run. */
  constructor(limit: number, products: Snapshot['products']) {
    this.#limit = limit;
    this.#large = new Set(
      products.filter(({ accounts }) => accounts >= limit / 5).map(({ product }) => product),
    );
  }

  has(name: string): boolean {
    return this.#groups.has(name);
  }

  /** All joining comes before any part is asked for. */
  join(names: readonly string[]): void {
    let joined: Group | undefined;
    for (const name of names) {
      const group = this.#find(name);
      if (!joined || joined === group) joined = group ?? { joinedTo: null, size: 1, part: undefined };
      else if (!group) joined.size += 1;
      else {
        const [smaller, larger] = group.size < joined.size ? [group, joined] : [joined, group];
        smaller.joinedTo = larger;
        larger.size += smaller.size;
        joined = larger;
      }
      if (!group) this.#groups.set(name, joined);
    }
  }

  /** An account that was never joined is not remembered, so ask for it only once. */
  partFor(account: string, product: string, weight: number): number {
    if (this.has(account)) return this.partOf(account);
    return this.#place(this.#large.has(product) ? product : '', weight);
  }

  /** Of a name that has been joined, if only to itself. */
  partOf(name: string): number {
    const group = this.#find(name);
    if (!group) throw new Error(`${name} was not given a part`);
    const isApart =
      group.size >= this.#limit || group === this.#find(LAST) || group === this.#find(GENERATED);
    return (group.part ??= isApart ? this.sizes.push(group.size) - 1 : this.#place('', group.size));
  }

  #place(kind: string, size: number): number {
    let part = this.#filling.get(kind);
    if (part === undefined || (this.sizes[part] ?? 0) >= this.#limit) {
      part = this.sizes.push(0) - 1;
      this.#filling.set(kind, part);
    }
    this.sizes[part] = (this.sizes[part] ?? 0) + size;
    return part;
  }

  #find(name: string): Group | undefined {
    let group = this.#groups.get(name);
    while (group?.joinedTo) group = group.joinedTo;
    return group;
  }
}
