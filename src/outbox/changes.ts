/**
 * Delivers a bank's changes to an endpoint, in order for each account. One worker at a time takes a turn: it sends a
 * page, then stores the cursor and whatever was not delivered. No connection is held while the endpoint is waited for.
 */

import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import type { Bank } from '../postgres/bank/bank.js';
import {
  readUndelivered,
  storeDeliveries,
  type Left,
  type Undelivered,
} from '../postgres/changes/deliveries.js';
import { readChanges, readChangesById, type Change } from '../postgres/changes/feed.js';
import {
  claimTurn,
  endTurn,
  readEndpointProgress,
  subscribe,
  type EndpointProgress,
  type Subscriber,
} from '../postgres/changes/subscriptions.js';
import { recordPause } from '../postgres/gates/endpoint-pauses.js';
import { readSenderIdentity, type Delivery } from '../postgres/gates/messages.js';
import { idsOf } from '../values/collections.js';
import { BACKOFF } from './delivery.js';
import { PERMIT_MS, takePermit } from './permit.js';
import { postSigned } from './webhook.js';

const PAGE = 1000;

/** Requests that are open to one endpoint. */
const AT_A_TIME = 32;

/** A turn starts requests for this long, so that each has its full time within the lease. */
const STARTING_MS = 1000;

/** With this many undelivered behind its cursor, an endpoint is offered no newer changes until some have gone. */
export const MOST_UNDELIVERED = 10_000;

/** An endpoint with nothing to send has its progress stored this often, to show that a worker is following it. */
const IDLE_SECONDS = 20;

interface Item extends Undelivered {
  readonly change: Change;
}

interface Plan {
  /** Those stored as undelivered that may go now, and those that are new, in order. */
  readonly old: readonly Item[];
  readonly fresh: readonly Item[];
  /** The accounts that have an earlier change which may not. */
  readonly held: ReadonlySet<string>;
  readonly cursor: number;
  readonly hasMore: boolean;
  readonly undelivered: number;
}

/** Resolves when nothing more is due, or another worker has the turn, with how many are stored as undelivered. */
export async function deliverChanges(bank: Bank, endpoint: Subscriber): Promise<number> {
  while (!bank.database.closing.aborted) {
    const progress = await readEndpointProgress(bank, endpoint.name);
    if (progress === null) {
      await subscribe(bank, endpoint);
      continue;
    }
    if (!progress.isFree) break;
    const plan = await planTurn(bank, endpoint, progress);
    const isIdle = plan.old.length === 0 && plan.cursor === progress.cursor;
    if (isIdle && progress.idleSeconds < IDLE_SECONDS) return plan.undelivered;
    if (!(await takeTurn(bank, endpoint, progress, plan))) return plan.undelivered;
  }
  return 0;
}

async function planTurn(
  bank: Bank,
  endpoint: Subscriber,
  { cursor, hasNews }: EndpointProgress,
): Promise<Plan> {
  const undelivered = await readUndelivered(bank, endpoint.name);
  const held = new Set<string>();
  const ready = undelivered.filter(({ accounts, isDue }) => {
    if (isDue && !accounts.some((account) => held.has(account))) return true;
    for (const account of accounts) held.add(account);
    return false;
  });
  const taken = ready.slice(0, PAGE);
  const changes = await readChangesById(bank, idsOf(taken));
  const limit = Math.min(PAGE - taken.length, MOST_UNDELIVERED - undelivered.length);
  const page =
    hasNews && limit > 0
      ? await readChanges(bank, { after: cursor, limit }, endpoint.subscription.types)
      : null;
  return {
    old: taken.map((each) => ({ ...each, change: changes.get(each.id) as Change })),
    fresh: (page?.data ?? []).map((change) => {
      return { id: change.id, accounts: accountsOf(change), attempts: 0, isDue: true, change };
    }),
    held,
    cursor: page ? Number(page.next) : cursor,
    hasMore: ready.length > PAGE || (page?.has_more ?? hasNews),
    undelivered: undelivered.length,
  };
}

