/** The gates and messages of a bank in memory. Nothing is sent, and no command waits for approval. */

import {
  ANSWERED_ORDINAL,
  GateChanges,
  isWithdrawnBy,
  nameOf,
  timerOf,
  type GateKey,
  type OpenedGate,
} from '../core/gates/changes.js';
import { answerTo, isByItsMaker, type NewMessage, type Resolution } from '../core/gates/terms.js';
import { ordinalOf } from '../core/ordinal.js';
import type { Instant } from '../values/calendar/day.js';
import { entryOf } from '../values/collections.js';
import { isUnfinished, MemoryEvents, type MemoryEvent } from './events.js';

export interface MemoryGate extends OpenedGate {
  status: 'open' | 'resolved' | 'superseded' | 'withdrawn';
  resolution: (Resolution & { readonly at: Instant }) | null;
  /** The event that waits on it, and that of its deadline or verdict. */
  readonly event: MemoryEvent;
  readonly timer: MemoryEvent | null;
}

export class MemoryGates {
  readonly all: MemoryGate[] = [];
  /** Each with the kind of gate that it waits at, if any. */
  readonly messages: (NewMessage & { readonly gateKind?: OpenedGate['kind'] })[] = [];
  readonly #events: MemoryEvents;
  readonly #ofAccount = new Map<string, MemoryGate[]>();
  readonly #byKey = new Map<string, MemoryGate>();

  constructor(events: MemoryEvents) {
    this.#events = events;
  }

  /** Oldest first. */
  about(account: string): readonly MemoryGate[] {
    return this.#ofAccount.get(account) ?? [];
  }

  /**
   * Stores what a batch did to gates, once its continuations are parked. Returns the roots that may now have
   * nothing parked under them.
   */
  store(changes: GateChanges, parked: readonly MemoryEvent[]): number[] {
    const orphaned = [...changes.closings.keys()]
      .flatMap((account) => this.about(account))
      .filter((gate) => gate.status === 'open' && !changes.resolutions.has(nameOf(keyOfGate(gate))));
    const withdrawn = changes.withdrawals.flatMap((withdrawal) =>
      this.about(withdrawal.account).filter(
        ({ context, step }) => context.cause === withdrawal.cause && isWithdrawnBy(withdrawal, step),
      ),
    );
    for (const message of changes.messages) this.messages.push(message);
    // One from a snapshot may have its answer already.
    const asking = parked.filter(({ at, answer }) => at === null || answer !== null);
    const steps = new Map(asking.map((event) => [nameOf(keyOfEvent(event)), event]));
    const opened = changes.opened.map((gate) => this.#open(gate, steps));
    const resolved = [...changes.resolutions].flatMap(([key, resolution]) => this.#resolve(key, resolution));

    const abandoned = [...orphaned, ...withdrawn, ...opened.filter(({ closed }) => closed)];
    for (const gate of abandoned) {
      if (gate.status === 'open') gate.status = 'withdrawn';
      this.#cancel(gate.event);
      this.#cancel(gate.timer);
    }
    return [...resolved, ...abandoned].map(({ context }) => context.cause);
  }

  #open(given: OpenedGate, steps: ReadonlyMap<string, MemoryEvent>): MemoryGate {
    const { kind, context, account, step, message } = given;
    const key = nameOf(keyOfGate(given));
    const place = { account, ordinal: ordinalOf('continuation') };
    const timer = timerOf(given);
    const gate: MemoryGate = {
      ...given,
      status: given.closed?.status ?? 'open',
      resolution: null,
      event:
        steps.get(key) ??
        this.#events.park(context, { ...place, kind: 'decision', status: 'waiting', at: null, step }),
      timer: timer && this.#events.park(context, { ...place, ...timer, status: 'pending' }),
    };
    this.all.push(gate);
    this.#byKey.set(key, gate);
    entryOf(this.#ofAccount, account, () => []).push(gate);
    if (message)
      this.messages.push({
        ...message,
        cause: context.cause,
        at: context.now,
        account,
        step,
        gateKind: kind,
      });
    return gate;
  }

  /** A question's step falls due with its answer, unless the batch that resolved it has run it already. */
  #resolve(key: string, resolution: Resolution & { readonly at: Instant }): MemoryGate[] {
    const gate = this.#byKey.get(key);
    if (gate?.status !== 'open' || isByItsMaker(gate.maker ?? null, resolution)) return [];
    Object.assign(gate, { status: 'resolved', resolution });
    this.#cancel(gate.timer);
    const { event } = gate;
    if (event.status === 'cancelled') return [gate];
    event.at = resolution.at;
    if (gate.kind !== 'question') this.#events.end(event);
    else {
      Object.assign(event, { ordinal: ANSWERED_ORDINAL, answer: answerTo(resolution) });
      if (event.status === 'waiting') event.status = 'pending';
      this.#events.schedule(event);
    }
    return [gate];
  }

  #cancel(event: MemoryEvent | null): void {
    if (event && isUnfinished(event)) this.#events.end(event, 'cancelled');
  }
}

export function keyOfGate({ context, account, step }: OpenedGate): GateKey {
  return { cause: context.cause, account, step };
}

function keyOfEvent({ root_id, account, step }: MemoryEvent): GateKey {
  return { cause: root_id, account: account ?? '', step: step ?? '' };
}
