import { ordinalOf, type Rank } from '../core/order.js';
import type { Instant } from '../values/calendar/day.js';
import { comparePoints, type Point } from '../rules/parameters/history.js';

export function pointAt(at: Instant, rank: Rank, serial = 0): Point {
  return { at, ordinal: ordinalOf(rank, serial) };
}

export interface Item extends Point {
  /** Of a continuation. They run by account, then in the order of their roots. */
  readonly parked?: {
    readonly account: string;
    readonly step: string;
    readonly cause: number;
    readonly owner: number | null;
  };
  run(): void;
}

/** What is still to happen. */
export class Agenda {
  /** Latest first, so that taking the next one moves nothing. */
  #items: Item[] = [];
  #sorted = true;

  add(item: Item): void {
    this.#items.unshift(item);
    this.#sorted = false;
  }

  remove(unwanted: (item: Item) => boolean): void {
    this.#items = this.#items.filter((item) => !unwanted(item));
  }

  /** Runs all that is due by `until`, including whatever that adds. An item that throws stays due. */
  runUntil(until: Instant): void {
    for (;;) {
      if (!this.#sorted) this.#items.sort((a, b) => comparePoints(b, a) || compareParked(b, a));
      this.#sorted = true;
      const next = this.#items.at(-1);
      if (!next || next.at > until) return;
      next.run();
      const index = this.#items.lastIndexOf(next);
      if (index >= 0) this.#items.splice(index, 1);
    }
  }
}

function compareParked({ parked: a }: Item, { parked: b }: Item): number {
  return a && b ? Buffer.compare(Buffer.from(a.account), Buffer.from(b.account)) || a.cause - b.cause : 0;
}
