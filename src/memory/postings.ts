/** The postings of a bank in memory: all of them, or only those of accounts that a later command will ask about. */

import type { Posting } from '../core/runner/effects.js';
import { stepAndAccountIn, type PostingToReverse } from '../core/store.js';
import type { Basis } from '../rules/intents.js';
import { listOf } from '../values/collections.js';

export class MemoryPostings {
  /** By the account's name. */
  readonly kept = new Map<string, Posting[]>();
  /** By key: those from before a snapshot. */
  earlier: ReadonlyMap<string, PostingToReverse> | undefined;
  readonly #keepsAll: boolean;
  readonly #watched = new Set<string>();

  constructor(keepsAll: boolean) {
    this.#keepsAll = keepsAll;
  }

  get areAnyKept(): boolean {
    return this.#keepsAll || this.#watched.size > 0;
  }

  awaitLookUp(key: string): void {
    this.#watched.add(stepAndAccountIn(key)[1]);
  }

  keep(postings: readonly Posting[]): void {
    if (!this.areAnyKept) return;
    for (const posting of postings) {
      const { name } = posting.account;
      if (this.#keepsAll || this.#watched.has(name)) listOf(this.kept, name).push(posting);
    }
  }

  lookUp(key: string): PostingToReverse | null {
    const [step, name] = stepAndAccountIn(key);
    const found = this.kept.get(name)?.findLast((each) => each.step === step);
    if (!found) return this.earlier?.get(key) ?? null;
    const { amount, counterparty, valueDate: day, basis } = found;
    return {
      amount,
      counterparty: counterparty?.name ?? null,
      day,
      basis: JSON.parse(basis ?? 'null') as Basis | null,
    };
  }
}
