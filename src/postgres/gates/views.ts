/** Gates and messages, as users read them. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { GateKind } from '../../core/gates/terms.js';
import { formatInstant } from '../../values/calendar/day.js';
import { idsOf } from '../../values/collections.js';
import { anyJson } from '../../values/fields.js';
import { shown, shownInstant } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { pageOf, type Page, type Paging } from '../bank/page.js';
import { nameFiller } from '../customers/views.js';
import { arrayOf, column } from '../driver/columns.js';
import { findGate, Gate, selectGates } from './gate.js';
import { Message, selectMessages, webhookIdOf } from './messages.js';

const [instant, text] = [shown.instant.nullable(), z.string().nullable()];

const Sequel = z.object({ type: z.string(), data: z.unknown() });

export const GateView = z
  .object({
    id: shown.id,
    kind: Gate.shape.kind,
    status: Gate.shape.status,
    title: z.string(),
    account: text,
    cause_id: shown.id.nullable(),
    maker: text,
    waits_on: z.object({ person: text, role: text }),
    payload: z
      .record(z.string(), z.unknown())
      .describe(
        "A proposal's has `command`, `input` and `changes`. Read alone, those are as of now; once it is carried out, as it made them",
      ),
    opened_at: shown.instant,
    deadline: z.object({ at: shown.instant, escalate_to: text.describe('Null where it rejects') }).nullable(),
    escalated_at: instant,
    intent: Gate.shape.intent,
    resolved_by: text,
    resolved_at: instant,
    answer: z.unknown(),
    note: text,
    decided_at: instant.describe("When a proposal's command, or its rejection, was committed"),
    applied_at: instant.describe('On the wall clock'),
    begun_at: instant.describe('On the wall clock. Set while an outside call is under way, or in doubt'),
    outcome: Gate.shape.outcome,
    error: text,
    result: z.unknown().describe("An approved command's reply"),
    acknowledged_by: text,
    acknowledged_at: instant,
    given_up_by: text.describe('Set once a failed gate can no longer be retried'),
    given_up_at: instant.describe('On the wall clock'),
    cancelled_by: text.describe('Its maker, who took it back'),
    sequel: Sequel.nullable().describe(
      'For an approved question: the last message that its workflow has sent since',
    ),
  })
  .meta({ id: 'Gate' });

export type GateView = z.infer<typeof GateView>;

const Attempt = z.object({
  attempt: z.int(),
  ended_at: shown.instant,
  retried_by: text,
  outcome: Gate.shape.outcome.unwrap(),
  error: text,
});

const EarlierAnswer = z.object({
  id: shown.id,
  resolved_by: z.string(),
  resolved_at: shown.instant,
  answer: z.unknown(),
  note: text,
});

export const GateDetail = GateView.extend({
  earlier: z.array(EarlierAnswer).describe('For a question: the answers that its workflow has had before it'),
  attempts: z.array(Attempt),
  messages: z.record(z.string(), z.int()).describe('How many of its messages are in each state'),
}).meta({ id: 'GateDetail' });

export type GateDetail = z.infer<typeof GateDetail>;

function gateViewOf(gate: Gate): GateView {
  const { id, kind, status, title, cause_id, maker, payload, deadline_at, escalate_to } = gate;
  const { intent, resolved_by, answer, note, outcome, error, result, acknowledged_by } = gate;
  return {
    id,
    kind,
    status,
    title,
    account: gate.account || null,
    cause_id,
    maker,
    waits_on: { person: gate.waits_on_person, role: gate.waits_on_role },
    payload: { ...payload, ...gate.effect },
    opened_at: formatInstant(gate.opened_at),
    deadline: deadline_at === null ? null : { at: formatInstant(deadline_at), escalate_to },
    escalated_at: shownInstant(gate.escalated_at),
    intent,
    resolved_by,
    resolved_at: intent && shownInstant(gate.closed_at),
    answer,
    note,
    decided_at: shownInstant(gate.decided_at),
    applied_at: shownInstant(gate.applied_at),
    begun_at: shownInstant(gate.begun_at),
    outcome,
    error,
    result,
    acknowledged_by,
    acknowledged_at: shownInstant(gate.acknowledged_at),
    given_up_by: gate.given_up_by,
    given_up_at: shownInstant(gate.given_up_at),
    cancelled_by: gate.cancelled_by,
    sequel: null,
  };
}

/** The part of a payload that may be about a customer. */
function keyOf({ kind }: GateView): string {
  return kind === 'proposal' ? 'input' : 'details';
}

function isNamed(view: GateView): boolean {
  return keyOf(view) in view.payload && view.payload.command !== 'erasure';
}

export function namedViewsOf(bank: Bank, gates: readonly Gate[]): Promise<GateView[]> {
  return withNames(bank, gates.map(gateViewOf));
}

/** Undoes `withNames`, for a reply that is to be stored where no erasure reaches. */
export async function withoutName<View extends GateView>(bank: Bank, view: View): Promise<View> {
  if (!isNamed(view)) return view;
  const gate = await findGate(bank.database.pool, bank, view.id);
  return { ...view, payload: { ...view.payload, [keyOf(view)]: gate?.payload[keyOf(view)] } };
}

/** A payload has a customer's id, and is given their name as it is read. */
export async function withNames<View extends GateView>(bank: Bank, views: readonly View[]): Promise<View[]> {
  const named = await nameFiller(
    bank,
    views.filter(isNamed).map((view) => view.payload[keyOf(view)]),
  );
  return views.map((view) =>
    isNamed(view)
      ? { ...view, payload: { ...view.payload, [keyOf(view)]: named(view.payload[keyOf(view)]) } }
      : view,
  );
}

