/** The things that fall due, and how each is run: continuations, deadlines, and a scenario's rows. */

import { comparePoints } from '../../rules/parameters/history.js';
import type { Instant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import { Batch, BEFORE_ALL } from '../batch/batch.js';
import { expireHold } from '../batch/holds.js';
import { runStep } from '../batch/instance-acts.js';
import { runOrder } from '../batch/orders.js';
import type { StagedRow } from '../blueprint.js';
import { commandNamed } from '../commands/kinds.js';
import { gateKeyOf, resolutionOf } from '../gates/changes.js';
import { answerTo } from '../gates/terms.js';
import { ordinalOf } from '../ordinal.js';
import type { DueEvent } from '../record.js';
import type { Account } from '../runner/account.js';
import { HOLD_EXPIRY, isOrderStep, ownerOf, type EventContext } from '../runner/effects.js';
import { Fault, NotLoaded } from '../runner/fault.js';
import type { Deciding } from '../store.js';
import { runRow } from './rows.js';
import { isVainAgain, vainTryOf, type VainTry } from './vain-try.js';

export type Item = DueEvent | StagedRow;

/** A bank in memory keeps its events between tries, and gives each a place for the last. */
type TriedEvent = DueEvent & { vainTry?: VainTry | null };

export function isRow(item: Item): item is StagedRow {
  return !('id' in item);
}

/** By event: rules that a store has found to repeat a step, and that are not to be run again. */
export type KnownFaults = ReadonlyMap<number, Fault>;

const ITEMS_BETWEEN_PAUSES = 1000;

/** Runs items, which must be in order, until one is out of the batch's reach. Returns how many it ran. */
export function* runItems(batch: Batch, items: Iterable<Item>, knownFaults?: KnownFaults): Deciding<number> {
  let ran = 0;
  for (const item of items) {
    const runsAlone = item.kind === 'command' && !commandNamed(item.command)?.gathers;
    if (!batch.reaches(item) || (runsAlone && ran > 0)) break;
    batch.now = Math.max(batch.now, item.at);
    for (let lacking; (lacking = runItem(batch, item, knownFaults));) yield lacking;
    ran += 1;
    if (ran % ITEMS_BETWEEN_PAUSES === 0) yield 'pause';
    if (runsAlone) batch.stopAt(BEFORE_ALL);
  }
  return ran;
}

/** Returns what the store has yet to read, if that stopped it. A generator for each item would cost more than this. */
function runItem(batch: Batch, item: Item, knownFaults?: KnownFaults): NotLoaded | void {
  try {
    return isRow(item) ? runRow(batch, item) : runEvent(batch, item, knownFaults);
  } catch (error) {
    if (error instanceof NotLoaded) return error;
    throw error;
  }
}

/** Leaves the event pending if its account fails, or is blocked. */
function runEvent(batch: Batch, event: TriedEvent, knownFaults?: KnownFaults): void {
  if (event.kind === 'deadline' || event.kind === 'staff') return runTimer(batch, event, knownFaults);
  const { id, root_id } = event;
  const knownFault = knownFaults?.get(id);
  const owner = ownerOf(event, root_id);
  if (event.step !== null && batch.hasCancelled(event.account, event.step, owner)) return;
  if (event.vainTry && isVainAgain(event.vainTry, batch.today))
    return postpone(batch, event, batch.rulebook.calendar.startOf(batch.today + 1));
  const account = batch.accounts.peek(event.account);
  if (batch.accounts.isBlocked(event.account, account)) return leaveWaiting(batch, event);
  if (event.step === HOLD_EXPIRY) return expireHold(batch, event);
  if (isOrderStep(event.step) && !knownFault)
    return runOrder(batch, event) ? leaveWaiting(batch, event) : void batch.changes.ended.push(event);

  const context = batch.contextOf(event);
  // An earlier try may have asked for one before it found that the store had more to read.
  batch.runner.draft.takePostponement();
  const failure =
    owner !== null && !knownFault
      ? runStep(batch, event, context)
      : tellProduct(batch, event, account, context, knownFault);
  const later = batch.runner.draft.takePostponement();
  if (failure instanceof Refusal)
    batch.accounts.block({ account: event.account, reason: failure.message, cause: root_id });
  if (failure) return leaveWaiting(batch, event);

  if (later) {
    if (event.vainTry !== undefined)
      event.vainTry =
        account && later.vainUntil !== undefined ? vainTryOf(batch, account, later.vainUntil) : null;
    return postpone(batch, event, later.at);
  }
  batch.changes.ended.push(event);
  if (event.step !== null) return;
  for (const { cause, key, value } of account?.own?.settings ?? [])
    if (cause === id) batch.noteOwnValues({ [key]: value }, context);
}

function postpone(batch: Batch, event: DueEvent, at: Instant): void {
  batch.changes.postponed.push({ event, at });
  batch.stopAt({ at, ordinal: event.ordinal });
}

/**
 * A deadline, or a verdict of a simulation's staff. There a question's step runs with it, since otherwise each
 * answer at an instant of its own would end a batch.
 */
function runTimer(batch: Batch, event: DueEvent, knownFaults?: KnownFaults): void {
  const [key, resolution] = [gateKeyOf(event), resolutionOf(event)];
  const { gates, ended } = batch.changes;
  if (event.workflow === null || !resolution || batch.bank.clock === 'wall') {
    if (gates.meetDeadline(event)) ended.push(event);
    return;
  }
  if (gates.hasClosed(key)) return;
  const id = batch.instances.get(key.account, key.cause)?.steps.find(({ step }) => step === key.step)?.id;
  if (id === undefined) throw new Error(`event ${event.id} is for a step that is not parked`);
  const endedBefore = ended.length;
  runEvent(
    batch,
    { ...event, kind: 'continuation', id, step: key.step, answer: answerTo(resolution) },
    knownFaults,
  );
  if (ended.length === endedBefore) return;
  gates.record(key, resolution);
  ended.push(event);
}

function tellProduct(
  batch: Batch,
  event: DueEvent,
  account: Account | null,
  context: EventContext,
  knownFault?: Fault,
): Refusal | Fault | undefined {
  return batch.attempt(event.root_id, () => {
    if (knownFault) throw knownFault;
    batch.waiting.check(event.account, event.account);
    if (!account || account.status === 'closed') return;
    if (event.step !== null) batch.runner.resume(account, context, event.step, event.data);
    else if (account.appliedTo && comparePoints(account.appliedTo, event) < 0)
      batch.runner.applyChange(account, context, { at: event.at, ordinal: event.ordinal });
  });
}

/** A simulated clock stands at a blocked account's instant, where only other accounts' events go on. */
function leaveWaiting(batch: Batch, { account, data }: DueEvent): void {
  if (batch.bank.clock === 'wall') return;
  batch.waiting.add({ account, data, linked: batch.accounts.peek(account)?.linkedAccount ?? null });
  batch.stopAt({ at: batch.now, ordinal: ordinalOf('opening') });
}
