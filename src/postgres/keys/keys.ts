/** The first reply to each idempotency key. A payment or a hold that was made stores none, and is found by its root. */

import { sql, type FragmentSqlToken, type QuerySqlToken } from 'slonik';
import { z } from 'zod';
import { bareKey, Keys, sourceOfKey, type Asked, type Reply } from '../../core/batch/keys.js';
import type { FirstReply } from '../../core/store.js';
import { idsOf } from '../../values/collections.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, insertRows, type Write } from '../driver/columns.js';
import type { Session, Transaction } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';
import { readPlacings } from '../holds/holds.js';
import { Paid, readPayments } from '../ledger/payment-views.js';

/** The first format stored a key as it was sent, so both may be there. The one that was sent comes first. */
function spellingsOf(key: string): string[] {
  const bare = bareKey(key);
  return [key, bare === key ? `"${key.replaceAll(/["\\]/g, '\\$&')}"` : bare];
}

/** The registry keeps the keys of requests that belong to no one bank. */
export type Keeper = Bank | Pick<Bank, 'schema'>;

function isBank(keeper: Keeper): keeper is Bank {
  return 'id' in keeper;
}

/** Those that its root may have been stored under. */
export function sourcesOfKey(key: string): string[] {
  return spellingsOf(key).map((each) => sourceOfKey('') + each);
}

const Used = z.object({
  stored: z.array(z.object({ key: z.string(), fingerprint: z.string(), reply: z.custom<Reply>() })),
  made: z.array(z.object({ key: z.string(), id: z.number(), kind: z.string() })),
});

export type UsedKeys = z.infer<typeof Used>;

/** Which of these keys have been used, for `firstReplies`. */
export function keysQuery(keeper: Keeper, keys: readonly string[]): QuerySqlToken<typeof Used> {
  const { stored, made } = usesOf(keeper, keys);
  return sql.type(Used)`
    select (select coalesce(json_agg(r), '[]') from ${stored}) as stored, (select coalesce(json_agg(r), '[]') from ${made}) as made`;
}

/** A condition: none of these keys has been used. */
export function areUnused(bank: Bank, keys: readonly string[]): FragmentSqlToken {
  const { stored, made } = usesOf(bank, keys);
  return sql.fragment`not exists (select from ${stored}) and not exists (select from ${made})`;
}

/** Each is what follows `from`, and names its rows `r`. */
function usesOf(keeper: Keeper, keys: readonly string[]): Record<keyof UsedKeys, FragmentSqlToken> {
  const spellings = isBank(keeper) && !keeper.hasQuotedKeys ? keys.map(bareKey) : keys.flatMap(spellingsOf);
  const wanted = sql.fragment`unnest(${arrayOf('text', spellings)}) wanted`;
  return {
    stored: sql.fragment`${wanted},
      lateral (select key, fingerprint, reply from ${table(keeper, 'requests')} where key = wanted offset 0) r`,
    made: isBank(keeper)
      ? sql.fragment`${wanted}, lateral (
          select wanted as key, id, kind from ${table(keeper, 'events')}
          where source = ${sourceOfKey('')} || wanted and kind in ('payment', 'hold') offset 0) r`
      : sql.fragment`(select where false) r`,
  };
}

const UNUSED: readonly FirstReply[] = [];

export type FirstReplies = (key: string) => readonly FirstReply[];

export const NO_REPLIES: FirstReplies = () => UNUSED;

/** What is kept under each of the keys that were asked about, in either spelling. */
export async function firstReplies(
  session: Session,
  keeper: Keeper,
  { stored, made }: UsedKeys,
): Promise<FirstReplies> {
  if (stored.length + made.length === 0) return NO_REPLIES;
  const byKey = new Map<string, FirstReply>(stored.map((each) => [each.key, each]));
  // A capture is a payment too, but its reply is stored.
  const unstored = made.filter(({ key }) => !byKey.has(key));
  const replies = isBank(keeper) ? await rebuildReplies(session, keeper, unstored) : undefined;
  for (const { key, id } of unstored) byKey.set(key, { key, reply: replies?.get(id) as Reply });
  return (key) => spellingsOf(key).flatMap((each) => byKey.get(each) ?? []);
}

/** By the ids of their roots. */
async function rebuildReplies(
  session: Session,
  bank: Bank,
  roots: UsedKeys['made'],
): Promise<Map<number, Reply>> {
  const idsOfKind = (wanted: string): number[] => idsOf(roots.filter(({ kind }) => kind === wanted));
  const [holds, payments] = [idsOfKind('hold'), idsOfKind('payment')];
  const replies = holds.length > 0 ? await readPlacings(session, bank, holds) : new Map<number, Reply>();
  for (const payment of payments.length > 0 ? await readPayments(session, bank, payments) : [])
    replies.set(payment.id, Paid.parse(payment));
  return replies;
}

export async function readFirstReplies(
  session: Session,
  keeper: Keeper,
  key: string,
): Promise<readonly FirstReply[]> {
  return (await firstReplies(session, keeper, await session.one(keysQuery(keeper, [key]))))(key);
}

export function insertReplies(keeper: Keeper, replies: readonly Required<FirstReply>[]): Write | null {
  if (replies.length === 0) return null;
  return sql.fragment`insert into ${table(keeper, 'requests')} ${insertRows(replies, {
    key: ['text', (each) => each.key],
    fingerprint: ['text', (each) => each.fingerprint],
    reply: ['json', (each) => JSON.stringify(each.reply)],
  })}`;
}

/** For a request that writes no root: its key's first reply, or else `act`'s, which is stored in the same transaction. */
export async function oncePerKey(
  transaction: Transaction,
  keeper: Keeper,
  key: string | undefined,
  asked: Asked,
  act: (transaction: Transaction) => Promise<Reply>,
): Promise<Reply> {
  const stored = key === undefined ? [] : await readFirstReplies(transaction, keeper, key);
  const replies: Required<FirstReply>[] = [];
  const keys = new Keys(() => stored, replies);
  const first = keys.recall(key, asked);
  if (first) {
    // The first commit may not have reached a synchronous replica. A row's lock is logged, so this commit waits for both.
    await transaction.query(
      sql.unsafe`select from ${table(keeper, 'requests')} where key = ${bareKey(key ?? '')} for key share`,
    );
    return first;
  }
  const reply = await act(transaction);
  keys.remember(key, asked, reply);
  await writeTogether(transaction, [insertReplies(keeper, replies)]);
  return reply;
}
