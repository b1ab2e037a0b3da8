/** The events of a bank in memory, and its agenda: which of them are pending, in the order that they run. */

import { lagEvent } from '../core/lags.js';
import type { EventStatus, Root } from '../core/record.js';
import type { EventContext } from '../core/runner/effects.js';
import { Counter } from '../core/store.js';
import { comparePoints, type Point } from '../rules/parameters/history.js';
import type { Answer } from '../rules/workflow.js';
import type { Instant } from '../values/calendar/day.js';
import { compareBytes, SetMap } from '../values/collections.js';
import TinyQueue from 'tinyqueue';

/** A root or a continuation, with the fields of its row in Postgres. */
export interface MemoryEvent {
  readonly id: number;
  readonly root_id: number;
  readonly parent_id: number | null;
  readonly kind: string;
  at: Instant | null;
  ordinal: number;
  status: EventStatus;
  readonly swept: boolean;
  readonly raisedBy: string;
  readonly source: string | null;
  readonly account: string | null;
  readonly step: string | null;
  /** JSON text. */
  readonly data: string | null;
  readonly workflow: string | null;
  readonly depth: number;
  answer: Answer | null;
}

type Given = Pick<MemoryEvent, 'kind' | 'at' | 'ordinal' | 'status'> & Partial<MemoryEvent>;

/** An event that has an instant. */
export type DatedEvent = MemoryEvent & Point;

export class MemoryEvents {
  readonly ids = new Counter();
  /** By id. */
  readonly all = new Map<number, MemoryEvent>();
  readonly #swept = new TinyQueue<DatedEvent>([], comparePoints);
  readonly #sequenced = new TinyQueue<DatedEvent>([], compareEvents);
  /** Continuations that have yet to run, by account and by root. */
  readonly #ofAccount = new SetMap<string, MemoryEvent>();
  readonly #ofRoot = new SetMap<number, MemoryEvent>();
  readonly #lagEnds = new Set<Instant>();

  get(id: number): MemoryEvent {
    const event = this.all.get(id);
    if (!event) throw new Error(`there is no event ${id}`);
    return event;
  }

  addRoot(root: Root): MemoryEvent {
    return this.#add(root, root.id, root.id, null);
  }

  /** A continuation of the event that is running on this context. */
  park({ cause, event }: Pick<EventContext, 'cause' | 'event'>, given: Given): MemoryEvent {
    const parked = this.#add(given, this.ids.take(), cause, event);
    if (isUnfinished(parked)) {
      this.#ofAccount.add(parked.account ?? '', parked);
      this.#ofRoot.add(cause, parked);
    }
    return parked;
  }

  /** Parks the ends of lags that no other root has parked. */
  parkLags(under: Pick<EventContext, 'cause' | 'event'>, ends: readonly Instant[]): void {
    for (const end of ends) {
      if (!this.#lagEnds.has(end)) this.park(under, { ...lagEvent(end), status: 'pending', swept: true });
      this.#lagEnds.add(end);
    }
  }

  parkedOn(account: string): MemoryEvent[] {
    return this.#ofAccount.get(account);
  }

  /** Ends an event's own work, or cancels it. A root then waits for as long as anything is parked under it. */
  end(event: MemoryEvent, status: 'done' | 'cancelled' = 'done'): void {
    event.status = event.parent_id === null && status === 'done' ? 'waiting' : status;
    this.#ofAccount.delete(event.account ?? '', event);
    this.#ofRoot.delete(event.root_id, event);
  }

  /** Marks a waiting root as done if nothing is parked under it. Says whether it has ended. */
  settle(id: number): boolean {
    const root = this.get(id);
    if (root.status === 'waiting' && !this.#ofRoot.has(id)) root.status = 'done';
    return !isUnfinished(root);
  }

  /** Puts a pending event on the agenda. */
  schedule(event: MemoryEvent): void {
    if (event.status === 'pending') (event.swept ? this.#swept : this.#sequenced).push(event as DatedEvent);
  }

  /** The first pending event that is swept, or the first that runs in sequence. */
  next(way: 'swept' | 'sequenced'): DatedEvent | undefined {
    const heap = way === 'swept' ? this.#swept : this.#sequenced;
    while (heap.length > 0 && heap.peek()?.status !== 'pending') heap.pop();
    return heap.peek();
  }

  /** Takes the first of the sequence off the agenda. If it does not end, `schedule` it again. */
  takeNext(): void {
    this.#sequenced.pop();
  }

  #add(given: Given, id: number, root: number, parent: number | null): MemoryEvent {
    const event: MemoryEvent = {
      id,
      root_id: root,
      parent_id: parent,
      kind: given.kind,
      at: given.at,
      ordinal: given.ordinal,
      status: given.status,
      swept: given.swept ?? false,
      raisedBy: given.raisedBy ?? 'rules',
      source: given.source ?? null,
      account: given.account ?? null,
      step: given.step ?? null,
      data: given.data ?? null,
      workflow: given.workflow ?? null,
      depth: given.depth ?? 0,
      answer: null,
    };
    this.all.set(id, event);
    this.schedule(event);
    return event;
  }
}

export function isUnfinished({ status }: MemoryEvent): boolean {
  return status === 'pending' || status === 'waiting';
}

/** The order of the index that Postgres reads them by. */
function compareEvents(a: DatedEvent, b: DatedEvent): number {
  return (
    comparePoints(a, b) ||
    compareBytes(a.account ?? '', b.account ?? '') ||
    a.root_id - b.root_id ||
    compareBytes(a.step ?? '', b.step ?? '')
  );
}
