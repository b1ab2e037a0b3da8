/** What a bank in memory keeps so that an account can be run again from an earlier day, for a value date. */

import type { Batch } from '../core/batch/batch.js';
import type { Account } from '../core/runner/account.js';
import { ownerOf, type Parked } from '../core/runner/effects.js';
import type { Correction } from '../core/batch/value-dates/correction.js';
import { postingsIn } from '../core/batch/value-dates/past.js';
import {
  historyAsked,
  type History,
  type KeptOpening,
  type KeptPosition,
  type PastAct,
  type PastPosting,
} from '../core/history.js';
import type { Root } from '../core/record.js';
import type { Calendar } from '../values/calendar/calendar.js';
import type { Day, Instant } from '../values/calendar/day.js';
import { entryOf } from '../values/collections.js';
import type { MemoryEvent } from './events.js';

class Kept {
  opening: KeptOpening | undefined;
  approvedAt: Instant | undefined;
  /** Of the days on which the account was awake. */
  readonly positions: KeptPosition[] = [];
  readonly postings: (PastPosting & { readonly bookedOn: Day })[] = [];
  readonly parked: { readonly event: MemoryEvent; readonly since: Instant }[] = [];
  readonly acts: PastAct[] = [];
  readonly corrections: Correction[] = [];
}

export class Histories {
  /** A bank that keeps only its closes turns this on if it is to meet a value date. */
  areKept: boolean;
  /** The day after a snapshot's, for a bank that was restored from one. */
  firstDay: Day = -Infinity;
  readonly #calendar: Calendar;
  readonly #kept = new Map<string, Kept>();
  readonly #parkedOn: (account: string) => readonly MemoryEvent[];

  constructor(calendar: Calendar, areKept: boolean, parkedOn: (account: string) => readonly MemoryEvent[]) {
    this.#calendar = calendar;
    this.areKept = areKept;
    this.#parkedOn = parkedOn;
  }

  get corrections(): Correction[] {
    return [...this.#kept.values()].flatMap(({ corrections }) => corrections);
  }

  correctionsOf(name: string): readonly Correction[] {
    return this.#kept.get(name)?.corrections ?? [];
  }

  notePosition(day: Day, { name, balance, accrued, arrears, state }: Account): void {
    const kept = this.#of(name);
    // An account that came from a snapshot may have had continuations parked before anything was kept.
    if (!kept.opening && kept.positions.length === 0) {
      kept.parked.length = 0;
      for (const event of this.#parkedOn(name)) kept.parked.push({ event, since: -Infinity });
    }
    kept.positions.push({ day, balance, accrued, arrears, state });
  }

  noteBatch({ changes, today, now }: Batch, roots: readonly Root[]): void {
    const rootsById = new Map(changes.opened.length > 0 ? roots.map((root) => [root.id, root]) : []);
    for (const { account, cause, accruedIn: accrued } of changes.opened) {
      const { at = now, source } = rootsById.get(cause) ?? {};
      this.#of(account.name).opening = {
        cause,
        at,
        accrued,
        isFromScenario: !!source?.startsWith('opening:'),
      };
    }
    for (const posting of postingsIn(changes))
      this.#of(posting.account.name).postings.push(Object.assign(posting, { bookedOn: today }));
    for (const act of changes.acts) this.#of(act.account).acts.push(act);
    for (const name of changes.approved) this.#of(name).approvedAt = now;
    for (const correction of changes.corrections)
      this.#of(correction.account.name).corrections.push(correction);
  }

  noteParked(rows: readonly Parked[], events: readonly MemoryEvent[]): void {
    for (const [index, { account, context }] of rows.entries())
      this.#of(account).parked.push({ event: events[index] as MemoryEvent, since: context.at });
  }

  read(key: string): History | null {
    const { day, name } = historyAsked(key);
    if (day < this.firstDay) return null;
    const { opening, positions, postings, acts, parked, approvedAt } = this.#of(name);
    const position = positions.findLast((each) => each.day < day);
    if (!position) return opening ? { start: opening, parked: [], postings, acts, approvedAt } : null;
    const from = this.#calendar.startOf(position.day + 1);
    return {
      start: position,
      approvedAt,
      postings: postings.filter(({ bookedOn }) => bookedOn > position.day),
      acts: acts.filter(({ at }) => at >= from),
      parked: parked.flatMap(({ event, since }) => {
        const { kind, at, ordinal, step, data, depth, status, root_id } = event;
        const isProducts = kind === 'continuation' && ownerOf(event, root_id) === null;
        const wasParked = since < from && at !== null && at >= from && status !== 'cancelled';
        return isProducts && wasParked && step !== null ? { at, ordinal, step, data, depth } : [];
      }),
    };
  }

  #of(name: string): Kept {
    return entryOf(this.#kept, name, () => new Kept());
  }
}