/** With their sequels too. */
export async function gateViewsOf(bank: Bank, gates: readonly Gate[]): Promise<GateView[]> {
  const asked = idsOf(gates.filter(({ kind, intent }) => kind === 'question' && intent === 'approve'));
  const views = await namedViewsOf(bank, gates);
  if (asked.length === 0) return views;
  const sequels = await bank.database.pool.any(sql.type(
    z.object({ id: column.number, sequel: Sequel.nullable() }),
  )`
    select id, (
      select json_build_object('type', type, 'data', data) from (
        select * from ${table(bank, 'outbox')} where cause_id = g.cause_id and account = g.account offset 0
      ) m where at >= g.closed_at order by id desc limit 1) as sequel
    from ${table(bank, 'gates')} g where id = any (${arrayOf('int8', asked)})`);
  const byGate = new Map(sequels.map(({ id, sequel }) => [id, sequel]));
  return views.map((view) => ({ ...view, sequel: byGate.get(view.id) ?? null }));
}

const EARLIER_LISTED = 20;

/** The latest, the oldest of them first. */
export async function listEarlierAnswers(
  bank: Bank,
  { id, kind, cause_id, account }: GateView,
): Promise<GateDetail['earlier']> {
  if (kind !== 'question') return [];
  const Row = EarlierAnswer.extend({ id: column.number, resolved_at: column.instantText });
  const answers = await bank.database.pool.any(sql.type(Row)`
    select g.id, resolved_by, r.at as resolved_at, answer, note
    from (select id from ${table(bank, 'gates')} where cause_id = ${cause_id} and account = ${account} offset 0) g,
      lateral (select * from ${table(bank, 'resolutions')} where gate_id = g.id offset 0) r
    where g.id < ${id} and intent = 'answer' order by g.id desc limit ${EARLIER_LISTED}`);
  return answers.toReversed();
}

export async function readGate(bank: Bank, id: number): Promise<GateDetail | undefined> {
  const { pool } = bank.database;
  const gate = await findGate(pool, bank, id);
  if (!gate) return undefined;
  const attempts = await pool.any(sql.type(Attempt.extend({ ended_at: column.instantText }))`
    select * from ${table(bank, 'gate_attempts')} where gate_id = ${id} order by attempt`);
  const states = await pool.any(sql.type(z.object({ state: z.string(), count: column.number }))`
    select state, count(*) from ${table(bank, 'outbox')} where gate_id = ${id} group by state order by state`);
  const messages = Object.fromEntries(states.map(({ state, count }) => [state, count]));
  const [view] = (await gateViewsOf(bank, [gate])) as [GateView];
  return { ...view, earlier: await listEarlierAnswers(bank, view), attempts: [...attempts], messages };
}

export interface GateFilter extends Paging {
  readonly status?: Gate['status'] | undefined;
  readonly kind?: GateKind | undefined;
  readonly outcome?: NonNullable<Gate['outcome']> | undefined;
  readonly account?: string | undefined;
  readonly cause_id?: number | undefined;
}

/** The newest first. */
export async function listGates(bank: Bank, filter: GateFilter): Promise<Page<GateView>> {
  const { status, kind, outcome, account, cause_id } = filter;
  const choice = pageWhere(
    filter,
    { status, kind, outcome, cause_id },
    account === undefined ? [] : [isAbout(account)],
  );
  const gates = await selectGates(bank.database.pool, bank, choice);
  return pageOf(await gateViewsOf(bank, gates), filter.limit, ({ id }) => id);
}

/** A proposal belongs to no one account. It is about those that its command names or would change. */
function isAbout(account: string): FragmentSqlToken {
  const changed = sql.jsonb([{ scope: 'account', subject: account }]);
  return sql.fragment`(account = ${account} or kind = 'proposal' and (
    payload -> 'input' ->> 'account' = ${account} or (payload -> 'changes')::jsonb @> ${changed}))`;
}

export interface MessageFilter extends Paging {
  readonly state?: Message['state'] | undefined;
  readonly endpoint?: string | undefined;
  readonly gate_id?: number | undefined;
}

export const MessageView = Message.extend({
  id: shown.id,
  at: shown.instant,
  cause_id: shown.id,
  gate_id: shown.id.nullable(),
  data: anyJson,
  delivered_at: shown.instant.nullable(),
}).meta({ id: 'Message' });

export type MessageView = z.infer<typeof MessageView>;

export function messageViewOf(message: Message): MessageView {
  const { at, delivered_at } = message;
  return {
    ...message,
    webhook_id: webhookIdOf(message),
    at: formatInstant(at),
    delivered_at: shownInstant(delivered_at),
  };
}

/** The newest first. */
export async function listMessages(bank: Bank, filter: MessageFilter): Promise<Page<MessageView>> {
  const { state, endpoint, gate_id } = filter;
  const choice = pageWhere(filter, { state, endpoint, gate_id });
  const messages = await selectMessages(bank.database.pool, bank, choice);
  return pageOf(messages.map(messageViewOf), filter.limit, ({ id }) => id);
}

function pageWhere(
  { limit, after = Number.MAX_SAFE_INTEGER }: Paging,
  wanted: Record<string, string | number | undefined>,
  more: readonly FragmentSqlToken[] = [],
): FragmentSqlToken {
  const tests = Object.entries(wanted).flatMap(([name, value]) =>
    value === undefined ? [] : [sql.fragment`${sql.identifier([name])} = ${value}`],
  );
  const all = sql.join([sql.fragment`id < ${after}`, ...tests, ...more], sql.fragment` and `);
  return sql.fragment`where ${all} order by id desc limit ${limit + 1}`;
}
