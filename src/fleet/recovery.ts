/** Recovery is replay: work whose facts have stopped moving is sent again. There are no leases or heartbeats. */

import type { Bank } from '../postgres/bank/bank.js';
import type { Timeline } from '../postgres/timeline/timeline.js';
import { keyOf, type Work } from '../postgres/bank/jobs.js';
import { isBeingFinished } from '../postgres/sweep/finish.js';
import { countRangesLeft } from '../postgres/sweep/ranges.js';
import { readSweep } from '../postgres/sweep/run.js';

const STALL_MS = 1500;

/** Most sweeps of a small book end sooner than this, and are never measured. */
const MEASURE_AFTER_MS = 300;

interface Watched {
  /** Where its facts stood when last measured. */
  facts: string | undefined;
  movedAt: number;
}

/** One coordinator's memory of what it has sent for one bank. Losing it costs only a repeated job. */
export class Recovery {
  readonly #bank: Bank;
  #watched = new Map<string, Watched>();

  constructor(bank: Bank) {
    this.#bank = bank;
  }

  /** Notes work that has just been sent, and forgets all other. */
  sent(work: readonly Work[]): void {
    this.#watched = new Map(
      work.map((each) => [keyOf(each), { facts: undefined, movedAt: performance.now() }]),
    );
  }

  /** Of the work that is due, that which has not been sent, or has stalled since. */
  async toSend(due: readonly Work[], timeline: Timeline, isWoken: boolean): Promise<Work[]> {
    const watched = new Map<string, Watched>();
    const toSend: Work[] = [];
    for (const work of due) {
      const known = this.#watched.get(keyOf(work));
      const watch = known ?? { facts: undefined, movedAt: performance.now() };
      watched.set(keyOf(work), watch);
      // A sequence job wakes the coordinator as it ends, so what is due after that needs another.
      const isNew = !known || (isWoken && work.kind === 'sequence');
      if (isNew || (await this.#hasStalled(work, watch, timeline))) {
        watch.movedAt = performance.now();
        toSend.push(work);
      }
    }
    this.#watched = watched;
    return toSend;
  }

  async #hasStalled(work: Work, watch: Watched, timeline: Timeline): Promise<boolean> {
    if (performance.now() - watch.movedAt < MEASURE_AFTER_MS) return false;
    const facts = await this.#factsOf(work, timeline);
    if (watch.facts !== undefined && facts !== watch.facts) watch.movedAt = performance.now();
    watch.facts = facts;
    if (performance.now() - watch.movedAt < STALL_MS) return false;
    // Sent now, a sweep would look at every account again, only to wait for whoever is finishing it.
    return work.kind === 'sequence' || !(await isBeingFinished(this.#bank));
  }

  async #factsOf(work: Work, { event, staged }: Timeline): Promise<string> {
    if (work.kind === 'sequence') return JSON.stringify([event, staged]);
    const sweep = await readSweep(this.#bank, work.event);
    return String(sweep && (await countRangesLeft(sweep)));
  }
}
