/** Commands in a batch: each answered from its key, held for approval, or run. */

import type { Transaction } from '../../db/pool.js';
import { InvalidInput, Refusal } from '../../rules/errors.js';
import { propose } from '../approvals/proposals.js';
import type { Bank } from '../bank.js';
import { lockBank } from '../clock/clock.js';
import { Batch } from '../sequence/batch.js';
import type { Command, Reply } from './command.js';
import { Keys, sourceOfKey } from './keys.js';
import { readStart, type Behind, type Start } from './start.js';

export interface Request {
  readonly command: Command;
  /** The person, recorded on the root. */
  readonly by: string;
  /** An idempotency key. */
  readonly key?: string;
}

export type Result = Reply | Refusal | InvalidInput;

export async function beginAt(transaction: Transaction, bank: Bank, start: Start): Promise<Batch> {
  const batch = await Batch.begin(transaction, bank, start.plan);
  batch.addIds(start.ids);
  return batch;
}

/** Takes the bank's lock, for a command that the caller runs itself. */
export async function beginCommand(
  transaction: Transaction,
  bank: Bank,
  command: Command,
): Promise<Batch | Behind> {
  await lockBank(transaction, bank);
  const start = await readStart(transaction, bank, [{}]);
  if (typeof start === 'string') return start;
  const batch = await beginAt(transaction, bank, start);
  await batch.books.load(command.accounts);
  return batch;
}

export function accountsOf(requests: readonly Request[]): string[] {
  return requests.flatMap(({ command }) => command.accounts);
}

/** Decides the requests in order, and unless it is a dry run, stores them. */
export async function decideAll(
  batch: Batch,
  { used }: Start,
  requests: readonly Request[],
  dryRun = false,
): Promise<Result[]> {
  await batch.books.load(accountsOf(requests));
  const keys = await Keys.of(batch.transaction, batch.bank, used);
  const results: Result[] = [];
  for (const request of requests) results.push(await resultOf(batch, keys, request, dryRun));
  batch.writes.push(keys.write(batch.bank));
  if (!dryRun) await flushCommands(batch);
  return results;
}

export function flushCommands(batch: Batch): Promise<void> {
  if (batch.runner.draft.effects.parked.some(({ at }) => at !== null && at <= batch.now))
    batch.work.push({ kind: 'sequence' });
  return batch.store.flush();
}

/** Runs one of the commands that another is made of, as it would run alone. The whole has the key. */
export function runPart(batch: Batch, request: Omit<Request, 'key'>): Promise<Result> {
  return resultOf(batch, new Keys(), request);
}

/** The one place where approval is enforced. A dry run stores nothing, so it shows what approval would bring. */
async function resultOf(
  batch: Batch,
  keys: Keys,
  { command, by, key }: Request,
  dryRun = false,
): Promise<Result> {
  try {
    const first = key === undefined ? undefined : keys.recall(key, command);
    if (first) return first;
    const source = key === undefined ? null : sourceOfKey(key);
    const sender = { raisedBy: by, source, approved: false };
    const isHeld = !dryRun && (await command.needsApproval(batch));
    const reply = await (isHeld ? propose(batch, command, sender) : command.run(batch, sender));
    if (key !== undefined) keys.remember(key, command, reply);
    return reply;
  } catch (error) {
    if (error instanceof Refusal || error instanceof InvalidInput) return error;
    throw error;
  }
}
