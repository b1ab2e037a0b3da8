/** A gate is a decision that someone owes. Nothing in this folder knows what the decision is about. */

import { sql, type FragmentSqlToken, type IdentifierSqlToken } from 'slonik';
import { z } from 'zod';
import { GATE_INTENTS, GATE_KINDS, GATE_OUTCOMES, GATE_STATUSES } from '../../core/gates/terms.js';
import type { Json, Values } from '../../values/json.js';
import { column } from '../driver/columns.js';
import type { Database } from '../driver/database.js';
import type { Session } from '../driver/pool.js';

/** Whoever's schema holds the gates and the outbox. */
export interface Owner {
  readonly id: number;
  readonly name: string;
  readonly schema: string;
  readonly database: Database;
}

export function tableOf(
  { schema }: Owner,
  name: 'gates' | 'resolutions' | 'gate_attempts' | 'outbox' | 'outbox_quotas' | 'outbox_endpoints',
): IdentifierSqlToken {
  return sql.identifier([schema, name]);
}

const [instant, text] = [column.instant.nullable(), z.string().nullable()];

/** A gate with its resolution, if it has one. */
export const Gate = z.object({
  id: column.number,
  kind: z.enum(GATE_KINDS),
  status: z.enum(GATE_STATUSES),
  title: z.string(),
  cause_id: column.number.nullable(),
  event_id: column.number.nullable(),
  account: z.string(),
  step: z.string(),
  subject: text,
  payload: z.custom<Values>(),
  maker: text,
  waits_on_person: text,
  waits_on_role: text,
  opened_at: column.instant,
  deadline_at: instant,
  escalate_to: text,
  escalated_at: instant,
  closed_at: instant,
  intent: z.enum(GATE_INTENTS).nullable(),
  resolved_by: text,
  role: text,
  answer: z.custom<Json>(),
  note: text,
  decided_at: instant,
  attempt: z.number(),
  applied_at: instant,
  begun_at: instant,
  outcome: z.enum(GATE_OUTCOMES).nullable(),
  error: text,
  result: z.custom<Json>(),
  acknowledged_by: text,
  acknowledged_at: instant,
  given_up_by: text,
  given_up_at: instant,
  effect: z.custom<Values>().nullable(),
  cancelled_by: text,
});

export type Gate = z.infer<typeof Gate>;

/** `choice` is what follows `from gates`. The newest come first. */
export function selectGates(
  session: Session,
  owner: Owner,
  choice: FragmentSqlToken,
): Promise<readonly Gate[]> {
  return session.any(sql.type(Gate)`
    select g.*, intent, resolved_by, role, answer, note
    from (select * from ${tableOf(owner, 'gates')} ${choice}) g
    left join lateral (select * from ${tableOf(owner, 'resolutions')} where gate_id = g.id offset 0) r on true
    order by g.id desc`);
}

export async function findGate(session: Session, owner: Owner, id: number): Promise<Gate | undefined> {
  return (await selectGates(session, owner, sql.fragment`where id = ${id}`))[0];
}

/** The gates whose consequence failed or is in doubt, and that nobody has given up or acknowledged. */
export const IS_TROUBLED = sql.fragment`
  outcome in ('failed', 'in_doubt') and acknowledged_by is null and given_up_by is null`;

/** The gates whose consequence is owed or under way. */
export function unsettledGates(owner: Owner): FragmentSqlToken {
  return sql.fragment`${tableOf(owner, 'gates')} where status = 'resolved' and outcome is null`;
}

/** The gates whose consequence is owed. */
export function unappliedGates(owner: Owner): FragmentSqlToken {
  return sql.fragment`${unsettledGates(owner)} and applied_at is null`;
}

/** False in a restored database, which may be only a copy, until someone confirms it. Worked out once for a statement. */
export function maySend(owner: Owner): FragmentSqlToken {
  return sql.fragment`(select ${sql.identifier([owner.schema, 'may_send'])}())`;
}
