/** The gates that want something of one person. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { isAwaited, type Actor } from './decisions.js';
import { IS_TROUBLED, selectGates } from './gate.js';
import { isSamePerson } from '../../values/people.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, column } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { shownInstant } from '../../values/shown.js';
import { pageOf, type Page, type Paging } from '../bank/page.js';
import { selectMessages } from './messages.js';
import { gateViewsOf, messageViewOf, namedViewsOf, type GateView, type MessageView } from './views.js';

/** The count is on every page of the console, so it looks at only the latest open gates. */
const COUNTED_AMONG = 2000;

const SEARCHED_AT_ONCE = 10_000;

/** Whether to offer this person the decision. Making it checks again. */
export function awaits(
  { status, maker, waits_on }: Pick<GateView, 'status' | 'maker' | 'waits_on'>,
  actor: Actor,
): boolean {
  return status === 'open' && isAwaited(waits_on, actor) && !isSamePerson(maker, actor.by);
}

const name = z.string().nullable();

/** Open gates with the same maker, that wait on the same person or role. */
const Group = z.object({
  maker: name,
  person: name,
  role: name,
  count: column.number,
  last: column.number,
  ids: z.array(z.number()),
});

/** Groups the open gates that `choice` picks, so that `awaits` is asked once for each group. Gives the first `listed` ids of each. */
async function groupsOf(
  bank: Bank,
  actor: Actor,
  choice: FragmentSqlToken,
  listed = 0,
): Promise<(z.infer<typeof Group> & { isAwaiting: boolean })[]> {
  const groups = await bank.database.pool.any(sql.type(Group)`
    select maker, waits_on_person as person, waits_on_role as role, count(*), max(id) as last,
      to_json((array_agg(id order by id))[1:${listed}]) as ids
    from (select * from ${table(bank, 'gates')} where status = 'open' ${choice}) chosen group by 1, 2, 3`);
  return groups.map((group) => ({
    ...group,
    isAwaiting: awaits({ status: 'open', maker: group.maker, waits_on: group }, actor),
  }));
}

export async function countAwaiting(bank: Bank, actor: Actor): Promise<number> {
  const groups = await groupsOf(bank, actor, sql.fragment`order by id desc limit ${COUNTED_AMONG}`);
  return groups.reduce((sum, { isAwaiting, count }) => sum + (isAwaiting ? count : 0), 0);
}

/** The oldest first. */
export async function listAwaiting(
  bank: Bank,
  actor: Actor,
  { after = 0, limit }: Paging,
): Promise<Page<GateView>> {
  const ids: number[] = [];
  for (let searched = after; ids.length <= limit;) {
    const next = sql.fragment`and id > ${searched} order by id limit ${SEARCHED_AT_ONCE}`;
    const groups = await groupsOf(bank, actor, next, limit + 1);
    if (groups.length === 0) break;
    ids.push(...groups.flatMap((group) => (group.isAwaiting ? group.ids : [])));
    searched = Math.max(...groups.map(({ last }) => last));
  }
  const choice = sql.fragment`where id = any (${arrayOf('int8', ids)}) and status = 'open' order by id limit ${limit + 1}`;
  const gates = await selectGates(bank.database.pool, bank, choice);
  return pageOf((await namedViewsOf(bank, gates)).reverse(), limit, ({ id }) => id);
}

/** The newest first, but every doubt before any failure, so that many failures never hide a doubt. */
export async function listTroubled(bank: Bank, { after, limit }: Paging): Promise<Page<GateView>> {
  const isOnPage =
    after === undefined
      ? sql.fragment`true`
      : sql.fragment`(outcome = 'in_doubt', id) < (select outcome = 'in_doubt', id from ${table(bank, 'gates')} where id = ${after})`;
  const choice = sql.fragment`where ${IS_TROUBLED} and ${isOnPage} order by outcome = 'failed', id desc limit ${limit + 1}`;
  const gates = await namedViewsOf(bank, await selectGates(bank.database.pool, bank, choice));
  const rankOf = ({ outcome }: GateView): number => Number(outcome === 'failed');
  return pageOf(
    gates.sort((a, b) => rankOf(a) - rankOf(b)),
    limit,
    ({ id }) => id,
  );
}

