/** The gates that want something of one person. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { column } from '../../db/columns.js';
import { isAwaited, isSamePerson, type Actor } from '../../gates/decisions.js';
import { ADMIN, selectGates } from '../../gates/gate.js';
import { table, type Bank } from '../bank.js';
import { pageOf, type Page, type Paging } from '../reads/page.js';
import { gateViewOf, type GateView } from './reads.js';

/** The count is on every page of the console, so it looks at only the latest open gates. */
const COUNTED_AMONG = 2000;

/** Whether to offer this person the decision. Making it checks again. */
export function awaits({ status, maker, waits_on }: GateView, actor: Actor): boolean {
  return status === 'open' && isAwaited(waits_on, actor) && !isSamePerson(maker, actor.by);
}

/** The same, short of the rarer ways to spell one name. */
function awaiting({ by, role }: Actor): FragmentSqlToken {
  return sql.fragment`status = 'open' and lower(maker) is distinct from lower(${by})
    and (${role === ADMIN} or waits_on_role = ${role} or lower(waits_on_person) = lower(${by}))`;
}

export function countAwaiting(bank: Bank, actor: Actor): Promise<number> {
  return bank.database.pool.oneFirst(sql.type(z.object({ count: column.number }))`
    select count(*) from (
      select * from ${table(bank, 'gates')} where status = 'open' order by id desc limit ${COUNTED_AMONG}
    ) latest where ${awaiting(actor)}`);
}

/** The oldest first. */
export async function listAwaiting(
  bank: Bank,
  actor: Actor,
  { after = 0, limit }: Paging,
): Promise<Page<GateView>> {
  const choice = sql.fragment`where ${awaiting(actor)} and id > ${after} order by id limit ${limit + 1}`;
  const gates = await selectGates(bank.database.pool, bank, choice);
  return pageOf(gates.map(gateViewOf).reverse(), limit, ({ id }) => id);
}

/**
 * Those whose consequence failed, or is in doubt and not yet acknowledged; the newest first. A failure may stand
 * for ever, so failures never take the place of a doubt.
 */
export async function listTroubled(bank: Bank, limit: number): Promise<GateView[]> {
  const choice = sql.fragment`where outcome in ('failed', 'in_doubt') and acknowledged_by is null
    order by outcome = 'failed', id desc limit ${limit}`;
  return (await selectGates(bank.database.pool, bank, choice)).map(gateViewOf);
}
