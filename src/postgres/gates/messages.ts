/** Messages as rows: written in their effect's transaction, then held, queued or discarded. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { MESSAGE_STATES, type NewMessage } from '../../core/gates/terms.js';
import { Refusal } from '../../values/errors.js';
import type { Json } from '../../values/json.js';
import { arrayOf, column, insertRows, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { tableOf, type Owner } from './gate.js';

export const Message = z.object({
  id: column.number,
  webhook_id: z.string(),
  state: z.enum(MESSAGE_STATES),
  endpoint: z.string(),
  type: z.string(),
  at: column.instant,
  account: z.string(),
  cause_id: column.number,
  step: z.string(),
  gate_id: column.number.nullable(),
  data: z.custom<Json>(),
  once: z.boolean(),
  attempts: z.number(),
  delivered_at: column.instant.nullable(),
  error: z.string().nullable(),
  handled_by: z.string().nullable(),
});

export type Message = z.infer<typeof Message>;

/** As the receiver sees it, on every attempt. */
export function webhookIdOf({ webhook_id }: Message): string {
  return `msg_${webhook_id}`;
}

/** What tells this bank's webhooks from any other bank's. A restored copy has the same. */
export function readSenderIdentity(owner: Owner): Promise<string> {
  return owner.database.pool.oneFirst(
    sql.type(
      z.object({ identity: z.string() }),
    )`select identity from ${sql.identifier([owner.schema, 'outbox_sender'])}`,
  );
}

export function insertMessages(owner: Owner, messages: readonly NewMessage[]): Write | null {
  if (messages.length === 0) return null;
  return sql.fragment`insert into ${tableOf(owner, 'outbox')} ${insertRows(messages, {
    cause_id: ['int8', (each) => each.cause],
    at: ['instant', (each) => each.at],
    account: ['text', (each) => each.account],
    step: ['text', (each) => each.step],
    gate_id: ['int8', (each) => each.gate ?? null],
    state: ['text', (each) => (each.gate === undefined ? 'queued' : 'held')],
    once: ['bool', (each) => each.once ?? false],
    endpoint: ['text', (each) => each.endpoint],
    type: ['text', (each) => each.type],
    data: ['json', (each) => JSON.stringify(each.data)],
  })}`;
}

export function selectMessages(
  session: Session,
  owner: Owner,
  choice: FragmentSqlToken,
): Promise<readonly Message[]> {
  return session.any(sql.type(Message)`select * from ${tableOf(owner, 'outbox')} ${choice}`);
}

/** Of a message: it waits at one of these gates. Nothing else is ever released, which makes a release idempotent. */
export function waitsAtGates(gates: readonly number[]): FragmentSqlToken {
  return sql.fragment`gate_id = any (${arrayOf('int8', gates)}) and state = 'held'`;
}

/** An ordinary draft then takes its turn under the cap. What a person chose to send at once goes past it. */
export function queueGated(owner: Owner, gates: readonly number[]): Write | null {
  if (gates.length === 0) return null;
  return sql.fragment`
    update ${tableOf(owner, 'outbox')} set state = 'queued', due_at = now(), admitted = once, error = null
    where ${waitsAtGates(gates)}`;
}

export function discardGated(owner: Owner, gates: readonly number[]): Write | null {
  if (gates.length === 0) return null;
  return sql.fragment`update ${tableOf(owner, 'outbox')} set state = 'discarded' where ${waitsAtGates(gates)}`;
}

/** A person's word on a message that failed or is in doubt: send it again under the same id, or give it up. */
export async function handleMessage(
  session: Session,
  owner: Owner,
  id: number,
  { by, state }: { readonly by: string; readonly state: 'queued' | 'discarded' },
): Promise<Message> {
  const handled = await session.maybeOne(sql.type(Message)`
    update ${tableOf(owner, 'outbox')}
    set state = ${state}, handled_by = ${by}, due_at = now(), admitted = true,
      attempts = case when ${state === 'queued'} then 0 else attempts end
    where id = ${id} and state in ('failed', 'in_doubt') returning *`);
  if (handled) return handled;
  const [found] = await selectMessages(session, owner, sql.fragment`where id = ${id}`);
  if (!found) throw new Refusal('unknown_message', `There is no message ${id}`);
  throw new Refusal('not_failed', `Message ${id} is ${found.state}, so it has not failed`);
}

export type Delivery = { readonly result: 'delivered' } | FailedDelivery;

export interface FailedDelivery {
  /** `refused` is known not to have been accepted. After `unknown`, the receiver may have acted. */
  readonly result: 'refused' | 'unknown';
  readonly error: string;
  /** How long the endpoint should be sent nothing. */
  readonly pauseSeconds?: number;
  /** The endpoint wants no more messages. */
  readonly isGone?: boolean;
}
