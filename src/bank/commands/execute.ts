/** The one way in for a command: under the bank's lock, at the clock's instant, in its root's transaction. */

import { pause } from '../../db/listener.js';
import type { Transaction } from '../../db/pool.js';
import { InvalidInput, Refusal } from '../../rules/errors.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Bank } from '../bank.js';
import { lockBank } from '../clock/clock.js';
import { outlookOf, readTimeline } from '../clock/timeline.js';
import { Batch } from '../sequence/batch.js';
import { runBatch } from '../sequence/sequence.js';
import type { Command, Reply } from './command.js';
import { Keys } from './keys.js';

export interface Request {
  readonly command: Command;
  /** The person, recorded on the root. */
  readonly by: string;
  /** An idempotency key. */
  readonly key?: string;
}

export type Result = Reply | Refusal | InvalidInput;

/** The code of the one refusal that the same request may not meet a moment later. */
export const CLOCK_BEHIND = 'clock_behind';

/** How long a command waits for a wall clock to reach the present. */
const PATIENCE_MS = 2000;
const RETRY_MS = 25;

/** Runs one command. Throws its Refusal or InvalidInput. */
export async function execute(bank: Bank, request: Request, { dryRun = false } = {}): Promise<Reply> {
  const [result] = await executeTogether(bank, [request], dryRun);
  if (result instanceof Error || !result) throw result;
  return result;
}

/** Runs commands in order, with a result for each. Neighbours that can share a transaction do. */
export async function executeAll(bank: Bank, requests: readonly Request[]): Promise<Result[]> {
  const groups: Request[][] = [];
  for (const request of requests) {
    const last = groups.at(-1);
    if (last && request.command.gathers && last[0]?.command.gathers) last.push(request);
    else groups.push([request]);
  }
  const results: Result[][] = [];
  for (const group of groups) results.push(await executeTogether(bank, group, false));
  return results.flat();
}

async function executeTogether(bank: Bank, requests: readonly Request[], dryRun: boolean): Promise<Result[]> {
  const deadline = performance.now() + PATIENCE_MS;
  do {
    const results = await bank.database.pool.transaction((transaction) =>
      attempt(transaction, bank, requests, dryRun),
    );
    if (results === 'items_due') await runBatch(bank, undefined, true);
    else if (results === 'day_due') await pause(RETRY_MS);
    else return results;
  } while (performance.now() < deadline);
  return requests.map(() => new Refusal(CLOCK_BEHIND, "The bank's clock is catching up with the present"));
}

async function attempt(
  transaction: Transaction,
  bank: Bank,
  requests: readonly Request[],
  dryRun: boolean,
): Promise<Result[] | 'items_due' | 'day_due'> {
  await lockBank(transaction, bank);
  const timeline = await readTimeline(transaction, bank);
  const { overtakes, item, horizon } = outlookOf(bank, timeline, true);
  if (!overtakes) return 'day_due';
  if (item) return 'items_due';
  const hasSweeps = timeline.swept !== null && timeline.swept.at <= horizon;
  const batch = await Batch.begin(transaction, bank, {
    clock: timeline,
    from: endOf(horizon),
    horizon,
    hasSweeps,
  });
  const keys = await Keys.read(
    transaction,
    bank,
    requests.flatMap(({ key }) => key ?? []),
  );
  await batch.books.load(requests.flatMap(({ command }) => command.accounts));
  await batch.reserveIds(requests.length);
  const results: Result[] = [];
  for (const request of requests) results.push(await resultOf(batch, keys, request));
  if (dryRun) return results;
  batch.writes.push(keys.write(bank));
  if (batch.runner.draft.effects.parked.some(({ at }) => at !== null && at <= batch.now))
    batch.work.push({ kind: 'sequence' });
  await batch.flush();
  return results;
}

/** Runs one of the commands that another is made of, as it would run alone. The whole has the key. */
export function runPart(batch: Batch, request: Omit<Request, 'key'>): Promise<Result> {
  return resultOf(batch, new Keys(), request);
}

async function resultOf(batch: Batch, keys: Keys, { command, by, key }: Request): Promise<Result> {
  try {
    const first = key === undefined ? undefined : keys.recall(key, command);
    if (first) return first;
    const source = key === undefined ? null : `key:${key}`;
    const reply = await command.run(batch, { raisedBy: by, source, approved: false });
    if (key !== undefined) keys.remember(key, command, reply);
    return reply;
  } catch (error) {
    if (error instanceof Refusal || error instanceof InvalidInput) return error;
    throw error;
  }
}
