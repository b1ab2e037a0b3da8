/** Delivers an endpoint's queued messages. No connection is held while the endpoint is waited for. */

import { sql, type FragmentSqlToken } from 'slonik';
import type { Endpoint } from '../postgres/bank/endpoints.js';
import { isAccepting, recordPause } from '../postgres/gates/endpoint-pauses.js';
import { maySend, tableOf, type Owner } from '../postgres/gates/gate.js';
import { Message, type Delivery } from '../postgres/gates/messages.js';
import { inLane } from './lanes.js';
import { PERMIT_MS, takePermit } from './permit.js';
import { admitMessages } from './rounds.js';
import { postWebhook } from './webhook.js';

/** Seconds before each attempt after the first. After the last, the message has failed. */
export const BACKOFF = [5, 30, 300, 1800, 7200, 18_000, 36_000, 36_000];

/** Requests that one process has open to one endpoint. */
const AT_A_TIME = 8;

/** An attempt that has not reported by now was cut short. */
const LEASE_SECONDS = PERMIT_MS / 1000;

function dueFor(owner: Owner, { name }: Endpoint): FragmentSqlToken {
  return sql.fragment`${tableOf(owner, 'outbox')}
    where endpoint = ${name} and state in ('queued', 'sending') and due_at <= now() and ${isAccepting(owner, name)}
      and ${maySend(owner)}`;
}

export function hasDueMessages(owner: Owner, endpoint: Endpoint): Promise<boolean> {
  return owner.database.pool.exists(
    sql.unsafe`select from ${dueFor(owner, endpoint)} order by due_at limit 1`,
  );
}

/** Resolves when nothing more is due. Each endpoint has a lane of its own, so a dead one delays no other. */
export function deliverDue(owner: Owner, endpoint: Endpoint): Promise<void> {
  const { pool, closing } = owner.database;
  const { dailyCap } = endpoint;
  return inLane(owner, `outbox:${endpoint.name}`, 'due', async () => {
    if (dailyCap !== null)
      await pool.transaction((transaction) => admitMessages(transaction, owner, endpoint, dailyCap));
    while (!closing.aborted) {
      const permit = takePermit(owner);
      const messages = await claimDue(owner, endpoint);
      if (messages.length === 0) return;
      const sending = messages.filter(({ state }) => state === 'sending');
      await Promise.all(
        sending.map(async (message) => {
          await record(owner, endpoint, message, await postWebhook(owner.name, endpoint, message, permit));
        }),
      );
    }
  });
}

/** One whose attempt was cut short is sent again, unless that could make it happen twice. */
function claimDue(owner: Owner, endpoint: Endpoint): Promise<readonly Message[]> {
  const isDoubtful = sql.fragment`(state = 'sending' and once and ${!endpoint.deduplicates})`;
  return owner.database.pool.any(sql.type(Message)`
    update ${tableOf(owner, 'outbox')}
    set state = case when ${isDoubtful} then 'in_doubt' else 'sending' end,
      error = case when ${isDoubtful} then 'A stop cut its delivery short' else error end,
      attempts = attempts + (not ${isDoubtful})::int4, admitted = true,
      due_at = now() + make_interval(secs => ${LEASE_SECONDS})
    where id = any (array(
      select id from ${dueFor(owner, endpoint)} and (admitted or ${endpoint.dailyCap === null})
      order by due_at, id limit ${AT_A_TIME} for no key update skip locked))
    returning *`);
}

async function record(owner: Owner, endpoint: Endpoint, message: Message, delivery: Delivery): Promise<void> {
  await recordPause(owner.database.pool, owner, endpoint.name, delivery);
  const wait = BACKOFF[message.attempts - 1];
  const isDoubtful = delivery.result === 'unknown' && message.once && !endpoint.deduplicates;
  const error = delivery.result === 'delivered' ? null : delivery.error;
  const state =
    error === null ? 'delivered' : isDoubtful ? 'in_doubt' : wait === undefined ? 'failed' : 'queued';
  // The jitter spreads out messages that failed together.
  await owner.database.pool.query(sql.unsafe`
    update ${tableOf(owner, 'outbox')}
    set state = ${state}, error = ${error}, delivered_at = case when ${error === null} then now() end,
      due_at = now() + make_interval(secs => ${wait ?? 0} * (1 + random() / 5))
    where id = ${message.id} and state = 'sending' and attempts = ${message.attempts}`);
}
