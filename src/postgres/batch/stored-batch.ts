/**
 * One batch of a stored bank: the core decides it on a version of the bank, with facts loaded as it needs them, and
 * the first statement that writes takes the bank's lock and fails unless the bank is still at that version.
 */

import { setImmediate } from 'node:timers/promises';
import { sql } from 'slonik';
import { Batch } from '../../core/batch/batch.js';
import type { Appended, Settled } from '../../core/batch/changes.js';
import { lagEnds } from '../../core/lags.js';
import { onceLoaded, type Deciding } from '../../core/store.js';
import { underOneTimer } from '../../rules/guard.js';
import { comparePoints, type Point } from '../../rules/parameters/history.js';
import type { Instant } from '../../values/calendar/day.js';
import { idsOf } from '../../values/collections.js';
import { recordBlocks, retrying, type Lifted } from '../accounts/blocks.js';
import { carryToClosing } from '../accounts/last-position.js';
import type { StoredAccount } from '../accounts/read.js';
import { markFrozenByService } from '../accounts/standing.js';
import { insertAccounts, markHasSettings, updateAccounts, upsertPositions } from '../accounts/write.js';
import { storeGates } from '../gates/batch.js';
import type { Bank } from '../bank/bank.js';
import { insertInOrder } from '../changes/announcements.js';
import { Clock, updateClock } from '../clock/clock.js';
import { newVersion, replaceVersion } from '../clock/version.js';
import { customerWrites, eraseCustomers } from '../customers/store.js';
import { areUnused, insertReplies, NO_REPLIES, type FirstReplies } from '../keys/keys.js';
import type { Write } from '../driver/columns.js';
import { Conflict } from '../driver/errors.js';
import type { Transaction } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';
import { cancelContinuations, postponeContinuations, insertContinuations } from '../events/continuations.js';
import { scheduleLags } from '../events/lags.js';
import { cancelRoots, endEvents, insertRoots, settleRoots } from '../events/roots.js';
import { readSwept } from '../events/swept.js';
import { sendWork, type Work } from '../bank/jobs.js';
import { insertHoldChanges, upsertHolds } from '../holds/holds.js';
import { insertCorrections } from '../ledger/corrections.js';
import { insertPayments } from '../ledger/payments.js';
import { insertFailures, insertRefusals } from '../ledger/refusals.js';
import { readRulebook } from '../parameters/rulebook.js';
import { insertPublications, insertSettings } from '../parameters/store.js';
import { sweepOf } from '../sweep/sweep.js';
import { Loader, type Loaded } from './loader.js';

export interface BatchPlan {
  readonly clock: Clock;
  /** Where the batch begins. Sweeps before it are caught up, and the first one after it ends the batch. */
  readonly from: Point;
  readonly horizon: Instant;
  /** False where the timeline has shown that none is pending by the horizon. */
  readonly hasSweeps: boolean;
  /** Blocks that have just been lifted. No other account is owed anything by a sweep that blocks have stalled. */
  readonly lifted?: readonly Lifted[];
  /** What is known already of the bank at the clock's version. */
  readonly loaded?: Loaded;
  /** What the batch's idempotency keys have been used for. */
  readonly firstReplies?: FirstReplies;
  /** Keys that are presumed to be new, in a batch that follows another and has read nothing. */
  readonly presumedKeys?: readonly string[];
  /** How many ids to take beyond those that are lacking. */
  readonly spareIds?: number;
}

export class StoredBatch {
  readonly transaction: Transaction;
  readonly bank: Bank;
  readonly loader: Loader;
  readonly core: Batch;
  /** The bank's, once this has committed. */
  readonly version = newVersion();
  readonly #plan: BatchPlan;
  #hasWritten = false;

  private constructor(transaction: Transaction, bank: Bank, plan: BatchPlan, loader: Loader, core: Batch) {
    this.transaction = transaction;
    this.bank = bank;
    this.#plan = plan;
    this.loader = loader;
    this.core = core;
  }

  static async begin(transaction: Transaction, bank: Bank, plan: BatchPlan): Promise<StoredBatch> {
    const {
      clock,
      lifted = [],
      loaded = { accounts: new Map(), eventIds: [] },
      firstReplies = NO_REPLIES,
    } = plan;
    const rulebook = await readRulebook(transaction, bank, clock.revision);
    const swept = plan.hasSweeps ? await readSwept(transaction, bank, plan.horizon) : [];
    const before = swept.filter((event) => comparePoints(event, plan.from) < 0);
    const barrier = swept[before.length] ?? null;
    const loader = new Loader(transaction, bank, {
      ...loaded,
      today: clock.today,
      sweeps: before
        .filter(({ stalled }) => !stalled || lifted.length > 0)
        .map((event) => sweepOf(bank, event, rulebook)),
      cascadeFollows: barrier !== null && barrier.at <= clock.now,
      firstReplies,
      spareIds: plan.spareIds ?? 0,
    });
    const core = new Batch({
      bank,
      store: loader,
      blocks: loader.blocks,
      rulebook,
      now: Math.max(clock.now, plan.from.at),
      today: clock.today,
      ownLags: clock.own_lags,
      idsSkipped: clock.ids_skipped,
      barrier,
    });
    return new StoredBatch(transaction, bank, plan, loader, core);
  }

  /** Has the core decide, loading whatever it lacks. At each pause, Postgres stores one part while the next is decided. */
  async decide<Result>(deciding: Deciding<Result>, paused?: () => void): Promise<Result> {
    for (;;) {
      const { done, value } = stepOf(this.bank, deciding);
      if (done) return value;
      if (value !== 'pause') await value.load();
      else {
        await this.#write(appends(this.bank, this.core.changes.takeAppended()));
        // The driver reaches the socket only once this turn of the event loop ends.
        await setImmediate();
        paused?.();
      }
    }
  }

