/** One transaction of the sequence: items are decided in memory, in order, then stored together. */

import { setImmediate } from 'node:timers/promises';
import type { Day, Instant } from '../../calendar/day.js';
import { writeTogether, type Write } from '../../db/columns.js';
import type { Transaction } from '../../db/pool.js';
import type { Refusal } from '../../rules/errors.js';
import type { Values } from '../../rules/json.js';
import { comparePoints, type Point } from '../../rules/parameters/history.js';
import { recordBlocks, type Lifted } from '../accounts/blocks.js';
import { insertAccounts, updateAccounts, upsertPositions } from '../accounts/write.js';
import { BatchGates } from '../approvals/batch-gates.js';
import { storeGates } from '../approvals/store.js';
import type { Bank } from '../bank.js';
import { updateClock, type Clock } from '../clock/clock.js';
import {
  cancelContinuations,
  insertContinuations,
  parkedRows,
  type DueEvent,
} from '../events/continuations.js';
import { scheduleLags } from '../events/lags.js';
import { ordinalOf } from '../events/order.js';
import { endEvents, insertRoots, settleRoots, takeEventIds, type Root } from '../events/roots.js';
import { readSwept } from '../events/swept.js';
import { sendWork, type Work } from '../jobs.js';
import { insertPayments, type Payment } from '../ledger/payments.js';
import { insertPostings } from '../ledger/postings.js';
import { readRulebook, type StoredRulebook } from '../parameters/rulebook.js';
import { insertSettings } from '../parameters/store.js';
import type { Account } from '../runner/account.js';
import { cancels, type Cancellation, type Occasion } from '../runner/effects.js';
import { Fault, NotLoaded } from '../runner/fault.js';
import { Runner } from '../runner/runner.js';
import { sweepOf } from '../sweep/sweep.js';
import { tellGates } from '../workflows/gates.js';
import { Instances } from '../workflows/instances.js';
import { OpenBooks } from './open-books.js';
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
  readonly today: Day;
  readonly rulebook: StoredRulebook;
  readonly books: OpenBooks;
  readonly runner: Runner;
  readonly instances: Instances;
  readonly turns: Turns;
  readonly gates = new BatchGates(this);
  /** What has been accepted, to be stored by `flush`. */
  readonly roots: Root[] = [];
  readonly payments: Payment[] = [];
  readonly ended: { readonly id: number; readonly root_id: number }[] = [];
  readonly writes: (Write | null)[] = [];
  readonly work: Work[] = [];
  now: Instant;
  /** The event that changed the bank's parameters, if one has. */
  revision: number | undefined;
  feedCursor: Point | undefined;
  readonly #clock: Clock;
  #ids: number[] = [];
  #sent = { roots: 0, postings: 0, payments: 0, parked: 0 };
  #sending: Promise<void> | undefined;
  #barrier: Point | null;
  #ownLags: { days: number[]; under: Occasion } | undefined;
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
    this.#clock = plan.clock;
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
    const plan = { clock: this.#clock, from: { at: this.now, ordinal: 0 } };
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
    const ids = await takeEventIds(this.transaction, this.bank, count - Math.min(count, this.#ids.length));
    this.#ids = [...ids.reverse(), ...this.#ids];
  }

  /** The occasion of a new root at the clock's instant, with one of the reserved ids. */
  newOccasion(): Occasion {
    const id = this.#ids.pop();
    if (id === undefined) throw new Error('no event id was reserved');
    const { now, today } = this;
    return { cause: id, event: id, at: now, now, today, ordinal: ordinalOf('present', id), depth: 0 };
  }

  /**
   * The occasion of a stored event. Its own id came from one of many workers, so what it changes is ordered by
   * the next reserved id instead, and among equals by the order of writing.
   */
  occasionOf({ id, root_id, at, depth }: Pick<DueEvent, 'id' | 'root_id' | 'at' | 'depth'>): Occasion {
    const next = this.#ids.at(-1);
    if (next === undefined) throw new Error('no event id was reserved');
    const { now, today } = this;
    return { cause: root_id, event: id, at, now, today, ordinal: ordinalOf('present', next), depth };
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
      await this.#sending;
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

  /** Waits for what was sent ahead, after which the transaction is free for a read. */
  async settle(): Promise<void> {
    await this.#sending;
  }

  /** Whether an earlier item of the batch cancelled this stored continuation. */
  hasCancelled(account: string, step: string, owner: number | null): boolean {
    return this.#cancelled.get(account)?.some((each) => cancels(each, step, owner)) ?? false;
  }

  /** An account's own tracking rate may have a lag that no product has, and its end needs a cascade too. */
  noteOwnValues(values: Values, occasion: Occasion): void {
    if (!Object.values(values).some((value) => typeof value === 'object' && value !== null)) return;
    const known = this.#ownLags?.days ?? this.#clock.own_lags;
    const added = this.rulebook.parameters.ownLagDays(values).filter((days) => !known.includes(days));
    if (added.length === 0) return;
    this.#ownLags = { days: [...known, ...added], under: occasion };
    this.stopAt({ at: this.now, ordinal: 0 });
  }

  /**
   * Sends the roots, postings and payments so far, and does not wait for them, so that Postgres stores one
   * part of a long batch while the next is decided.
   */
  async sendAhead(): Promise<void> {
    const { parked } = this.runner.draft.effects;
    const writes = this.#unsent(
      new Set(parked.slice(this.#sent.parked).map(({ occasion }) => occasion.cause)),
    );
    await this.#sending;
    this.#sending = writeTogether(this.transaction, writes);
    this.#sending.catch(() => undefined);
    // The driver reaches the socket only once this turn of the event loop ends.
    await setImmediate();
  }

  /** `unfinished` are roots that may have something parked under them. */
  #unsent(unfinished: ReadonlySet<number>): (Write | null)[] {
    const { bank, roots, payments } = this;
    const { postings, parked } = this.runner.draft.effects;
    const sent = this.#sent;
    this.#sent = {
      roots: roots.length,
      postings: postings.length,
      payments: payments.length,
      parked: parked.length,
    };
    const asStored = (root: Root): Root =>
      root.status === 'done' && (unfinished.has(root.id) || this.gates.roots.has(root.id))
        ? { ...root, status: 'waiting' }
        : root;
    return [
      insertRoots(bank, roots.slice(sent.roots).map(asStored)),
      insertPostings(bank, postings.slice(sent.postings)),
      insertPayments(bank, payments.slice(sent.payments)),
    ];
  }

  /** Stores everything, with one statement for all the tables where it can. */
  async flush(lifted: readonly Lifted[] = []): Promise<void> {
    const { transaction, bank, today } = this;
    const { effects } = this.runner.draft;
    const parked = parkedRows(effects);
    await this.#sending;
    const under = this.#ownLags?.under;
    const waiting = new Set(
      parked.filter((row) => row.status !== 'cancelled').map((row) => row.occasion.cause),
    );
    const unsettled = new Set(this.ended.map(({ root_id }) => root_id));
    if (under) unsettled.add(under.cause);
    for (const { status, occasion } of parked) if (status === 'cancelled') unsettled.add(occasion.cause);
    let ending = endEvents(
      bank,
      this.ended.map(({ id }) => id),
    );
    if (effects.cancellations.length > 0) {
      // A cancellation reaches neither what has just run nor what is about to be parked.
      await writeTogether(transaction, [ending]);
      ending = null;
      for (const root of await cancelContinuations(transaction, bank, effects.cancellations))
        unsettled.add(root);
    }
    const { positions, standings } = this.books.changed();
    const decided = { scope: 'account', decidedBy: 'rules' } as const;
    await writeTogether(transaction, [
      ending,
      ...this.#unsent(new Set([...waiting, ...unsettled])),
      insertContinuations(bank, parked),
      insertAccounts(bank, today, this.books.opened),
      updateAccounts(bank, today, standings),
      upsertPositions(bank, today, positions),
      insertSettings(
        bank,
        effects.settings.map((each) => ({
          ...each,
          ...decided,
          subject: each.account.name,
          decidedAt: each.at,
        })),
      ),
      this.#lags(),
      this.#clockChange(),
      ...this.writes,
    ]);
    const released = await storeGates(transaction, bank, this.gates);
    await settleRoots(transaction, bank, [
      ...[...unsettled].filter((root) => !waiting.has(root)),
      ...released,
    ]);
    await recordBlocks(transaction, bank, [...this.books.blocks.values()], lifted);
    await sendWork(transaction, bank, this.work);
  }

  #lags(): Write | null {
    if (!this.#ownLags) return null;
    const { days, under } = this.#ownLags;
    return scheduleLags(this.bank, this.rulebook, days, {
      id: under.event,
      root_id: under.cause,
      at: under.now,
    });
  }

  #clockChange(): Write | null {
    const { revision, feedCursor } = this;
    const now = this.now === this.#clock.now ? undefined : this.now;
    return updateClock(this.bank, { now, revision, feedCursor, ownLags: this.#ownLags?.days });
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