/** Every account that it concerns. Changes that concern none keep their order among themselves. */
function accountsOf({ account, data }: Change): string[] {
  const movements = [data, ...(('legs' in data && data.legs) || [])] as Partial<
    Record<'from' | 'to', string | null>
  >[];
  const sides = movements.flatMap(({ from, to }) => [from, to]).filter((side) => typeof side === 'string');
  return [...new Set([account ?? '', ...sides])];
}

/** True if there may be more to send at once. */
async function takeTurn(
  bank: Bank,
  endpoint: Subscriber,
  progress: EndpointProgress,
  plan: Plan,
): Promise<boolean> {
  const { pool } = bank.database;
  const send = await senderFor(bank, endpoint);
  const turn = await claimTurn(bank, endpoint.name, progress.turn, (PERMIT_MS + STARTING_MS) / 1000);
  if (turn === null) return false;
  const { results, ranOut } = await sendInOrder(plan, send);
  const delivered = plan.old.filter((item) => results.get(item)?.result === 'delivered');
  const left = [...plan.old.filter((item) => results.has(item)), ...plan.fresh].flatMap((item) =>
    leftOf(item, results.get(item)),
  );
  const hasMore = plan.hasMore || ranOut;
  for (const delivery of results.values()) await recordPause(pool, bank, endpoint.name, delivery);
  await pool.transaction(async (transaction) => {
    if (await endTurn(transaction, bank, endpoint.name, { turn, cursor: plan.cursor, isCaughtUp: !hasMore }))
      await storeDeliveries(transaction, bank, endpoint.name, idsOf(delivered), left);
  });
  return hasMore && (results.size > 0 || plan.cursor !== progress.cursor);
}

function leftOf({ id, accounts, attempts }: Item, delivery: Delivery | undefined): Left[] {
  if (!delivery) return [{ id, accounts, attempts, wait: 0, error: null }];
  if (delivery.result === 'delivered') return [];
  return [{ id, accounts, attempts: attempts + 1, wait: BACKOFF[attempts] ?? null, error: delivery.error }];
}

/** Gives nothing, having sent nothing, once the turn may start no more requests. */
type Send = (change: Change) => Promise<Delivery | undefined>;

/** Its time runs from now, so call it before claiming the turn. */
async function senderFor(bank: Bank, endpoint: Subscriber): Promise<Send> {
  const identity = await readSenderIdentity(bank);
  const permit = takePermit(bank, STARTING_MS);
  let startsUntil = performance.now() + STARTING_MS;
  return async (change) => {
    if (performance.now() >= startsUntil || permit.hasLapsed()) return undefined;
    const digest = createHash('sha256').update(`${identity} ${endpoint.name} ${change.id}`).digest('hex');
    const body = { ...change, timestamp: change.at, bank: bank.name };
    const delivery = await postSigned(endpoint, `chg_${digest.slice(0, 32)}`, body, permit);
    if (delivery.result !== 'delivered' && (delivery.isGone || delivery.pauseSeconds)) startsUntil = 0;
    return delivery;
  };
}

/** Each goes only once the last change of each of its accounts has been delivered. */
async function sendInOrder(
  { old, fresh, held }: Plan,
  send: Send,
): Promise<{ results: Map<Item, Delivery>; ranOut: boolean }> {
  const [limit, results] = [pLimit(AT_A_TIME), new Map<Item, Delivery>()];
  const latest = new Map<string, Promise<boolean>>();
  let ranOut = false;
  const deliver = async (item: Item, isHeld: boolean, earlier: Promise<boolean>[]): Promise<boolean> => {
    if (isHeld || (await Promise.all(earlier)).includes(false)) return false;
    const delivery = await limit(send, item.change);
    if (delivery) results.set(item, delivery);
    else ranOut = true;
    return delivery?.result === 'delivered';
  };
  const sending = [...old, ...fresh].map((item, index) => {
    const { accounts } = item;
    // An old one may be what comes before the change that holds its account.
    const isHeld = index >= old.length && accounts.some((account) => held.has(account));
    const delivering = deliver(
      item,
      isHeld,
      accounts.flatMap((account) => latest.get(account) ?? []),
    );
    for (const account of accounts) latest.set(account, delivering);
    return delivering;
  });
  await Promise.all(sending);
  return { results, ranOut };
}
