/** Every change, once, in order of id: those that postings show, merged with those that were announced. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { formatInstant } from '../../values/calendar/day.js';
import { CHANGE_DATA, CHANGE_TYPES, type ChangeData, type ChangeType } from '../../values/change-types.js';
import { Unavailable } from '../../values/errors.js';
import { shown } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import type { Paging } from '../bank/page.js';
import { arrayOf, column } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { horizonFor, usedId } from '../ledger/horizon.js';
import { readPayments } from '../ledger/payment-views.js';
import { ChangeRow, derivedChanges, readDerived } from './derived.js';

const { fragment } = sql;

const Common = z.object({
  id: shown.id,
  at: shown.instant,
  account: z.string().nullable().describe("A payment's is its payer, or its payee if it comes from outside"),
  cause_id: shown.id.nullable().describe('Null only for the gate of a round of messages'),
});

export type Change = {
  [Type in ChangeType]: z.infer<typeof Common> & { type: Type; data: ChangeData<Type> };
}[ChangeType];

function schemaOf(type: ChangeType): z.ZodObject {
  const name = type.replaceAll(/(?:^|[._])(.)/g, (_, letter: string) => letter.toUpperCase());
  return Common.extend({ type: z.literal(type), data: CHANGE_DATA[type] }).meta({ id: `${name}Change` });
}

export const Change = z
  .discriminatedUnion('type', CHANGE_TYPES.map(schemaOf) as [z.ZodObject])
  .meta({ id: 'Change' }) as unknown as z.ZodType<Change>;

export const ChangePage = z.object({
  data: z.array(Change),
  next: z.string().describe('Give it as `after` for what follows, now or later. The feed has no last page'),
  has_more: z
    .boolean()
    .describe('There may be more already, even if this page is short, so ask again at once'),
});

export type ChangePage = z.infer<typeof ChangePage>;

/** The most ids that one read looks through, so that asking for a rare type in a large bank still answers quickly. */
const SPAN = 50_000;

const Range = z.object({ after: column.number, last: column.number, has_more: z.boolean() });

/** The next stretch of ids to look through. Its `last` is in use, so that it can serve as a cursor. */
function readRange(
  session: Session,
  bank: Bank,
  cursor: number,
  horizon: number,
): Promise<z.infer<typeof Range>> {
  const first = usedId(bank, 'first', fragment`id > after`);
  const last = usedId(bank, 'last', fragment`id > after and id <= least(first + ${SPAN}, ${horizon})`);
  return session.one(sql.type(Range)`
    select after, last, ${usedId(bank, 'first', fragment`id > last`)} <= ${horizon} is true as has_more
    from (select greatest(${cursor}::int8, (select id from ${table(bank, 'changes_start')})) as after) start,
      lateral (select ${first} as first offset 0) f, lateral (select coalesce(${last}, after) as last offset 0) l`);
}

function within({ after, last }: z.infer<typeof Range>): FragmentSqlToken {
  return fragment`id > ${after} and id <= ${last}`;
}

/** Throws CursorLost. */
export async function readChanges(
  bank: Bank,
  { after = 0, limit }: Paging,
  types: readonly ChangeType[] = CHANGE_TYPES,
): Promise<ChangePage> {
  const range = await readRange(bank.database.pool, bank, after, await horizonFor(bank, after, SPAN));
  const rows = range.last === range.after ? [] : await readRows(bank, within(range), types, limit + 1);
  const end = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    data: await asChanges(bank, rows.slice(0, limit)),
    next: String(end?.id ?? range.last),
    has_more: end !== undefined || range.has_more,
  };
}

/** Those that a page has given before. */
export async function readChangesById(bank: Bank, ids: readonly number[]): Promise<Map<number, Change>> {
  const where = fragment`id = any (${arrayOf('int8', ids)})`;
  const rows = ids.length === 0 ? [] : await readRows(bank, where, CHANGE_TYPES, ids.length);
  return new Map((await asChanges(bank, rows)).map((change) => [change.id, change]));
}

/** The last id that can be seen. Work that is under way may yet commit a lower one. */
export function lastSeenId(bank: Bank): FragmentSqlToken {
  return fragment`coalesce(${usedId(bank, 'last', fragment`true`)}, 0)`;
}

/** A cursor that follows all that has happened, and that nothing can appear behind. */
export async function readPresentCursor(bank: Bank): Promise<number> {
  const last = await bank.database.pool.oneFirst(
    sql.type(z.object({ id: column.number }))`select ${lastSeenId(bank)} as id`,
  );
  if ((await horizonFor(bank, last, SPAN)) >= last) return last;
  throw new Unavailable('busy', 'A transaction that began before now has yet to end. Try again');
}

/** How many follow a cursor. With `isPartial`, it stopped counting and there may be more. */
export async function countChanges(
  session: Session,
  bank: Bank,
  cursor: number,
  types: readonly ChangeType[],
): Promise<{ count: number; isPartial: boolean }> {
  const range = await readRange(session, bank, cursor, Number.MAX_SAFE_INTEGER);
  const count = await session.oneFirst(sql.type(z.object({ count: column.number }))`
    select (select count(*) from ${derivedChanges(bank, within(range), types)} c)
      + (select count(*) from ${announced(bank, within(range), types)}) as count`);
  return { count, isPartial: range.has_more };
}

function announced(bank: Bank, where: FragmentSqlToken, types: readonly ChangeType[]): FragmentSqlToken {
  // Rules may say that a payment has failed under a cause that is no deferred payment.
  return fragment`${table(bank, 'announcements')} a where ${where} and type = any (${arrayOf('text', types)})
    and (type <> 'payment.failed' or (select deferred from ${table(bank, 'payments')} where cause_id = a.cause_id))`;
}

async function readRows(
  bank: Bank,
  where: FragmentSqlToken,
  types: readonly ChangeType[],
  limit: number,
): Promise<ChangeRow[]> {
  const given = await bank.database.pool.any(sql.type(ChangeRow)`
    select id, type, at, account, cause_id, data from ${announced(bank, where, types)} order by id limit ${limit}`);
  const before = given[limit - 1]?.id ?? Number.MAX_SAFE_INTEGER;
  const derived = await readDerived(bank, fragment`${where} and id < ${before}`, types, limit);
  return [...given, ...derived].sort((a, b) => a.id - b.id).slice(0, limit);
}

function paymentOf({ type, cause_id }: ChangeRow): number | null {
  return type.startsWith('payment.') ? cause_id : null;
}

async function asChanges(bank: Bank, rows: readonly ChangeRow[]): Promise<Change[]> {
  const ids = rows.flatMap((row) => paymentOf(row) ?? []);
  const views = ids.length === 0 ? [] : await readPayments(bank.database.pool, bank, ids);
  const payments = new Map<number | null, object>(
    views.map((view) => [view.id, { ...view, payment: view.id }]),
  );
  return rows.map((row) => {
    const payment = payments.get(paymentOf(row));
    // The schema leaves out whatever may yet change about a payment, such as how much has been reversed.
    const data = payment ? CHANGE_DATA[row.type].parse({ ...payment, ...row.data }) : row.data;
    return { ...row, at: formatInstant(row.at), data } as Change;
  });
}