  /** The same, for one piece of work. */
  run<Result>(work: (batch: Batch) => Result): Promise<Result> {
    return this.decide(onceLoaded(() => work(this.core)));
  }

  /** Stores all that has been decided, with the caller's own `writes`. `wakes` are the jobs that it knows to be due. */
  async store(writes: readonly (Write | null)[] = [], wakes: readonly Work[] = []): Promise<void> {
    const { transaction, bank, core } = this;
    const { changes, now } = core;
    const settled = core.settle();
    const emptied = [...settled.emptied];

    let ending = [endEvents(bank, idsOf(changes.ended)), postponeContinuations(bank, changes.postponed)];
    if (changes.effects.cancellations.length > 0) {
      // A cancellation reaches neither what has just run nor what is about to be parked.
      await this.#write(ending);
      ending = [];
      for (const root of await cancelContinuations(transaction, bank, changes.effects.cancellations))
        emptied.push(root);
    }
    await this.#write([
      ...ending,
      ...writesOf(bank, this.#plan.clock, core, settled),
      ...customerWrites(bank, core),
      ...writes,
    ]);
    await eraseCustomers(transaction, bank, core);
    await settleRoots(transaction, bank, [
      ...emptied,
      ...(await storeGates(transaction, bank, changes.gates)),
    ]);
    await recordBlocks(transaction, bank, [...core.accounts.blocks.values()], this.#plan.lifted);

    // A change that is due at once gets its job here. The coordinator sends the others when their instants come.
    const due = changes.raised.filter(({ at }) => at <= now);
    const work = due.map(({ id, swept }): Work =>
      swept ? { kind: 'root', event: id } : { kind: 'sequence' },
    );
    await sendWork(transaction, bank, [...work, ...wakes]);
  }

  async #write(writes: readonly (Write | null)[]): Promise<void> {
    const { transaction, bank } = this;
    if (this.#hasWritten) return writeTogether(transaction, writes);
    this.#hasWritten = true;
    const { clock, presumedKeys = [] } = this.#plan;
    const presumed = presumedKeys.length > 0 ? areUnused(bank, presumedKeys) : sql.fragment`true`;
    await writeTogether(transaction, writes, replaceVersion(bank, clock.version, this.version, presumed));
  }
}

/** When each bank's rules last ran for too long. */
const stoppedAt = new WeakMap<Bank, number>();

/** For this long afterwards, each call of a plugin's rule is timed alone, so that the one at fault is found. */
const TIMED_SINGLY_MS = 60_000;

/** A timer costs far more than a rule, so one covers all the plugins' rules up to the next look-up or pause. */
function stepOf<Result>(bank: Bank, deciding: Deciding<Result>): ReturnType<Deciding<Result>['next']> {
  const isSuspect = performance.now() - (stoppedAt.get(bank) ?? -Infinity) < TIMED_SINGLY_MS;
  if (!bank.catalogue.hasPlugins || isSuspect) return deciding.next();
  const step = underOneTimer(() => deciding.next());
  if (step) return step;
  stoppedAt.set(bank, performance.now());
  throw new Conflict('the rules ran for too long, and the batch was stopped');
}

function appends(bank: Bank, { roots, postings, payments, announcements }: Appended): (Write | null)[] {
  return [
    insertRoots(bank, roots),
    ...insertInOrder(bank, postings, announcements),
    insertPayments(bank, payments),
  ];
}

/** They change different rows, so they make one statement. */
function writesOf(
  bank: Bank,
  clock: Clock,
  { changes, now, today, rulebook }: Batch,
  settled: Settled,
): (Write | null)[] {
  const { revision, lastRow, ownLags, opened } = changes;
  // An account that was blocked before its day began has no position, and one would claim that its rules had run.
  const positions = settled.positions.filter((account) => (account as StoredAccount).version !== null);
  const withOwnSettings = changes.settings
    .filter(({ scope }) => scope === 'account')
    .map(({ subject }) => subject);
  return [
    ...appends(bank, settled),
    insertContinuations(bank, settled.parked),
    upsertHolds(bank, changes.holds),
    insertHoldChanges(bank, changes.holdChanges),
    insertCorrections(bank, changes.corrections),
    insertSettings(bank, settled.settings),
    insertPublications(bank, changes.publications),
    cancelRoots(bank, changes.withdrawn),
    insertAccounts(bank, today, opened),
    updateAccounts(bank, today, settled.standings),
    markHasSettings(bank, withOwnSettings),
    upsertPositions(bank, today, [...positions, ...opened.map(({ account }) => account)]),
    ...[...changes.serviceFreezes].map(([{ id }, isSo]) => markFrozenByService(bank, id, isSo)),
    ...[...changes.setAside].map(([account, day]) => carryToClosing(bank, account, day, today)),
    // Its retry finds nothing owed, and lifts the block. Any account that was waiting for it can then go on too.
    changes.freesBlocked ? retrying(bank) : null,
    insertRefusals(bank, changes.refusals),
    insertFailures(bank, changes.effects.failures),
    insertReplies(bank, changes.replies),
    updateClock(bank, {
      now: now === clock.now ? undefined : now,
      revision,
      stagedCursor: lastRow,
      ownLags: ownLags?.days,
    }),
    ownLags ? scheduleLags(bank, ownLags.under, lagEnds(rulebook, ownLags.days, ownLags.under.now)) : null,
  ];
}
