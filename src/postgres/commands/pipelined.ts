/**
 * The quick way for single payments. A busy bank's next transaction is decided while Postgres stores this one, on a
 * forecast of what it will read. It still takes the lock and reads, and commits only if the forecast was true.
 */

import { log } from '../driver/log.js';
import type { Transaction } from '../driver/pool.js';
import { preparing } from '../driver/prepared.js';
import { reasonOf } from '../../values/errors.js';
import type { Bank } from '../bank.js';
import { lockBank } from '../clock/clock.js';
import type { Batch } from '../../core/batch/batch.js';
import { CarryOver } from '../sequence/carry-over.js';
import { accountsOf, beginAt, decideAll, type Request, type Result } from '../../core/commands/decide.js';
import { Forecast } from './forecast.js';
import { isQuiet, readStart, type Start } from './start.js';

interface Decided {
  readonly results: Result[];
  readonly batch: Batch;
  /** As it was read. */
  readonly start: Start;
  readonly carryOver: CarryOver | null;
}

/** Undefined if they are still to be run: no pipeline is free, the bank is behind, or it failed short of its commit. */
export async function payPipelined(
  bank: Bank,
  requests: readonly Request[],
  handOver?: () => void,
): Promise<Result[] | undefined> {
  const { pipelines } = bank.database;
  // Banks whose locks are held elsewhere may have taken every pipeline, and must keep no other bank waiting.
  if (!pipelines.hasRoomFor(bank)) return undefined;
  const forecast = Forecast.of(bank);
  // Until the commit, a failure may be that of a false forecast, or of the transaction that this one follows.
  let isWorthRepeating = false;
  const work = (transaction: Transaction): Promise<Decided | undefined> => {
    isWorthRepeating = true;
    return decide(preparing(transaction), bank, requests, handOver !== undefined && forecast.isTrusted);
  };
  const committing = (decided: Decided | undefined): void => {
    isWorthRepeating = false;
    if (!decided?.carryOver) return;
    decided.carryOver.leave();
    forecast.follow(decided.start, decided.batch);
    if (forecast.isTrusted && pipelines.isOpenToFollow(bank)) handOver?.();
  };
  try {
    return (await pipelines.transaction(work, { line: bank, committing }))?.results;
  } catch (error) {
    CarryOver.drop(bank);
    forecast.distrust();
    if (!isWorthRepeating) throw error;
    log.debug({ bank: bank.name, reason: reasonOf(error) }, 'payments are being decided again');
    return undefined;
  }
}

async function decide(
  transaction: Transaction,
  bank: Bank,
  requests: readonly Request[],
  isAhead: boolean,
): Promise<Decided | undefined> {
  const forecast = Forecast.of(bank);
  const foreseen = forecast.take(requests.length);
  await lockBank(transaction, bank);
  const reading = readStart(transaction, bank, requests);
  // If a forecast's batch throws, nobody waits for this.
  reading.catch(() => undefined);
  const presumed = isAhead && foreseen ? foreseen : await reading;
  if (typeof presumed === 'string') return undefined;

  const batch = await beginAt(transaction, bank, presumed);
  const names = accountsOf(requests);
  const carryOver = isQuiet(presumed) ? CarryOver.into(bank, batch.books, presumed.holding, names) : null;
  const results = await decideAll(batch, presumed, requests);

  const start = await reading;
  if (typeof start === 'string') throw new Error('the bank fell behind');
  const cameTrue = forecast.score(foreseen, start);
  if (presumed === foreseen && !cameTrue) throw new Error('the forecast was false');
  return { results, batch, start, carryOver };
}
