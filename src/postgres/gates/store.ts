/** Opening and closing gates, many at a time, in the caller's transaction. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { awaitedRole, type Closing, type NewGate, type Resolution } from '../../core/gates/terms.js';
import { arrayOf, asTimestamp, column, insertRows, selectRows, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import type { Instant } from '../../values/calendar/day.js';
import type { Json, Values } from '../../values/json.js';
import { tableOf, type Owner } from './gate.js';

export interface GateResolution extends Resolution {
  readonly gate: number;
  readonly at: Instant;
}

const Id = z.object({ id: column.number });

export function takeGateIds(session: Session, owner: Owner, count: number): Promise<readonly number[]> {
  if (count === 0) return Promise.resolve([]);
  return session.anyFirst(
    sql.type(Id)`select nextval(${`${owner.schema}.gates_id_seq`}) as id from generate_series(1, ${count})`,
  );
}

/** One that has `closed` never stood open outside its own transaction. */
export function insertGates(
  owner: Owner,
  gates: readonly (NewGate & { readonly closed?: Closing | undefined })[],
): Write | null {
  if (gates.length === 0) return null;
  return sql.fragment`insert into ${tableOf(owner, 'gates')} ${insertRows(gates, {
    id: ['int8', (gate) => gate.id],
    kind: ['text', (gate) => gate.kind],
    status: ['text', (gate) => gate.closed?.status ?? 'open'],
    opened_at: ['instant', (gate) => gate.at],
    closed_at: ['instant', (gate) => gate.closed?.at ?? null],
    title: ['text', (gate) => gate.title],
    payload: ['json', (gate) => JSON.stringify(gate.payload)],
    cause_id: ['int8', (gate) => gate.cause ?? null],
    event_id: ['int8', (gate) => gate.event ?? null],
    deadline_id: ['int8', (gate) => gate.deadlineEvent ?? null],
    account: ['text', (gate) => gate.account ?? ''],
    step: ['text', (gate) => gate.step ?? ''],
    subject: ['text', (gate) => gate.subject ?? null],
    maker: ['text', (gate) => gate.maker ?? null],
    waits_on_person: ['text', (gate) => gate.person ?? null],
    waits_on_role: ['text', awaitedRole],
    deadline_at: ['instant', (gate) => gate.deadline?.at ?? null],
    escalate_to: ['text', (gate) => gate.deadline?.escalateTo ?? null],
  })}`;
}

/** Closes those still open of the gates that `which` selects as `id, at`. Returns their ids. */
export function closeGates(
  session: Session,
  owner: Owner,
  status: Closing['status'],
  which: FragmentSqlToken,
): Promise<readonly number[]> {
  return session.anyFirst(sql.type(Id)`
    with chosen as (select id, min(at) as at from (${which}) given group by id)
    update ${tableOf(owner, 'gates')} g set status = ${status}, closed_at = chosen.at
    from chosen where g.id = chosen.id and g.id = any (array(select id from chosen)) and g.status = 'open'
    returning g.id`);
}

/** Records each resolution whose gate is still open, and returns those gates. Checks nobody's right to it. */
export function storeResolutions(
  session: Session,
  owner: Owner,
  resolutions: readonly GateResolution[],
): Promise<readonly number[]> {
  const given = selectRows(resolutions, {
    gate_id: ['int8', (each) => each.gate],
    at: ['instant', (each) => each.at],
    intent: ['text', (each) => each.intent],
    resolved_by: ['text', (each) => each.by],
    role: ['text', (each) => each.role],
    answer: ['json', (each) => (each.answer === undefined ? null : JSON.stringify(each.answer))],
    note: ['text', (each) => each.note ?? null],
  });
  return session.anyFirst(sql.type(Id)`
    with given as (${given}), closed as (
      update ${tableOf(owner, 'gates')} g set status = 'resolved', closed_at = given.at
      from given where g.id = given.gate_id and g.id = any (array(select gate_id from given)) and g.status = 'open'
      returning given.*
    )
    insert into ${tableOf(owner, 'resolutions')} (gate_id, at, intent, resolved_by, role, answer, note)
    select * from closed returning gate_id as id`);
}

/** Hands open gates on to the role that each names. */
export function escalateGates(owner: Owner, ids: readonly number[]): Write | null {
  if (ids.length === 0) return null;
  return sql.fragment`
    update ${tableOf(owner, 'gates')}
    set waits_on_role = escalate_to, waits_on_person = null, escalated_at = deadline_at
    where id = any (${arrayOf('int8', ids)}) and status = 'open'`;
}

/** As of each one's resolution. */
export function markConcluded(owner: Owner, ids: readonly number[]): Write | null {
  if (ids.length === 0) return null;
  return sql.fragment`
    update ${tableOf(owner, 'gates')} set decided_at = closed_at where id = any (${arrayOf('int8', ids)})`;
}

/** An approved proposal's command has run, with this effect. */
export function markCarriedOut(owner: Owner, id: number, at: Instant, effect: Values): Write {
  return sql.fragment`
    update ${tableOf(owner, 'gates')} set decided_at = ${asTimestamp(at)}, effect = ${JSON.stringify(effect)}::json
    where id = ${id}`;
}

export type Ending =
  | { readonly outcome: 'succeeded'; readonly result?: Json | undefined }
  | { readonly outcome: 'failed' | 'in_doubt'; readonly error: string };

/** Marks gates with how their consequence ended, and records the attempt. The first outcome stands. */
export async function markEnded(
  session: Session,
  owner: Owner,
  ids: readonly number[],
  ending: Ending,
  attempt?: number,
): Promise<void> {
  const { outcome } = ending;
  const [result, error] = outcome === 'succeeded' ? [ending.result, null] : [undefined, ending.error];
  await session.query(sql.unsafe`
    with ended as (
      update ${tableOf(owner, 'gates')}
      set applied_at = coalesce(applied_at, clock_timestamp()), outcome = ${outcome}, error = ${error},
        result = ${result === undefined ? null : JSON.stringify(result)}::json,
        begun_at = case when ${outcome === 'in_doubt'} then begun_at end
      where id = any (${arrayOf('int8', ids)}) and outcome is null and attempt = coalesce(${attempt ?? null}, attempt)
      returning id, attempt, retried_by, outcome, error
    )
    insert into ${tableOf(owner, 'gate_attempts')} (gate_id, attempt, retried_by, outcome, error)
    select * from ended`);
}
