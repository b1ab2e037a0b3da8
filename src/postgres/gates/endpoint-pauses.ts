/** What an endpoint has asked of its sender: to wait for a while, or to send nothing more. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { Refusal } from '../../values/errors.js';
import type { Session } from '../driver/pool.js';
import { tableOf, type Owner } from './gate.js';
import type { Delivery } from './messages.js';

/** Whether queued messages may go to the endpoint now. */
export function isAccepting(owner: Owner, endpoint: string): FragmentSqlToken {
  return sql.fragment`not exists (
    select from ${tableOf(owner, 'outbox_endpoints')}
    where endpoint = ${endpoint} and (disabled_at is not null or paused_until > now()))`;
}

export function listDisabled(session: Session, owner: Owner): Promise<readonly string[]> {
  return session.anyFirst(sql.type(z.object({ endpoint: z.string() }))`
    select endpoint from ${tableOf(owner, 'outbox_endpoints')} where disabled_at is not null order by endpoint`);
}

/** Stores what an answer asked for, if anything, so that every process keeps to it. */
export async function recordPause(
  session: Session,
  owner: Owner,
  endpoint: string,
  delivery: Delivery,
): Promise<void> {
  if (delivery.result === 'delivered') return;
  const { pauseSeconds = 0, isGone = false } = delivery;
  if (pauseSeconds === 0 && !isGone) return;
  await session.query(sql.unsafe`
    insert into ${tableOf(owner, 'outbox_endpoints')} as stored (endpoint, paused_until, disabled_at)
    values (${endpoint}, now() + make_interval(secs => ${pauseSeconds}), case when ${isGone} then now() end)
    on conflict (endpoint) do update set paused_until = greatest(stored.paused_until, excluded.paused_until),
      disabled_at = coalesce(stored.disabled_at, excluded.disabled_at)`);
}

/** A person's word that the endpoint takes messages again. It ends a pause too. */
export async function enableEndpoint(session: Session, owner: Owner, endpoint: string): Promise<void> {
  const { rowCount } = await session.query(sql.unsafe`
    delete from ${tableOf(owner, 'outbox_endpoints')}
    where endpoint = ${endpoint} and not (${isAccepting(owner, endpoint)})`);
  if (rowCount === 0)
    throw new Refusal('not_disabled', `No endpoint named ${endpoint} is disabled or paused`);
}
