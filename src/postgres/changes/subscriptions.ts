/** Where each endpoint that has `types` stands in the changes, and the turns that workers take at sending them. */

import { sql } from 'slonik';
import { z } from 'zod';
import { table, type Bank } from '../bank/bank.js';
import type { Endpoint, Subscription } from '../bank/endpoints.js';
import { arrayOf, asTimestamp, column } from '../driver/columns.js';
import { log } from '../driver/log.js';
import { inRegistry } from '../driver/migrations.js';
import type { Transaction } from '../driver/pool.js';
import { isAccepting } from '../gates/endpoint-pauses.js';
import { maySend } from '../gates/gate.js';
import { endpointsOf } from '../gates/jobs.js';
import { CursorLost, refuseLostCursor } from '../ledger/horizon.js';
import { clearDeliveries } from './deliveries.js';
import { lastSeenId } from './feed.js';

export type Subscriber = Endpoint & { readonly subscription: Subscription };

/** The endpoints that this process may send the bank's changes to. */
export function subscribersOf(bank: Bank): Subscriber[] {
  return [...endpointsOf(bank).values()].filter((each): each is Subscriber => each.subscription !== null);
}

/** For a process that starts, or a bank that has just been made: gives each endpoint a cursor, or the new one that it names. */
export async function subscribeAll(bank: Bank): Promise<void> {
  for (const subscriber of subscribersOf(bank)) {
    await subscribe(bank, subscriber);
    await moveToGiven(bank, subscriber);
  }
}

/**
 * An endpoint that has no cursor starts after the one that it names, or else from now. For a bank that was made since
 * the process learned of the endpoint, that is its beginning, however late it is found.
 */
export async function subscribe(bank: Bank, { name, subscription }: Subscriber): Promise<void> {
  const { patterns, after, knownSince } = subscription;
  const start = sql.fragment`coalesce(${await soundCursor(bank, name, after)}::int8,
    (select 0 from ${inRegistry('banks')} where id = ${bank.id} and created_at > ${asTimestamp(knownSince)}),
    ${lastSeenId(bank)})`;
  await bank.database.pool.query(sql.unsafe`
    insert into ${table(bank, 'subscriptions')} as stored (endpoint, types, cursor, given_after)
    values (${name}, ${arrayOf('text', patterns)}, ${start}, ${after})
    on conflict (endpoint) do update set types = excluded.types, cursor = coalesce(stored.cursor, ${lastSeenId(bank)})`);
}

async function moveToGiven(bank: Bank, { name, subscription: { after } }: Subscriber): Promise<void> {
  const cursor = await soundCursor(bank, name, after);
  if (cursor === null) return;
  await bank.database.pool.transaction(async (transaction) => {
    const { rowCount } = await transaction.query(sql.unsafe`
      update ${table(bank, 'subscriptions')} set cursor = ${cursor}, given_after = ${after}, turn = turn + 1
      where endpoint = ${name} and given_after is distinct from ${after}`);
    if (rowCount > 0) await clearDeliveries(transaction, bank, name);
  });
}

/** One that the bank never gave, or has lost, would have changes skipped. */
async function soundCursor(bank: Bank, endpoint: string, cursor: number | null): Promise<number | null> {
  try {
    if (cursor !== null) await refuseLostCursor(bank, cursor);
    return cursor;
  } catch (error) {
    if (!(error instanceof CursorLost)) throw error;
    log.warn({ bank: bank.name, endpoint, resume_after: error.resumeAfter }, "an endpoint's cursor is lost");
    return Number(error.resumeAfter);
  }
}

/** Forgets its place and its backlog, if it has any. A worker that still has the endpoint starts it again from now. */
export async function unsubscribe(transaction: Transaction, bank: Bank, endpoint: string): Promise<boolean> {
  const { rowCount } = await transaction.query(sql.unsafe`
    update ${table(bank, 'subscriptions')} set cursor = null, turn = turn + 1
    where endpoint = ${endpoint} and cursor is not null`);
  await clearDeliveries(transaction, bank, endpoint);
  return rowCount > 0;
}

const EndpointProgress = z.object({
  cursor: column.number,
  turn: column.number,
  isFree: z.boolean(),
  hasNews: z.boolean(),
  idleSeconds: z.number(),
});

export type EndpointProgress = z.infer<typeof EndpointProgress>;

/** Null if it has no cursor. It is free if nobody is taking a turn, and the endpoint may be sent to. */
export function readEndpointProgress(bank: Bank, endpoint: string): Promise<EndpointProgress | null> {
  return bank.database.pool.maybeOne(sql.type(EndpointProgress)`
    select cursor, turn, leased_until <= now() and ${isAccepting(bank, endpoint)} and ${maySend(bank)} as "isFree",
      ${lastSeenId(bank)} > cursor as "hasNews", date_part('epoch', now() - caught_up_at) as "idleSeconds"
    from ${table(bank, 'subscriptions')} where endpoint = ${endpoint} and cursor is not null`);
}

/** Takes the turn that follows `turn`, and gives its number; or null, if anyone has come between. */
export function claimTurn(
  bank: Bank,
  endpoint: string,
  turn: number,
  seconds: number,
): Promise<number | null> {
  return bank.database.pool.maybeOneFirst(sql.type(z.object({ turn: column.number }))`
    update ${table(bank, 'subscriptions')} set turn = turn + 1, leased_until = now() + make_interval(secs => ${seconds})
    where endpoint = ${endpoint} and turn = ${turn} returning turn`);
}

/** False if the turn has been given up, and so must store nothing. */
export async function endTurn(
  transaction: Transaction,
  bank: Bank,
  endpoint: string,
  { turn, cursor, isCaughtUp }: { turn: number; cursor: number; isCaughtUp: boolean },
): Promise<boolean> {
  const { rowCount } = await transaction.query(sql.unsafe`
    update ${table(bank, 'subscriptions')}
    set cursor = ${cursor}, turn = turn + 1, leased_until = '-infinity',
      caught_up_at = case when ${isCaughtUp} then now() else caught_up_at end
    where endpoint = ${endpoint} and turn = ${turn}`);
  return rowCount > 0;
}
