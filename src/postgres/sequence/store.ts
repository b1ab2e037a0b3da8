/** Stores what a batch has decided, in as few statements as can be. */

import { setImmediate } from 'node:timers/promises';
import type { Write } from '../driver/columns.js';
import { writeTogether } from '../driver/together.js';
import { recordBlocks, type Lifted } from '../accounts/blocks.js';
import { insertAccounts, updateAccounts, upsertPositions } from '../accounts/write.js';
import { storeGates } from '../approvals/store.js';
import { updateClock } from '../clock/clock.js';
import {
  cancelContinuations,
  insertContinuations,
  parkedRows,
  type ParkedRow,
} from '../events/continuations.js';
import { scheduleLags } from '../events/lags.js';
import { endEvents, insertRoots, settleRoots, type Root } from '../events/roots.js';
import { sendWork } from '../jobs.js';
import { insertFailures, insertPayments } from '../ledger/payments.js';
import { insertPostings } from '../ledger/postings.js';
import { insertSettings, type DecidedSetting } from '../parameters/store.js';
import type { OwnSetting } from '../../core/runner/effects.js';
import type { Batch } from '../../core/batch/batch.js';

export class BatchStore {
  readonly #batch: Batch;
  #sent = { postings: 0, payments: 0, parked: 0 };

  constructor(batch: Batch) {
    this.#batch = batch;
  }

  /**
   * Sends the roots, postings and payments so far. A pipeline does not wait for them, so Postgres stores one
   * part of a long batch while the next is decided.
   */
  async sendAhead(): Promise<void> {
    const parked = this.#batch.runner.draft.effects.parked.slice(this.#sent.parked);
    const writes = this.#unsent(new Set(parked.map(({ occasion }) => occasion.cause)));
    await writeTogether(this.#batch.transaction, writes);
    // The driver reaches the socket only once this turn of the event loop ends.
    await setImmediate();
  }

  /** Stores all that is left. `lifted` are the blocks that the batch began by lifting. */
  async flush(lifted: readonly Lifted[] = []): Promise<void> {
    const batch = this.#batch;
    const { transaction, bank, books } = batch;
    const { effects } = batch.runner.draft;
    const parked = parkedRows(effects);
    const waiting = new Set(causesOf(parked, (row) => row.status !== 'cancelled'));
    const unsettled = new Set([
      ...batch.ended.map(({ root_id }) => root_id),
      ...causesOf(parked, (row) => row.status === 'cancelled'),
      ...(batch.ownLags ? [batch.ownLags.under.cause] : []),
    ]);
    const endedIds = batch.ended.map(({ id }) => id);
    let ending = endEvents(bank, endedIds);
    if (effects.cancellations.length > 0) {
      // A cancellation reaches neither what has just run nor what is about to be parked.
      await writeTogether(transaction, [ending]);
      ending = null;
      for (const root of await cancelContinuations(transaction, bank, effects.cancellations))
        unsettled.add(root);
    }
    const writes = [
      ending,
      ...this.#unsent(new Set([...waiting, ...unsettled])),
      insertContinuations(bank, parked),
      insertSettings(bank, effects.settings.map(decidedByRules)),
      insertFailures(bank, effects.failures),
      ...accountWrites(batch),
      ...clockWrites(batch),
      ...batch.writes,
    ];
    await writeTogether(transaction, writes);
    const released = await storeGates(transaction, bank, batch.gates);
    const emptied = [...unsettled].filter((root) => !waiting.has(root));
    await settleRoots(transaction, bank, [...emptied, ...released]);
    await recordBlocks(transaction, bank, [...books.blocks.values()], lifted);
    await sendWork(transaction, bank, batch.work);
  }

  /** `unfinished` are roots that may have something parked under them. */
  #unsent(unfinished: ReadonlySet<number>): (Write | null)[] {
    const { bank, roots, payments, gates, runner } = this.#batch;
    const { postings, parked } = runner.draft.effects;
    const sent = this.#sent;
    this.#sent = {
      postings: postings.length,
      payments: payments.length,
      parked: parked.length,
    };
    const waits = ({ id, status }: Root): boolean =>
      status === 'done' && (unfinished.has(id) || gates.roots.has(id));
    const asStored = (root: Root): Root => (waits(root) ? { ...root, status: 'waiting' } : root);
    return [
      insertRoots(bank, roots.splice(0).map(asStored)),
      insertPostings(bank, postings.slice(sent.postings)),
      insertPayments(bank, payments.slice(sent.payments)),
    ];
  }
}

function causesOf(parked: readonly ParkedRow[], which: (row: ParkedRow) => boolean): number[] {
  return parked.filter(which).map(({ occasion }) => occasion.cause);
}

function decidedByRules(setting: OwnSetting): DecidedSetting {
  return {
    ...setting,
    scope: 'account',
    subject: setting.account.name,
    decidedAt: setting.at,
    decidedBy: 'rules',
  };
}

function accountWrites({ bank, today, books }: Batch): (Write | null)[] {
  const { positions, standings } = books.changed();
  return [
    insertAccounts(bank, today, books.opened),
    updateAccounts(bank, today, standings),
    upsertPositions(bank, today, positions),
  ];
}

function clockWrites({ bank, clock, now, revision, feedCursor, ownLags, rulebook }: Batch): (Write | null)[] {
  const moved = updateClock(bank, {
    now: now === clock.now ? undefined : now,
    revision,
    feedCursor,
    ownLags: ownLags?.days,
  });
  if (!ownLags) return [moved];
  const { event, cause, now: at } = ownLags.under;
  return [moved, scheduleLags(bank, rulebook, ownLags.days, { id: event, root_id: cause, at })];
}
