/** The one way in for a command: under the bank's lock, at the clock's instant, in its root's transaction. */

import { pause } from '../../db/listener.js';
import type { Transaction } from '../../db/pool.js';
import { readTogether } from '../../db/together.js';
import { InvalidInput, Refusal } from '../../rules/errors.js';
import { endOf } from '../../rules/parameters/history.js';
import { propose } from '../approvals/proposals.js';
import type { Bank } from '../bank.js';
import { holdingQuery, lockBank } from '../clock/clock.js';
import { outlookOf, readTimeline, timelineQuery, type Timeline } from '../clock/timeline.js';
import { eventIdsQuery } from '../events/roots.js';
import { Batch, type BatchPlan } from '../sequence/batch.js';
import { CarryOver } from '../sequence/carry-over.js';
import { runBatch } from '../sequence/sequence.js';
import type { Command, Reply } from './command.js';
import { Keys, keysQuery, sourceOfKey } from './keys.js';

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
  const commands = requests.map(({ command }) => command);
  const wanted = requests.flatMap(({ key }) => key ?? []);
  const arePayments = !dryRun && commands.every(({ kind }) => kind === 'payment');
  const attempt = async (transaction: Transaction): Promise<(Begun & { results: Result[] }) | Behind> => {
    const begun = await beginCommands(transaction, bank, commands, { keys: wanted, carries: arePayments });
    if (typeof begun === 'string') return begun;
    const { batch, keys } = begun;
    const results: Result[] = [];
    for (const request of requests) results.push(await resultOf(batch, keys, request, dryRun));
    batch.writes.push(keys.write(bank));
    if (!dryRun) await flushCommands(batch);
    return { ...begun, results };
  };
  const committed = await patiently(bank, attempt, arePayments);
  committed?.carryOver?.leave();
  return committed?.results ?? requests.map(clockBehind);
}

export function clockBehind(): Refusal {
  return new Refusal(CLOCK_BEHIND, "The bank's clock is catching up with the present");
}

/** What must happen before anything can be done at the present. */
type Behind = 'items_due' | 'day_due';

/** Repeats a transaction while the bank is behind, helping it along. Undefined if it stays behind. */
export async function patiently<T extends object | true>(
  bank: Bank,
  attempt: (transaction: Transaction) => Promise<T | Behind>,
  isPipelined = false,
): Promise<T | undefined> {
  const { pool, pipelines } = bank.database;
  const deadline = performance.now() + PATIENCE_MS;
  do {
    // Banks whose locks are held elsewhere may have taken every pipeline, and must keep no other bank waiting.
    const result = await (isPipelined && pipelines.hasRoom ? pipelines : pool).transaction(attempt);
    if (result === 'items_due') await runBatch(bank, undefined, true);
    else if (result === 'day_due') await pause(RETRY_MS);
    else return result;
  } while (performance.now() < deadline);
  return undefined;
}

/** Runs whatever is due by the present. False if the bank stays behind. */
export async function catchUp(bank: Bank): Promise<boolean> {
  return (await patiently(bank, (transaction) => presentFor(transaction, bank))) !== undefined;
}

/** Takes the bank's lock. The plan's horizon is the present. */
export async function presentFor(transaction: Transaction, bank: Bank): Promise<BatchPlan | Behind> {
  await lockBank(transaction, bank);
  return planFor(bank, await readTimeline(transaction, bank));
}

function planFor(bank: Bank, timeline: Timeline): BatchPlan | Behind {
  const { overtakes, item, horizon } = outlookOf(bank, timeline, true);
  if (!overtakes) return 'day_due';
  if (item) return 'items_due';
  const hasSweeps = timeline.swept !== null && timeline.swept.at <= horizon;
  return { clock: timeline, from: endOf(horizon), horizon, hasSweeps };
}

interface Begun {
  readonly batch: Batch;
  readonly keys: Keys;
  readonly carryOver: CarryOver | null;
}

/**
 * Takes the bank's lock, and reads all that the commands and their idempotency keys will need. `carries` is for
 * commands that change accounts only through the batch's books, and that will be stored.
 */
export async function beginCommands(
  transaction: Transaction,
  bank: Bank,
  commands: readonly Command[],
  { keys = [] as readonly string[], carries = false } = {},
): Promise<Begun | Behind> {
  await lockBank(transaction, bank);
  const [timeline, holding, { ids }, used] = await readTogether(
    transaction,
    timelineQuery(bank),
    holdingQuery(bank),
    eventIdsQuery(bank, commands.length),
    keysQuery(bank, keys),
  );
  const plan = planFor(bank, timeline);
  if (typeof plan === 'string') return plan;
  const batch = await Batch.begin(transaction, bank, plan);
  batch.addIds(ids);
  const names = commands.flatMap(({ accounts }) => accounts);
  const isQuiet = !plan.hasSweeps && !timeline.blocked;
  const carryOver = carries && isQuiet ? CarryOver.into(bank, batch.books, holding, names) : null;
  await batch.books.load(names);
  return { batch, keys: await Keys.of(transaction, bank, used), carryOver };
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
