/** What people do to a gate. Each function wants a transaction in which nobody else can close that gate. */

import { sql } from 'slonik';
import { ADMIN, CHECKER, type Resolution } from '../../core/gates/terms.js';
import { asTimestamp } from '../driver/columns.js';
import type { Transaction } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';
import { checkAgreement } from '../../rules/answers.js';
import type { Instant } from '../../values/calendar/day.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { isSamePerson } from '../../values/people.js';
import { findGate, tableOf, type Gate, type Owner } from './gate.js';
import { discardGated } from './messages.js';
import { storeResolutions } from './store.js';

export interface Actor {
  readonly by: string;
  readonly role: string;
}

export async function recordResolution(
  transaction: Transaction,
  owner: Owner,
  id: number,
  resolution: Resolution & Actor,
  at: Instant,
): Promise<void> {
  const gate = await gateFor(transaction, owner, id, resolution);
  refuseMaker(gate, resolution);
  refuseUnlessOpen(gate);
  const isAnswer = resolution.intent === 'answer';
  const hasAnswer = (resolution.answer ?? null) !== null;
  if ((isAnswer || hasAnswer) && gate.kind !== 'question') {
    throw new Refusal('not_a_question', `Gate ${id} asks no question. Approve or reject it`);
  }
  if (isAnswer && !hasAnswer) throw new InvalidInput('answer: is required');
  checkAgreement(resolution.intent, resolution.answer, resolution.note);
  await storeResolutions(transaction, owner, [{ ...resolution, gate: id, at }]);
}

/** Takes back an open proposal, for its maker alone. */
export async function recordCancellation(
  transaction: Transaction,
  owner: Owner,
  id: number,
  { by }: Actor,
  at: Instant,
): Promise<void> {
  const gate = await findGate(transaction, owner, id);
  if (!gate) throw new Refusal('unknown_gate', `There is no gate ${id}`);
  if (gate.kind !== 'proposal' || !isSamePerson(gate.maker, by))
    throw new Refusal('forbidden', `Gate ${id} is no proposal of ${by}'s. Whoever it waits on may reject it`);
  refuseUnlessOpen(gate);
  await transaction.query(sql.unsafe`
    update ${tableOf(owner, 'gates')} set status = 'withdrawn', closed_at = ${asTimestamp(at)}, cancelled_by = ${by}
    where id = ${id}`);
}

function refuseUnlessOpen({ id, status, resolved_by, cancelled_by }: Gate): void {
  const by = resolved_by ?? cancelled_by;
  if (status !== 'open')
    throw new Refusal('already_resolved', `Gate ${id} has been ${status}${by === null ? '' : ` by ${by}`}`);
}

/** Unmarks a gate whose consequence failed, so that it is owed again. */
export async function recordRetry(
  transaction: Transaction,
  owner: Owner,
  id: number,
  actor: Actor,
): Promise<void> {
  const gate = await gateFor(transaction, owner, id, actor);
  refuseMaker(gate, actor);
  if (gate.outcome !== 'failed') throw new Refusal('not_failed', `Gate ${id} has no failure to retry`);
  if (gate.given_up_by !== null)
    throw new Refusal('already_resolved', `Gate ${id} has been given up by ${gate.given_up_by}`);
  await transaction.query(sql.unsafe`
    update ${tableOf(owner, 'gates')}
    set applied_at = null, outcome = null, error = null, attempt = attempt + 1, retried_by = ${actor.by}
    where id = ${id}`);
}

/**
 * Ends a failed gate for good, and discards the messages that it had not sent. Nothing is carried out, so its maker
 * may do this too. The first person to do so stays on record.
 */
export async function recordGivingUp(
  transaction: Transaction,
  owner: Owner,
  id: number,
  actor: Actor,
): Promise<void> {
  const found = await findGate(transaction, owner, id);
  const gate =
    found && isSamePerson(found.maker, actor.by) ? found : await gateFor(transaction, owner, id, actor);
  if (gate.outcome !== 'failed') throw new Refusal('not_failed', `Gate ${id} has no failure to give up`);
  await writeTogether(transaction, [
    sql.fragment`
      update ${tableOf(owner, 'gates')} set given_up_by = ${actor.by}, given_up_at = now()
      where id = ${id} and given_up_by is null`,
    discardGated(owner, [id]),
  ]);
}

/** Ends the warning about a gate in doubt. The first person to do so stays on record. */
export async function recordAcknowledgement(
  transaction: Transaction,
  owner: Owner,
  id: number,
  actor: Actor,
): Promise<void> {
  const gate = await gateFor(transaction, owner, id, actor);
  if (gate.outcome !== 'in_doubt') throw new Refusal('not_in_doubt', `Gate ${id} is not in doubt`);
  await transaction.query(sql.unsafe`
    update ${tableOf(owner, 'gates')} set acknowledged_by = ${actor.by}, acknowledged_at = now()
    where id = ${id} and acknowledged_by is null`);
}

/** Whether a gate that waits on this person or role will take the actor's word. */
export function isAwaited(
  waitsOn: { person: string | null; role: string | null },
  { by, role }: Actor,
): boolean {
  return role === ADMIN || role === waitsOn.role || isSamePerson(waitsOn.person, by);
}

function refuseMaker({ id, maker }: Gate, { by }: Actor): void {
  if (isSamePerson(maker, by))
    throw new Refusal('own_request', `${by} made gate ${id}, so another must check it`);
}

/** An open gate is for whoever it waits on. What comes after its resolution, any checker may see to as well. */
async function gateFor(transaction: Transaction, owner: Owner, id: number, actor: Actor): Promise<Gate> {
  const gate = await findGate(transaction, owner, id);
  if (!gate) throw new Refusal('unknown_gate', `There is no gate ${id}`);
  const { waits_on_person: person, waits_on_role: role } = gate;
  if (isAwaited({ person, role }, actor) || (gate.status !== 'open' && actor.role === CHECKER)) return gate;
  throw new Refusal('not_awaited', `Gate ${id} waits on ${person ?? `the role ${role}`}`);
}
