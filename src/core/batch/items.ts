/** The things that fall due for the sequence, and how each is run. */

import type { Instant } from '../../values/calendar/day.js';
import { log } from '../../postgres/driver/log.js';
import type { Session } from '../../postgres/driver/pool.js';
import { Refusal } from '../../values/errors.js';
import { comparePoints } from '../../rules/parameters/history.js';
import { gateKeyOf, resolutionOf } from './gates.js';
import { answerTo } from '../../postgres/approvals/conclude.js';
import type { Bank } from '../../postgres/bank.js';
import { isBroughtIn } from '../blueprint.js';
import { waitsForBlocked, type Timeline } from '../../postgres/clock/timeline.js';
import { readDueEvents, type DueEvent } from '../../postgres/events/continuations.js';
import { ordinalOf, serialOf } from '../order.js';
import { readFeed, type RefusedRow, type StagedRow } from '../../postgres/feed/feed.js';
import type { Occasion } from '../runner/effects.js';
import { Fault } from '../runner/fault.js';
import type { Starting } from '../runner/instance.js';
import { prepareInstances, runStep, startInstance } from '../workflows/acts.js';
import { BEFORE_ALL, open, pay, publish, type Outcome } from './acts.js';
import type { Batch } from './batch.js';
import { blockedRefusal } from './accounts.js';
import { topUp } from './top-up.js';
import { namesIn } from './turns.js';

export type Item = DueEvent | StagedRow;

export function isRow(item: Item): item is StagedRow {
  return !('id' in item);
}

/** The first `limit` items due by an instant, in the order that they run. */
export async function readItems(
  session: Session,
  bank: Bank,
  { event, feed }: Pick<Timeline, 'event' | 'feed'>,
  by: Instant,
  limit: number,
): Promise<Item[]> {
  const events = event && event.at <= by ? await readDueEvents(session, bank, by, limit) : [];
  const last = events[limit - 1];
  const readsFeed = feed && feed.at <= by && !(last && comparePoints(last, feed) < 0);
  const rows = readsFeed ? await readFeed(session, bank, by, limit) : [];
  return [...events, ...rows].sort(comparePoints).slice(0, limit);
}

/** Reads ahead, in a few statements, what the items are likely to touch. Anything missed is read when asked for. */
export async function prepareItems(batch: Batch, items: readonly Item[]): Promise<void> {
  const [names, openings, resumed]: [(string | null)[], string[], string[]] = [[], [], []];
  const [stepping, starting]: [string[], Starting[]] = [[], []];
  for (const item of items) {
    if (item.kind === 'payment') names.push(item.from, item.to);
    else if (item.kind === 'instance') starting.push(item);
    else if (item.kind === 'opening') {
      openings.push(item.account);
      if (!isBroughtIn(batch.bank, item)) names.push(item.linkedAccount);
    } else if (item.kind !== 'publication') {
      resumed.push(item.account);
      if (item.workflow !== null) stepping.push(item.account);
      names.push(item.account, ...(item.kind === 'staff' ? [] : namesIn(item.data)));
    }
  }
  await batch.books.load(
    names.filter((name) => name !== null),
    items.some(({ kind }) => kind === 'setting'),
  );
  await batch.books.load(resumed.flatMap((name) => batch.books.peek(name)?.linkedAccount ?? []));
  await batch.books.prepareOpenings(openings);
  await prepareInstances(batch, stepping, starting);
  await batch.reserveIds(items.length - resumed.length + 1);
}

/** Leaves the event pending if its account fails, or is blocked. */
export async function runEvent(
  batch: Batch,
  event: DueEvent,
  knownFaults: ReadonlyMap<number, Fault>,
): Promise<void> {
  if (event.kind === 'deadline' || event.kind === 'staff') return runTimer(batch, event, knownFaults);
  const knownFault = knownFaults.get(event.id);
  const { id, root_id } = event;
  const owner = event.workflow === null ? null : root_id;
  if (event.step !== null && batch.hasCancelled(event.account, event.step, owner)) return;
  const account = batch.books.peek(event.account);
  if (batch.books.isBlocked(event.account)) return holdBack(batch, event);
  const occasion = batch.occasionOf(event);
  const failure = await (owner !== null && !knownFault
    ? runStep(batch, event, occasion)
    : batch.attempt(root_id, () => {
        if (knownFault) throw knownFault;
        tellProduct(batch, event, occasion);
      }));
  if (failure instanceof Refusal)
    batch.books.block({ account: event.account, reason: failure.message, cause: root_id });
  if (failure) return holdBack(batch, event);
  batch.ended.push(event);
  const settings = event.step === null ? account?.own?.settings : undefined;
  for (const { cause, key, value } of settings ?? [])
    if (cause === id) batch.noteOwnValues({ [key]: value }, occasion);
}

