/**
 * A batch: commands, a scenario's rows and continuations, decided one after another on the accounts as they stand,
 * for a store to keep together. It does no I/O. It asks its store for facts, and gathers its changes as data.
 */

import { comparePoints, type Point } from '../../rules/parameters/history.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { listOf } from '../../values/collections.js';
import { Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import type { BankConfig, RecordedRulebook } from '../bank.js';
import { GateChanges } from '../gates/changes.js';
import { ordinalOf, ordinalOfRoot, type Rank } from '../ordinal.js';
import type { Block, DueEvent, Origin, Root } from '../record.js';
import type { Account } from '../runner/account.js';
import { cancels, type Cancellation, type EventContext, type Parked } from '../runner/effects.js';
import { Fault } from '../runner/fault.js';
import { Runner } from '../runner/runner.js';
import { Counter, type AnswerOf, type Store } from '../store.js';
import { tellGates } from '../workflows/gates.js';
import { Instances } from '../workflows/instances.js';
import { BatchAccounts } from './accounts.js';
import { BatchCustomers } from './customers.js';
import { BatchChanges, type Settled } from './changes.js';
import { Keys } from './keys.js';
import { WaitingOrder } from './waiting-order.js';

/** Where a bank stands as a batch begins. */
export interface BatchStart {
  readonly bank: BankConfig;
  readonly store: Store;
  readonly rulebook: RecordedRulebook;
  readonly now: Instant;
  readonly today: Day;
  /** The lags, in days, that accounts' own values have. */
  readonly ownLags: readonly number[];
  /** How many event ids the jumps after restores have passed over. */
  readonly idsSkipped: number;
  /** The next sweep, which the batch must not pass. */
  readonly barrier: Point | null;
  /** Where the store notes the accounts that fail as it brings them up to the present. */
  readonly blocks?: Map<string, Block>;
}

/** A barrier that nothing more gets past. */
export const BEFORE_ALL: Point = { at: -Infinity, ordinal: 0 };

export class Batch {
  readonly bank: BankConfig;
  readonly store: Store;
  readonly rulebook: RecordedRulebook;
  readonly today: Day;
  readonly changes: BatchChanges;
  readonly accounts: BatchAccounts;
  readonly customers: BatchCustomers;
  readonly runner: Runner;
  readonly instances: Instances;
  readonly keys: Keys;
  readonly waiting = new WaitingOrder();
  now: Instant;

  readonly #start: BatchStart;
  #barrier: Point | null;
  readonly #cancelled = new Map<string, Cancellation[]>();

  constructor(start: BatchStart) {
    const { bank, store, rulebook } = start;
    this.bank = bank;
    this.store = store;
    this.rulebook = rulebook;
    this.now = start.now;
    this.today = start.today;
    this.runner = new Runner(rulebook, (name, asker) => this.#counterparty(name, asker));
    this.runner.draft.keepsPostings = store.keepsPostings ?? true;
    this.runner.draft.announces = store.keepsAnnouncements ?? false;
    this.changes = new BatchChanges(this.runner.draft.effects, new GateChanges(this));
    this.accounts = new BatchAccounts(store, this.changes.opened, start.blocks ?? new Map<string, Block>());
    this.customers = new BatchCustomers(store);
    this.instances = new Instances(store, this.today);
    this.keys = new Keys((key) => store.read('key', key), this.changes.replies);
    this.#start = start;
    this.#barrier = start.barrier;
  }

  /** A batch that stands where this one does and is never stored, to see what one command would do. */
  trial(): Batch {
    const copyOf = (name: string): AnswerOf<'account'> => {
      const account = this.accounts.peek(name);
      return account && { ...account, blocked: this.accounts.isBlocked(name) };
    };
    const store: Store = {
      read: (kind, key) => {
        if (kind === 'account') return copyOf(key as string);
        if (kind === 'customer') return this.customers.peek(key as string);
        const changed = kind === 'hold' ? this.changes.holds.get(key as number) : undefined;
        return changed ?? this.store.read(kind, key);
      },
      eventIds: new Counter(this.store.eventIds.peek()),
      gateIds: new Counter(),
    };
    return new Batch({ ...this.#start, store, now: this.now, blocks: undefined });
  }

  /** The first point that only a later batch can run. */
  get barrier(): Point | null {
    return this.#barrier;
  }

  /** Whether an item at this point may still join: nothing that the batch has not run stands before it. */
  reaches(point: Point): boolean {
    return this.#barrier === null || comparePoints(point, this.#barrier) < 0;
  }

  stopAt(point: Point): void {
    if (this.reaches(point)) this.#barrier = point;
  }

  /** The context of the next root, at the clock's instant. Its id is used up only if the root is added. */
  nextContext(): EventContext {
    const id = this.store.eventIds.peek();
    const { now, today } = this;
    return { cause: id, event: id, at: now, now, today, ordinal: ordinalOf('present', id), depth: 0 };
  }

  /**
   * The context of a stored event. Its own id came from one of many workers, so what it changes is ordered by
   * the next root's id instead, and among equals by the order of writing.
   */
  contextOf({ id, root_id, at, depth }: Pick<DueEvent, 'id' | 'root_id' | 'at' | 'depth'>): EventContext {
    const { now, today, ordinal } = this.nextContext();
    return { cause: root_id, event: id, at, now, today, ordinal, depth };
  }

  /** Adds the root of `nextContext`, which is done when the batch commits, unless it says otherwise or waits. */
  addRoot(fields: RootFields, { raisedBy, source }: Origin): Root {
    const id = this.store.eventIds.take();
    const { kind, account, data, workflow, swept, status = 'done', at = this.now, rank = 'present' } = fields;
    const ordinal = ordinalOfRoot(rank, id, this.#start.idsSkipped);
    const root = { id, kind, at, ordinal, status, swept, raisedBy, source, account, data, workflow };
    this.changes.addRoot(root);
    return root;
  }

  /** Runs `work` on the accounts, all or nothing. A fault blocks its account. */
  attempt(cause: number | null, work: () => void): Refusal | Fault | undefined {
    const { draft } = this.runner;
    const mark = draft.effects.mark();
    const failure = draft.attempt(work, mark);
    if (failure instanceof Fault)
      this.accounts.block({ account: failure.account, reason: failure.message, cause });
    if (failure) return failure;

    const { parked, cancellations, settings, messages } = draft.effects;
    let hasQuestion = false;
    for (let index = mark.parked; index < parked.length; index += 1) {
      const { at, ordinal } = parked[index] as Parked;
      if (at === null) hasQuestion = true;
      else if (!this.#barrier || at <= this.#barrier.at) this.stopAt({ at, ordinal });
    }
    // Most work only posts and parks.
    const isMore =
      cancellations.length > mark.cancellations ||
      settings.length > mark.settings ||
      messages.length > mark.messages;
    if (!hasQuestion && !isMore) return undefined;
    for (const each of cancellations.slice(mark.cancellations))
      listOf(this.#cancelled, each.account).push(each);
    for (const { key, value, context } of settings.slice(mark.settings))
      this.noteOwnValues({ [key]: value }, context);
    tellGates(this.changes.gates, this.bank, draft.effects, mark);
    return undefined;
  }

  /** Whether an earlier item of the batch cancelled this stored continuation. */
  hasCancelled(account: string, step: string, owner: number | null): boolean {
    if (this.#cancelled.size === 0) return false;
    return this.#cancelled.get(account)?.some((each) => cancels(each, step, owner)) ?? false;
  }

  /** An account's own tracking rate may have a lag that no product has, and its end needs a cascade too. */
  noteOwnValues(values: Values, context: EventContext): void {
    if (!Object.values(values).some((value) => typeof value === 'object' && value !== null)) return;
    const known = this.changes.ownLags?.days ?? this.#start.ownLags;
    const added = this.rulebook.parameters.ownLagDays(values).filter((days) => !known.includes(days));
    if (added.length === 0) return;
    this.changes.ownLags = { days: [...known, ...added], under: context };
    this.stopAt({ at: this.now, ordinal: 0 });
  }

  /** Ends the batch. */
  settle(): Settled {
    return Object.assign(this.changes.settle(), this.accounts.changed());
  }

  /** A simulation's facts must not depend on which accounts a build can run, so there the asker waits too. */
  awaitTurn(name: string, asker: string): void {
    if (this.bank.clock === 'simulated' && this.accounts.peek(name) && this.accounts.isBlocked(name))
      throw new Fault(asker, `it needs ${name}, which is blocked`);
    this.waiting.check(name, asker);
  }

  #counterparty(name: string, asker: string): Account {
    this.awaitTurn(name, asker);
    return this.accounts.get(name);
  }
}

export interface RootFields extends Pick<Root, 'kind'>, Partial<Omit<Root, 'id' | 'kind' | 'ordinal'>> {
  /** Its place among the others at its instant. By default, after all that was there. */
  readonly rank?: Rank;
}