/** The messages that failed or are in doubt, the newest first. */
export async function listUndelivered(
  bank: Bank,
  { after = Number.MAX_SAFE_INTEGER, limit }: Paging,
): Promise<Page<MessageView>> {
  const choice = sql.fragment`where state in ('failed', 'in_doubt') and id < ${after} order by id desc limit ${limit + 1}`;
  const messages = await selectMessages(bank.database.pool, bank, choice);
  return pageOf(messages.map(messageViewOf), limit, ({ id }) => id);
}

const Backlog = z.object({
  endpoint: z.string(),
  queued: z.number(),
  failed: z.number(),
  paused_until: column.instant.nullable(),
  disabled: z.boolean(),
});

/** Each endpoint that has messages yet to be delivered, or that is being sent nothing. */
export async function listMessageBacklogs(session: Session, bank: Bank): Promise<object[]> {
  const counted = (states: FragmentSqlToken): FragmentSqlToken => sql.fragment`(
    select endpoint, count(*)::int4 from ${table(bank, 'outbox')} where state in (${states}) group by endpoint)`;
  const rows = await session.any(sql.type(Backlog)`
    select endpoint, coalesce(q.count, 0) as queued, coalesce(f.count, 0) as failed,
      paused_until, disabled_at is not null as disabled
    from ${counted(sql.fragment`'queued', 'sending'`)} q
      full join ${counted(sql.fragment`'failed', 'in_doubt'`)} f using (endpoint)
      full join (select * from ${table(bank, 'outbox_endpoints')}
        where disabled_at is not null or paused_until > now()) stopped using (endpoint)
    order by endpoint`);
  return rows.map((row) => ({ ...row, paused_until: shownInstant(row.paused_until) }));
}

/** One person's requests, however their name was spelt. The newest first. */
export async function listMadeBy(
  bank: Bank,
  person: string,
  { after = Number.MAX_SAFE_INTEGER, limit }: Paging,
): Promise<Page<GateView>> {
  const [{ pool }, gates] = [bank.database, table(bank, 'gates')];
  const makers = await pool.anyFirst(sql.type(z.object({ maker: name }))`
    with recursive makers (maker) as (
      select min(maker) from ${gates}
      union all
      select (select min(maker) from ${gates} where maker > makers.maker) from makers where maker is not null
    ) select maker from makers`);
  const spellings = makers.filter((maker) => isSamePerson(maker, person)).map(String);
  const choice = sql.fragment`where id = any (array(
    select id from unnest(${arrayOf('text', spellings)}) spelling, lateral (
      select id from ${gates} where maker = spelling and id < ${after} order by id desc limit ${limit + 1}) own))
    order by id desc limit ${limit + 1}`;
  return pageOf(await gateViewsOf(bank, await selectGates(pool, bank, choice)), limit, ({ id }) => id);
}

/** The open proposals that would change anything in one of these places, the newest first. */
export async function listProposed(
  bank: Bank,
  places: readonly { readonly scope: string; readonly subject?: string }[],
  limit: number,
): Promise<Page<GateView>> {
  const tests = places.map(
    (place) => sql.fragment`(payload -> 'changes')::jsonb @> ${sql.jsonb([{ ...place }])}`,
  );
  const choice = sql.fragment`where status = 'open' and kind = 'proposal' and (${sql.join(tests, sql.fragment` or `)})
    order by id desc limit ${limit + 1}`;
  return pageOf(
    await namedViewsOf(bank, await selectGates(bank.database.pool, bank, choice)),
    limit,
    ({ id }) => id,
  );
}