/**
 * A deadline, or a verdict of a simulation's staff. There a question's step runs with it, since otherwise each
 * answer at an instant of its own would end a batch.
 */
async function runTimer(
  batch: Batch,
  event: DueEvent,
  knownFaults: ReadonlyMap<number, Fault>,
): Promise<void> {
  const [key, resolution] = [gateKeyOf(event), resolutionOf(event)];
  if (event.workflow === null || !resolution || batch.bank.clock === 'wall') {
    if (batch.gates.meetDeadline(event)) batch.ended.push(event);
    return;
  }
  if (batch.gates.hasClosed(key)) return;
  const id = batch.instances.get(key.account, key.cause)?.steps.find(({ step }) => step === key.step)?.id;
  if (id === undefined) throw new Error(`event ${event.id} is for a step that was not read`);
  const ended = batch.ended.length;
  await runEvent(
    batch,
    { ...event, kind: 'continuation', id, step: key.step, answer: answerTo(resolution) },
    knownFaults,
  );
  if (batch.ended.length === ended) return;
  batch.gates.record(key, resolution);
  batch.ended.push(event);
}

function tellProduct(batch: Batch, event: DueEvent, occasion: Occasion): void {
  batch.turns.check(event.account, event.account);
  const account = batch.books.peek(event.account);
  if (!account || account.status === 'closed') return;
  if (event.step !== null) batch.runner.resume(account, occasion, event.step, event.data);
  else if (account.appliedTo && comparePoints(account.appliedTo, event) < 0) {
    batch.runner.applyChange(account, occasion, { at: event.at, ordinal: event.ordinal });
  }
}

/** A simulated clock stands at a blocked account's instant, where only other accounts' events go on. */
function holdBack(batch: Batch, { account, data }: DueEvent): void {
  if (batch.bank.clock === 'wall') return;
  batch.turns.keep({ account, data, linked: batch.books.peek(account)?.linkedAccount ?? null });
  batch.stopAt({ at: batch.now, ordinal: ordinalOf('opening') });
}

/** A row that meets a fault stays at the head of the feed, or is refused if the bank will not wait for it. */
export async function runRow(batch: Batch, row: StagedRow, refused: RefusedRow[]): Promise<void> {
  const outcome = await act(batch, row);
  if (outcome instanceof Error && batch.books.blocks.size > 0 && waitsForBlocked(batch.bank, row)) {
    return batch.stopAt(BEFORE_ALL);
  }
  if (outcome instanceof Fault) refused.push({ row, refusal: refusalFor(batch, outcome) });
  if (outcome instanceof Refusal) refused.push({ row, refusal: outcome });
  batch.feedCursor = row;
}

/** An account that never opened has nothing to catch up, so no block stands for it and the refusal keeps the reason. */
function refusalFor({ bank, books }: Batch, fault: Fault): Refusal {
  if (books.peek(fault.account)) return blockedRefusal(fault.account);
  log.warn({ bank: bank.name, account: fault.account, reason: fault.message }, 'an opening was refused');
  return books.refuseFor(fault);
}

function act(batch: Batch, row: StagedRow): Outcome | Promise<Outcome | undefined> {
  const origin = { raisedBy: 'scenario', source: `${row.kind}:${serialOf(row.ordinal)}` };
  switch (row.kind) {
    case 'payment':
      return pay(batch, row, origin);
    case 'opening':
      if (row.topsUp) return topUp(batch, row, origin);
      return open(batch, { ...row, broughtIn: isBroughtIn(batch.bank, row) }, origin);
    case 'instance':
      return startInstance(batch, row, origin, true);
    case 'publication':
      return publish(batch, row, 'publication', origin);
  }
}
