import type { Journal } from './journal.js';

export interface FedPosting {
  readonly id: number;
  readonly account: string;
  readonly amount: string;
}

export interface FedChange {
  readonly id: number;
  readonly type: string;
  readonly at: string;
  readonly account: string | null;
  readonly data: { readonly gate?: number };
}

interface Page<Item> {
  readonly data: readonly Item[];
  readonly next: string;
  readonly has_more?: boolean;
}

/** Reads one of a bank's feeds as an app would, and keeps all that it is given. */
export class Follower<Item> {
  readonly given: Item[] = [];
  readonly #journal: Journal;
  readonly #path: string;
  #cursor = '0';

  constructor(journal: Journal, path: '/feed' | '/changes') {
    this.#journal = journal;
    this.#path = path;
  }

  /** Reads a page, and says whether that was the end. */
  async follow(patience?: number): Promise<boolean> {
    const page = await this.#journal.read<Page<Item>>(
      `${this.#path}?limit=1000&after=${this.#cursor}`,
      patience,
    );
    if (!page) return false;
    this.given.push(...page.data);
    this.#cursor = page.next;
    return page.data.length === 0 && !page.has_more;
  }
}
