/** The events of a bank in memory, and its agenda: which of them are pending, in the order that they run. */

import { lagEvent } from '../core/lags.js';
import type { EventStatus, Root } from '../core/record.js';
import type { EventContext } from '../core/runner/effects.js';
import { Counter } from '../core/store.js';
import { comparePoints, type Point } from '../rules/parameters/history.js';
import type { Answer } from '../rules/workflow.js';
import type { Instant } from '../values/calendar/day.js';
import { compareBytes, entryOf, listOf } from '../values/collections.js';
import { Agenda } from './agenda.js';
import TinyQueue from 'tinyqueue';
import type { VainTry } from '../core/due/vain-try.js';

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
  /** For a continuation, its root; for a root, how many continuations under it have yet to run. */
  readonly root: MemoryEvent | null;
  unfinished: number;
  /** The list of continuations that it waits in. A root has the list that it last parked one in. */
  parkedOnAccount: MemoryEvent[] | null;
  lastParkedOn: string | null;
  vainTry: VainTry | null;
}

type Given = Pick<MemoryEvent, 'at' | 'ordinal' | 'status'> & Partial<MemoryEvent>;

/** An event that has an instant. */
export type DatedEvent = MemoryEvent & Point;

export class MemoryEvents {
  readonly ids: Counter;
  /** By id. A bank that keeps only its closes has roots alone here, and only those that something may yet ask for. */
  readonly all = new Map<number, MemoryEvent>();
  readonly #swept = new TinyQueue<DatedEvent>([], comparePoints);
  readonly #sequenced = new Agenda<DatedEvent>(compareEvents);
  /** Continuations that have yet to run, but for standing orders'. */
  readonly #ofAccount = new Map<string, MemoryEvent[]>();
  /** By account and root: each standing order has a list of its own, since an account may have any number. */
  readonly #ofOrders = new Map<string, Map<number, MemoryEvent[]>>();
  readonly #lagEnds = new Set<Instant>();
  readonly #keepsAll: boolean;

  constructor(keepsAll: boolean, firstId: number) {
    this.ids = new Counter(firstId);
    this.#keepsAll = keepsAll;
  }

  get(id: number): MemoryEvent {
    const event = this.all.get(id);
    if (!event) throw new Error(`there is no event ${id}`);
    return event;
  }

  addRoot(root: Root): MemoryEvent {
    return this.#add(root.kind, root, root.id, null, null);
  }

  /** A continuation of the event that is running on this context. */
  park({ cause, event }: Pick<EventContext, 'cause' | 'event'>, given: Given): MemoryEvent {
    const root = this.get(cause);
    const parked = this.#add(given.kind ?? 'continuation', given, this.ids.take(), root, event);
    if (isUnfinished(parked)) {
      const account = parked.account ?? '';
      if (!root.parkedOnAccount || root.lastParkedOn !== account) {
        root.parkedOnAccount =
          root.kind === 'standing_order'
            ? listOf(
                entryOf(this.#ofOrders, account, () => new Map<number, MemoryEvent[]>()),
                root.id,
              )
            : listOf(this.#ofAccount, account);
        root.lastParkedOn = account;
      }
      (parked.parkedOnAccount = root.parkedOnAccount).push(parked);
      root.unfinished += 1;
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

  /** In the order that they were parked. */
  parkedOn(account: string): MemoryEvent[] {
    const parked = [...(this.#ofAccount.get(account) ?? [])];
    const orders = this.#ofOrders.get(account);
    return orders ? [parked, ...orders.values()].flat().sort((a, b) => a.id - b.id) : parked;
  }

  /** Those of them that one root has. */
  parkedUnder(root: number, account: string): MemoryEvent[] {
    const parked = this.#ofOrders.get(account)?.get(root) ?? this.#ofAccount.get(account) ?? [];
    return parked.filter(({ root_id }) => root_id === root);
  }

  /** The continuations that are due at any of these instants. */
  parkedFor(instants: ReadonlySet<Instant | null>): MemoryEvent[] {
    return [this.#ofAccount, ...this.#ofOrders.values()].flatMap((lists) =>
      [...lists.values()].flatMap((parked) => parked.filter(({ at }) => instants.has(at))),
    );
  }

  /** For when some that are on the agenda have been given other instants. */
  reorder(): void {
    this.#sequenced.reorder();
  }

  /** Ends an event's own work, or cancels it. A root then waits for as long as anything is parked under it. */
  end(event: MemoryEvent, status: 'done' | 'cancelled' = 'done'): void {
    event.status = event.parent_id === null && status === 'done' ? 'waiting' : status;
    if (!event.root) return;
    const parked = event.parkedOnAccount ?? [];
    const index = parked.indexOf(event);
    if (index < 0) return;
    for (let each = index + 1; each < parked.length; each += 1)
      parked[each - 1] = parked[each] as MemoryEvent;
    parked.pop();
    event.root.unfinished -= 1;
  }

  /** The event that the core has just run, of which it may have had only a copy. */
  ran({ id, parkedOnAccount }: Pick<MemoryEvent, 'id'> & Partial<MemoryEvent>): MemoryEvent {
    if (parkedOnAccount) for (const each of parkedOnAccount) if (each.id === id) return each;
    return this.get(id);
  }

  /** Marks a waiting root as done if nothing is parked under it. Says whether it has ended. */
  settle(id: number): boolean {
    const root = this.all.get(id);
    if (!root) return true;
    if (root.status === 'waiting' && root.unfinished === 0) {
      root.status = 'done';
      if (root.kind === 'standing_order') this.#ofOrders.get(root.lastParkedOn ?? '')?.delete(id);
      root.parkedOnAccount = null;
    }
    return !isUnfinished(root);
  }

  /** Puts a pending event on the agenda. */
  schedule(event: MemoryEvent): void {
    if (event.status === 'pending') (event.swept ? this.#swept : this.#sequenced).push(event as DatedEvent);
  }

  /** The first pending event that is swept, or the first that runs in sequence. */
  next(way: 'swept' | 'sequenced'): DatedEvent | undefined {
    const heap = way === 'swept' ? this.#swept : this.#sequenced;
    for (;;) {
      const first = heap.peek();
      if (!first || first.status === 'pending') return first;
      heap.pop();
    }
  }

  /** Takes the first of the sequence off the agenda. If it does not end, `schedule` it again. */
  takeNext(): void {
    this.#sequenced.pop();
  }

  #add(kind: string, given: Given, id: number, root: MemoryEvent | null, parent: number | null): MemoryEvent {
    const event: MemoryEvent = {
      id,
      root_id: root ? root.id : id,
      parent_id: parent,
      kind,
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
      root,
      unfinished: 0,
      parkedOnAccount: null,
      lastParkedOn: null,
      vainTry: null,
    };
    if (this.#keepsAll || !root) this.all.set(id, event);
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
    // Spelt out, since `comparePoints` meets points of too many shapes to be quick.
    (a.at === b.at ? a.ordinal - b.ordinal : a.at < b.at ? -1 : 1) ||
    compareBytes(a.account ?? '', b.account ?? '') ||
    a.root_id - b.root_id ||
    compareBytes(a.step ?? '', b.step ?? '')
  );
}
