/** One transaction of the sequence: items are decided in memory, in order, then stored together. */

import type { Day, Instant } from '../../values/calendar/day.js';
import type { Write } from '../../postgres/driver/columns.js';
import type { Transaction } from '../../postgres/driver/pool.js';
import type { Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { comparePoints, type Point } from '../../rules/parameters/history.js';
import { BatchGates } from './gates.js';
import type { Bank } from '../../postgres/bank.js';
import type { Clock } from '../../postgres/clock/clock.js';
import type { Declined } from '../commands/refusals.js';
import type { DueEvent } from '../../postgres/events/continuations.js';
import { ordinalOf } from '../order.js';
import { takeEventIds, type Root } from '../../postgres/events/roots.js';
import { readSwept } from '../../postgres/events/swept.js';
import type { Work } from '../../postgres/jobs.js';
import type { Payment } from '../../postgres/ledger/payments.js';
import { readRulebook, type StoredRulebook } from '../../postgres/parameters/rulebook.js';
import type { Account } from '../runner/account.js';
import { cancels, type Cancellation, type Occasion } from '../runner/effects.js';
import { Fault, NotLoaded } from '../runner/fault.js';
import { Runner } from '../runner/runner.js';
import { sweepOf } from '../../postgres/sweep/sweep.js';
import { tellGates } from '../workflows/gates.js';
import { Instances } from '../workflows/instances.js';
import { OpenBooks } from './accounts.js';
import { BatchStore } from '../../postgres/sequence/store.js';
import { Turns } from './turns.js';

export interface BatchPlan {
  readonly clock: Clock;
  /** Where the batch begins. Sweeps before it are caught up, and the first one after it ends the batch. */
  readonly from: Point;
  readonly horizon: Instant;
  /** False where the timeline has shown that none is pending by the horizon. */
  readonly hasSweeps: boolean;
  /** Blocks have just been lifted. No other account is owed anything by a held sweep. */
  readonly frees?: boolean;
}

export class Batch {
  readonly transaction: Transaction;
  readonly bank: Bank;
  /** As the batch found it. */
  readonly clock: Clock;
  readonly today: Day;
  readonly rulebook: StoredRulebook;
  readonly books: OpenBooks;
  readonly runner: Runner;
  readonly instances: Instances;
  readonly turns: Turns;
  readonly gates = new BatchGates(this);
  readonly store = new BatchStore(this);
  /** What has been accepted, and is to be stored. A root is let go as it is sent. */
  readonly roots: Root[] = [];
  readonly payments: Payment[] = [];
  readonly declined: Declined[] = [];
  readonly ended: { readonly id: number; readonly root_id: number }[] = [];
  readonly writes: (Write | null)[] = [];
  readonly work: Work[] = [];
  now: Instant;
  /** The event that changed the bank's parameters, if one has. */
  revision: number | undefined;
  feedCursor: Point | undefined;
  /** The lags that accounts' own values have, if the batch has added to them, and where it did. */
  ownLags: { days: number[]; under: Occasion } | undefined;
  #ids: number[] = [];
  #barrier: Point | null;
  readonly #cancelled = new Map<string, Cancellation[]>();

  private constructor(
    transaction: Transaction,
    bank: Bank,
    plan: Pick<BatchPlan, 'clock' | 'from'>,
    rulebook: StoredRulebook,
    books: OpenBooks,
    barrier: Point | null,
  ) {
    this.transaction = transaction;
    this.bank = bank;
    this.clock = plan.clock;
    this.now = Math.max(plan.clock.now, plan.from.at);
    this.today = plan.clock.today;
    this.rulebook = rulebook;
    this.books = books;
    this.runner = new Runner(rulebook, (name, asker) => this.#counterparty(name, asker));
    this.turns = new Turns(bank);
    this.instances = new Instances(transaction, bank, this.today);
    this.#barrier = barrier;
  }

  /** The transaction must hold the bank's lock. */
  static async begin(transaction: Transaction, bank: Bank, plan: BatchPlan): Promise<Batch> {
    const rulebook = await readRulebook(transaction, bank, plan.clock.revision);
    const swept = plan.hasSweeps ? await readSwept(transaction, bank, plan.horizon) : [];
    const before = swept.filter((event) => comparePoints(event, plan.from) < 0);
    const next = swept[before.length] ?? null;
    const sweeps = before
      .filter(({ held }) => !held || plan.frees)
      .map((event) => sweepOf(bank, event, rulebook));
    const cascadeFollows = next !== null && next.at <= plan.clock.now;
    const books = new OpenBooks(transaction, bank, plan.clock.today, { sweeps, cascadeFollows });
    return new Batch(transaction, bank, plan, rulebook, books, next);
  }

  /** A batch that stands where this one does and is never stored, to see what one command would do. */
  trial(accounts: readonly string[]): Batch {
    const plan = { clock: this.clock, from: { at: this.now, ordinal: 0 } };
    const trial = new Batch(
      this.transaction,
      this.bank,
      plan,
      this.rulebook,
      this.books.copy(accounts),
      null,
    );
    trial.#ids = this.#ids.slice(-1);
    return trial;
  }

  /** Whether an item at this point may still join: nothing that the batch has not run stands before it. */
  reaches(point: Point): boolean {
    return this.#barrier === null || comparePoints(point, this.#barrier) < 0;
  }

  /** Something now stands at this point that only a later batch can run. */
  stopAt(point: Point): void {
    if (this.reaches(point)) this.#barrier = point;
  }

  async reserveIds(count: number): Promise<void> {
    this.addIds(await takeEventIds(this.transaction, this.bank, count - Math.min(count, this.#ids.length)));
  }

  /** Ids that were taken under the bank's lock, in rising order. */
  addIds(ids: readonly number[]): void {
    this.#ids = [...ids.toReversed(), ...this.#ids];
  }

  /** The id that the next root will have. */
  get nextId(): number {
    const id = this.#ids.at(-1);
    if (id === undefined) throw new Error('no event id was reserved');
    return id;
  }

  /** Keeps an id from any later root, if none has taken it. */
  useUpId(id: number): void {
    if (this.#ids.at(-1) === id) this.#ids.pop();
  }

  /** The occasion of a new root at the clock's instant, with one of the reserved ids. */
  newOccasion(): Occasion {
    const id = this.nextId;
    this.#ids.pop();
    const { now, today } = this;
    return { cause: id, event: id, at: now, now, today, ordinal: ordinalOf('present', id), depth: 0 };
  }

  /**
   * The occasion of a stored event. Its own id came from one of many workers, so what it changes is ordered by
   * the next reserved id instead, and among equals by the order of writing.
   */
  occasionOf({ id, root_id, at, depth }: Pick<DueEvent, 'id' | 'root_id' | 'at' | 'depth'>): Occasion {
    const { now, today } = this;
    return { cause: root_id, event: id, at, now, today, ordinal: ordinalOf('present', this.nextId), depth };
  }

  /** Runs `work` on the accounts in memory, all or nothing. A fault blocks its account. */
  async attempt(cause: number | null, work: () => void): Promise<Refusal | Fault | undefined> {
    const { draft } = this.runner;
    const mark = draft.effects.mark();
    try {
      const failure = draft.attempt(work);
      if (failure instanceof Fault)
        this.books.block({ account: failure.account, reason: failure.message, cause });
      if (failure) return failure;
    } catch (error) {
      if (!(error instanceof NotLoaded)) throw error;
      await this.books.load([error.account]);
      return this.attempt(cause, work);
    }
    const { parked, cancellations, settings } = draft.effects;
    for (const { at, ordinal } of parked.slice(mark.parked)) if (at !== null) this.stopAt({ at, ordinal });
    for (const each of cancellations.slice(mark.cancellations)) {
      this.#cancelled.set(each.account, [...(this.#cancelled.get(each.account) ?? []), each]);
    }
    for (const { key, value, occasion } of settings.slice(mark.settings))
      this.noteOwnValues({ [key]: value }, occasion);
    tellGates(this.gates, this.bank, draft.effects, mark);
    return undefined;
  }

  /** Whether an earlier item of the batch cancelled this stored continuation. */
  hasCancelled(account: string, step: string, owner: number | null): boolean {
    return this.#cancelled.get(account)?.some((each) => cancels(each, step, owner)) ?? false;
  }

  /** An account's own tracking rate may have a lag that no product has, and its end needs a cascade too. */
  noteOwnValues(values: Values, occasion: Occasion): void {
    if (!Object.values(values).some((value) => typeof value === 'object' && value !== null)) return;
    const known = this.ownLags?.days ?? this.clock.own_lags;
    const added = this.rulebook.parameters.ownLagDays(values).filter((days) => !known.includes(days));
    if (added.length === 0) return;
    this.ownLags = { days: [...known, ...added], under: occasion };
    this.stopAt({ at: this.now, ordinal: 0 });
  }

  /** A simulation's facts must not depend on which accounts a build can run, so there the asker waits too. */
  #counterparty(name: string, asker: string): Account {
    if (this.bank.clock === 'simulated' && this.books.peek(name) && this.books.isBlocked(name)) {
      throw new Fault(asker, `it needs ${name}, which is blocked`);
    }
    this.turns.check(name, asker);
    return this.books.get(name);
  }
}
