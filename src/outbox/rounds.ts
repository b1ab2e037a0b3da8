/** An endpoint's daily cap. What goes over it waits in a round, which a person releases together. */

import { sql } from 'slonik';
import { z } from 'zod';
import { column } from '../postgres/driver/columns.js';
import type { Transaction } from '../postgres/driver/pool.js';
import { writeTogether } from '../postgres/driver/together.js';
import { tableOf, type Owner } from '../postgres/gates/gate.js';
import { insertGates, takeGateIds } from '../postgres/gates/store.js';
import type { Endpoint } from '../postgres/bank/endpoints.js';

/** Counts the endpoint's new messages against today's cap, oldest first, and has the rest wait at a gate. */
export async function admitMessages(
  transaction: Transaction,
  owner: Owner,
  endpoint: Endpoint,
  cap: number,
): Promise<void> {
  const [outbox, quotas] = [tableOf(owner, 'outbox'), tableOf(owner, 'outbox_quotas')];
  const isNew = sql.fragment`endpoint = ${endpoint.name} and state = 'queued' and not admitted`;
  // The quota's row is also the lock that lets one process admit at a time.
  const used = await transaction.oneFirst(sql.type(z.object({ used: z.number() }))`
    insert into ${quotas} as q values (${endpoint.name}, current_date, 0)
    on conflict (endpoint) do update
    set day = greatest(q.day, excluded.day), used = case when q.day >= excluded.day then q.used else 0 end
    returning used`);
  const room = Math.max(cap - used, 0);
  const { rowCount: admitted } = await transaction.query(sql.unsafe`
    update ${outbox} set admitted = true
    where id = any (array(select id from ${outbox} where ${isNew} order by due_at, id limit ${room}))`);
  await transaction.query(
    sql.unsafe`update ${quotas} set used = used + ${admitted} where endpoint = ${endpoint.name}`,
  );
  if (admitted < room || !(await transaction.exists(sql.unsafe`select from ${outbox} where ${isNew}`)))
    return;
  const round = await openRound(transaction, owner, endpoint, cap);
  await transaction.query(
    sql.unsafe`update ${outbox} set state = 'held', gate_id = ${round}, once = true where ${isNew}`,
  );
}

/** The open round is locked, so that nothing joins one that is being resolved. */
async function openRound(
  transaction: Transaction,
  owner: Owner,
  { name }: Endpoint,
  cap: number,
): Promise<number> {
  const subject = `round:${name}`;
  const open = await transaction.maybeOneFirst(sql.type(z.object({ id: column.number }))`
    select id from ${tableOf(owner, 'gates')} where subject = ${subject} and status = 'open' for no key update`);
  if (open !== null) return open;
  const [id = 0] = await takeGateIds(transaction, owner, 1);
  const title = `Send the messages over the daily cap of ${name}`;
  const payload = { endpoint: name, daily_cap: cap };
  await writeTogether(transaction, [
    insertGates(owner, [{ id, kind: 'round', at: owner.database.wall.now(), subject, title, payload }]),
  ]);
  return id;
}
