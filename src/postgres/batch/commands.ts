/** A batch of commands: read how the bank stands, have the core decide, and store what it decided. */

import type { Command, Result } from '../../core/commands/command.js';
import { decideRequests, type CommandRequest } from '../../core/commands/requests.js';
import type { Day } from '../../values/calendar/day.js';
import { accountsIn, accountsQuery, type StoredAccount } from '../accounts/read.js';
import type { Bank } from '../bank/bank.js';
import { keepTimeBy, timelineQuery, type Timeline } from '../timeline/timeline.js';
import { awaitLock } from '../clock/version.js';
import { firstReplies, keysQuery } from '../keys/keys.js';
import type { Write } from '../driver/columns.js';
import type { Transaction } from '../driver/pool.js';
import { readTogether } from '../driver/together.js';
import { eventIdsQuery } from '../events/roots.js';
import { addUnasked, type Loaded } from './loader.js';
import { planAtPresent, type Behind } from './present.js';
import { StoredBatch, type BatchPlan } from './stored-batch.js';

/** How the bank stands, with a plan for a batch at its present. */
export interface CommandPlan extends BatchPlan {
  readonly clock: Timeline;
  readonly loaded: Loaded;
}

/**
 * Waits for the bank's lock, and reads in one statement all that every batch of these requests needs. Given the day
 * that the bank is `likelyOn`, that statement reads their accounts too, so that the lock is held for one round trip less.
 */
export async function readCommandPlan(
  transaction: Transaction,
  bank: Bank,
  requests: readonly Pick<CommandRequest, 'command' | 'key'>[],
  likelyOn: Day | null = null,
): Promise<CommandPlan | Behind> {
  await awaitLock(transaction, bank);
  const [clock, { ids }, used, early] = await readTogether(
    transaction,
    timelineQuery(bank),
    eventIdsQuery(bank, countAllRoots(requests)),
    keysQuery(bank, keysOf(requests)),
    likelyOn === null
      ? null
      : accountsQuery(bank, { names: [...new Set(namesOf(requests))] }, { day: likelyOn }),
  );
  await keepTimeBy(transaction, bank, clock);
  const plan = planAtPresent(bank, clock);
  if (typeof plan === 'string') return plan;
  const loaded = { accounts: new Map<string, StoredAccount>(), eventIds: ids.toReversed() };
  if (early && clock.today === likelyOn && !plan.hasSweeps) addUnasked(loaded, accountsIn(early));
  return { ...plan, clock, loaded, firstReplies: await firstReplies(transaction, bank, used) };
}

/** How many roots it is likely to need. */
export function countRoots({ parts }: Command): number {
  return parts?.commands.length ?? 1;
}

export function countAllRoots(requests: readonly Pick<CommandRequest, 'command'>[]): number {
  return requests.reduce((sum, { command }) => sum + countRoots(command), 0);
}

export function namesOf(requests: readonly Pick<CommandRequest, 'command'>[]): string[] {
  return requests.flatMap(({ command }) => command.accounts);
}

export function keysOf(requests: readonly Pick<CommandRequest, 'key'>[]): string[] {
  return requests.map(({ key }) => key).filter((key) => key !== undefined);
}

/** Decides the requests in order, and stores them. If there are several, all must gather. */
export async function runRequests(
  batch: StoredBatch,
  requests: readonly CommandRequest[],
): Promise<Result[]> {
  const names = namesOf(requests);
  const holds = requests.map(({ command }) => command.hold).filter((id) => id !== undefined);
  if (holds.length > 0) names.push(...(await loadHolds(batch, holds)));
  await batch.loader.loadAccounts(names);
  const results = await batch.decide(decideRequests(batch.core, requests));
  await storeCommands(batch);
  return results;
}

/** Reads the holds in one statement, and gives the accounts that they name. */
async function loadHolds({ loader }: StoredBatch, ids: readonly number[]): Promise<string[]> {
  await loader.load('hold', ids);
  const holds = ids.flatMap((id) => loader.read('hold', id) ?? []);
  return holds.flatMap(({ account, to }) => (to === null ? [account] : [account, to]));
}

/** Nobody is running the sequence, so it is woken for whatever the commands have left due. */
export function storeCommands(batch: StoredBatch, writes: readonly (Write | null)[] = []): Promise<void> {
  const { changes, now } = batch.core;
  const isDue =
    changes.setAside.size > 0 || changes.effects.parked.some(({ at }) => at !== null && at <= now);
  return batch.store(writes, isDue ? [{ kind: 'sequence' }] : []);
}

/** A batch for a command that the caller runs itself, in a transaction of its own. */
export async function beginCommand(
  transaction: Transaction,
  bank: Bank,
  command: Command,
): Promise<StoredBatch | Behind> {
  const plan = await readCommandPlan(transaction, bank, [{ command }]);
  if (typeof plan === 'string') return plan;
  const batch = await StoredBatch.begin(transaction, bank, plan);
  await batch.loader.loadAccounts(command.accounts);
  return batch;
}

/** Runs one request in the caller's transaction: alone, from rows read under the bank's lock, remembering nothing. */
export async function runRequestIn(
  transaction: Transaction,
  bank: Bank,
  request: CommandRequest,
): Promise<Result[] | Behind> {
  const plan = await readCommandPlan(transaction, bank, [request]);
  return typeof plan === 'string'
    ? plan
    : runRequests(await StoredBatch.begin(transaction, bank, plan), [request]);
}
