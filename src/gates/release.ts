/** The once consequence: sends what a gate keeps waiting, straight to an endpoint that cannot deduplicate. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Write } from '../postgres/driver/columns.js';
import type { Session } from '../postgres/driver/pool.js';
import type { Once } from './consequence.js';
import { maySend, tableOf, type Gate, type Owner } from '../postgres/gates/gate.js';
import type { Permit } from '../outbox/permit.js';
import type { Ending } from '../postgres/gates/store.js';
import type { Endpoint } from '../postgres/bank/endpoints.js';
import { waitsAtGates, Message } from '../postgres/gates/messages.js';
import { listDisabled, recordPause } from '../postgres/gates/endpoint-pauses.js';
import { postWebhook } from '../outbox/webhook.js';

/** A message goes back to its gate if it was refused, so that a retry sends only what has not gone. */
const STATES = { delivered: 'delivered', refused: 'held', unknown: 'in_doubt' } as const;

/** Nothing where queueing will do: a repeat is harmless, or this process has nowhere to send it. */
export async function onceFor(
  session: Session,
  owner: Owner,
  gate: Gate,
  endpoints: ReadonlyMap<string, Endpoint>,
): Promise<Once | undefined> {
  const name = endpoints.size === 0 ? null : await onceEndpointOf(session, owner, gate);
  const endpoint = name === null ? undefined : endpoints.get(name);
  if (!endpoint || endpoint.deduplicates) return undefined;
  return {
    lane: `once:${endpoint.name}`,
    run: (stillRunning) => sendGated(owner, gate, endpoint, stillRunning),
  };
}

/** The endpoint of what an approved gate keeps waiting, if that must not be sent twice and may be sent now. */
export async function onceEndpointOf(session: Session, owner: Owner, gate: Gate): Promise<string | null> {
  if (gate.intent !== 'approve' || gate.kind === 'proposal') return null;
  return session.maybeOneFirst(sql.type(z.object({ endpoint: z.string() }))`
    select endpoint from ${tableOf(owner, 'outbox')} where ${waitsAtGates([gate.id])} and once and ${maySend(owner)} limit 1`);
}

async function sendGated(
  owner: Owner,
  gate: Gate,
  endpoint: Endpoint,
  stillRunning: () => Promise<Permit>,
): Promise<Ending> {
  const { pool } = owner.database;
  const outbox = tableOf(owner, 'outbox');
  if ((await listDisabled(pool, owner)).includes(endpoint.name))
    return { outcome: 'failed', error: `The endpoint ${endpoint.name} answered 410 Gone. Enable it first` };
  for (let sent = 0; ; sent += 1) {
    const message = await pool.maybeOne(sql.type(Message)`
      update ${outbox} set state = 'sending', due_at = 'infinity', attempts = attempts + 1
      where id = (select id from ${outbox} where ${waitsAtGates([gate.id])} order by id limit 1) and state = 'held'
      returning *`);
    if (!message) return { outcome: 'succeeded', result: { sent } };
    const delivery = await postWebhook(owner.name, endpoint, message, await stillRunning());
    const error = delivery.result === 'delivered' ? null : delivery.error;
    await pool.query(sql.unsafe`
      update ${outbox}
      set state = ${STATES[delivery.result]}, error = ${error}, delivered_at = case when ${error === null} then now() end
      where id = ${message.id} and state = 'sending'`);
    if (error === null) continue;
    await recordPause(pool, owner, endpoint.name, delivery);
    if (delivery.result === 'refused') return { outcome: 'failed', error };
    await pool.query(sql.unsafe`${strandGated(owner, gate.id)}`);
    return { outcome: 'in_doubt', error };
  }
}

/** A gate in doubt never runs again, so what it had not sent is left for a person to redeliver. */
export function strandGated(owner: Owner, gate: number): Write {
  return sql.fragment`
    update ${tableOf(owner, 'outbox')}
    set state = case state when 'held' then 'failed' else 'in_doubt' end, error = 'Its gate was cut short'
    where gate_id = ${gate} and state in ('held', 'sending')`;
}
