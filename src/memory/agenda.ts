/**
 * A queue in order of time. A book's instalments fall due together and are parked in the order that they ran, so each
 * instant's items are gathered in a list and sorted once, which costs far less than a heap of them all.
 */

import TinyQueue from 'tinyqueue';
import type { Instant } from '../values/calendar/day.js';
import { listOf } from '../values/collections.js';

export class Agenda<Item extends { readonly at: Instant }> {
  readonly #compare: (a: Item, b: Item) => number;
  readonly #later = new Map<Instant, Item[]>();
  readonly #instants = new TinyQueue<Instant>();
  /** The one of those that was last added to. */
  #latest: Item[] = [];
  /** The list that is being taken from, last item first, and its instant. */
  #taking: Item[] = [];
  #reached: Instant = -Infinity;
  /** Those that came too late to be sorted into a list. */
  readonly #stragglers: TinyQueue<Item>;

  /** `compare` must order by instant first. */
  constructor(compare: (a: Item, b: Item) => number) {
    this.#compare = compare;
    this.#stragglers = new TinyQueue([], compare);
  }

  push(item: Item): void {
    if (item.at <= this.#reached) return this.#stragglers.push(item);
    if (item.at === this.#latest[0]?.at) return void this.#latest.push(item);
    this.#latest = listOf(this.#later, item.at);
    if (this.#latest.push(item) === 1) this.#instants.push(item.at);
  }

  peek(): Item | undefined {
    if (this.#taking.length === 0 && this.#stragglers.length === 0) this.#reachNext();
    const listed = this.#taking.at(-1);
    if (this.#stragglers.length === 0) return listed;
    const straggler = this.#stragglers.peek();
    return straggler && !(listed && this.#compare(listed, straggler) < 0) ? straggler : listed;
  }

  pop(): Item | undefined {
    return this.peek() === this.#stragglers.peek() ? this.#stragglers.pop() : this.#taking.pop();
  }

  /** For when the instants of some items have changed. */
  reorder(): void {
    const items: Item[] = [];
    for (let item; (item = this.pop());) items.push(item);
    this.#reached = -Infinity;
    for (const item of items) this.push(item);
  }

  #reachNext(): void {
    const at = this.#instants.pop();
    if (at === undefined) return;
    this.#reached = at;
    this.#taking = (this.#later.get(at) ?? []).sort(this.#compare).reverse();
    this.#later.delete(at);
    this.#latest = [];
  }
}
