/** Commands in a batch: each answered from its key, held for approval, or run. */

import type { Transaction } from '../../postgres/driver/pool.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { propose } from './proposals.js';
import type { Bank } from '../../postgres/bank.js';
import { lockBank } from '../../postgres/clock/clock.js';
import { ordinalOf } from '../order.js';
import { Batch } from '../batch/batch.js';
import type { Command, Reply } from './command.js';
import { Keys, sourceOfKey } from '../../postgres/commands/keys.js';
import { insertDeclined, isFinal } from './refusals.js';
import { readStart, type Behind, type Start } from '../../postgres/commands/start.js';

export interface Request {
  readonly command: Command;
  /** The person, recorded on the root. */
  readonly by: string;
  /** An idempotency key. */
  readonly key?: string;
  /** It came with a `service` token, which changes no terms and undoes no person's decision. */
  readonly isService?: boolean;
  /** It needs approval whatever its own amount, as one of several that count together. */
  readonly isLarge?: boolean;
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
  for (const request of requests) results.push(await resultOf(batch, keys, request, { dryRun }));
  batch.writes.push(keys.write(batch.bank), insertDeclined(batch.bank, batch.declined));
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
  return resultOf(batch, new Keys(), request, { isPart: true });
}

/** Each key gets its first answer again. */
async function resultOf(
  batch: Batch,
  keys: Keys,
  request: Request,
  { dryRun = false, isPart = false },
): Promise<Result> {
  const { command, by, key, isService, isLarge } = request;
  const id = batch.nextId;
  let isNew = false;
  try {
    const first = key === undefined ? undefined : keys.recall(key, command);
    if (first) return first;
    isNew = true;
    const objection = isService && command.beyondService && (await command.beyondService(batch));
    if (objection) throw new Refusal('forbidden', objection);
    const source = key === undefined ? null : sourceOfKey(key);
    const sender = { raisedBy: by, source, approved: false, isService };
    // The one place where approval is enforced. A dry run stores nothing, so it shows what approval would bring.
    const waits = !dryRun && (isLarge || (await command.needsApproval(batch)));
    const reply = await (waits ? propose(batch, command, sender) : command.run(batch, sender));
    if (key !== undefined) keys.remember(key, command, reply);
    return reply;
  } catch (error) {
    if (error instanceof InvalidInput) return error;
    if (!(error instanceof Refusal)) throw error;
    const isKeyed = isPart || key !== undefined;
    if (isNew && isKeyed && command.movesMoney && isFinal(error))
      await noteRefusal(batch, keys, request, error, id);
    return error;
  }
}

/** `id` is the one that its root would have had, and gives the refusal its place in the list. */
async function noteRefusal(
  batch: Batch,
  keys: Keys,
  { command, key }: Request,
  refusal: Refusal,
  id: number,
): Promise<void> {
  if (key !== undefined) keys.rememberRefusal(key, command, refusal);
  if (!command.movement) return;
  batch.useUpId(id);
  const movement = await command.movement(batch);
  batch.declined.push({
    at: batch.now,
    ordinal: ordinalOf('present', id),
    kind: command.kind,
    movement,
    refusal,
  });
}
