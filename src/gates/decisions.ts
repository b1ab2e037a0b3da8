/** What people do to a bank's gates. Each decision is one transaction, and its consequence another, at once. */

import { ResolutionInput } from '../core/gates/terms.js';
import { inLane } from '../outbox/lanes.js';
import { PERMIT_MS } from '../outbox/permit.js';
import type { Bank } from '../postgres/bank/bank.js';
import { catchUp, clockBehind, patiently, presentFor } from '../postgres/batch/present.js';
import { pause } from '../postgres/driver/pause.js';
import { logTrouble } from '../postgres/driver/log.js';
import type { Transaction } from '../postgres/driver/pool.js';
import { writeTogether } from '../postgres/driver/together.js';
import { settleRoots } from '../postgres/events/roots.js';
import { abandon, cancelDeadlines, endDecisions } from '../postgres/gates/conclude.js';
import {
  recordAcknowledgement,
  recordCancellation,
  recordGivingUp,
  recordResolution,
  recordRetry,
  type Actor,
} from '../postgres/gates/decisions.js';
import { findGate } from '../postgres/gates/gate.js';
import { endpointsOf, wakeGateTick } from '../postgres/gates/jobs.js';
import { readGate, type GateDetail } from '../postgres/gates/views.js';
import { oncePerKey } from '../postgres/keys/keys.js';
import { checkPlainApproval } from '../rules/answers.js';
import type { Instant } from '../values/calendar/day.js';
import { InvalidInput, Refusal } from '../values/errors.js';
import type { Json } from '../values/json.js';
import { consequencesOf } from './bank-consequences.js';
import { applyGate, applyOnce } from './consequence.js';
import { onceEndpointOf } from './release.js';
import { supersedeIfStale } from './superseding.js';

export interface Acting extends Actor {
  /** An idempotency key. A repeat is answered with the gate as it then stands. */
  readonly key?: string | undefined;
}

/**
 * Throws InvalidInput, or a Refusal: `unknown_gate`, `own_request`, `not_awaited`, `already_resolved`,
 * `not_a_question` or `clock_behind`. A consequence that fails is no error: the gate says so.
 */
export async function resolveGate(bank: Bank, id: number, input: Json, acting: Acting): Promise<GateDetail> {
  const { data, error } = ResolutionInput.safeParse(input);
  if (error) throw InvalidInput.of(error.issues);
  const { by, role } = acting;
  if (data.intent === 'approve') await supersedeIfStale(bank, id);
  await actOnGate(bank, { id, kind: 'resolution', input }, acting, async (transaction, now) => {
    await recordResolution(transaction, bank, id, { ...data, by, role }, now);
    await cancelDeadlines(transaction, bank, [id]);
    // The wait is over whatever becomes of the consequence. A question's step is woken by its own.
    const gate = await findGate(transaction, bank, id);
    const workflow = gate?.payload.workflow;
    if (typeof workflow === 'string' && bank.catalogue.workflow(workflow)?.yesOrNo)
      checkPlainApproval(data.intent, data.answer);
    if (!gate?.cause_id || gate.kind === 'question') return;
    await writeTogether(transaction, [endDecisions(bank, [gate])]);
    await settleRoots(transaction, bank, [gate.cause_id]);
  });
  return applyAndRead(bank, id);
}

/** Takes back one's own open proposal. Refuses with `unknown_gate`, `forbidden` or `already_resolved`. */
export async function cancelGate(bank: Bank, id: number, acting: Acting): Promise<GateDetail> {
  await actOnGate(bank, { id, kind: 'cancellation' }, acting, async (transaction, now) => {
    await recordCancellation(transaction, bank, id, acting, now);
    await settleRoots(transaction, bank, await abandon(transaction, bank, [id]));
  });
  return detailOf(bank, id);
}

/** Runs a failed consequence again. Refuses as `resolveGate` does, or with `not_failed`. */
export async function retryGate(bank: Bank, id: number, acting: Acting): Promise<GateDetail> {
  await actOnGate(bank, { id, kind: 'retry' }, acting, (transaction) =>
    recordRetry(transaction, bank, id, acting),
  );
  return applyAndRead(bank, id);
}

/** Ends a failed gate, so that nobody can retry it. Refuses with `unknown_gate`, `not_awaited` or `not_failed`. */
export async function giveUpGate(bank: Bank, id: number, acting: Acting): Promise<GateDetail> {
  await actOnGate(bank, { id, kind: 'giving_up' }, acting, (transaction) =>
    recordGivingUp(transaction, bank, id, acting),
  );
  return detailOf(bank, id);
}

/** Refuses with `unknown_gate`, `not_awaited` or `not_in_doubt`. */
export async function acknowledgeGate(bank: Bank, id: number, acting: Acting): Promise<GateDetail> {
  await bank.database.pool.transaction((transaction) => recordAcknowledgement(transaction, bank, id, acting));
  return detailOf(bank, id);
}

/** Under the bank's lock, and after all that is due, so that no decision overtakes its own deadline. */
async function actOnGate(
  bank: Bank,
  { id, kind, input = null }: { id: number; kind: string; input?: Json },
  { by, key }: Acting,
  record: (transaction: Transaction, now: Instant) => Promise<void>,
): Promise<void> {
  const asked = { kind, input: { id, by, input } };
  const isDone = await patiently(bank, async (transaction) => {
    const present = await presentFor(transaction, bank);
    if (typeof present === 'string') return present;
    await oncePerKey(transaction, bank, key, asked, async () => {
      await record(transaction, present.horizon);
      return { gate: { id } };
    });
    return true;
  });
  if (!isDone) throw clockBehind();
}

const ORDINARY_WAIT_MS = 2000;
const POLL_MS = 20;

/** The decision is durable by now, so whatever goes wrong here is the tick's to finish. */
async function applyAndRead(bank: Bank, id: number): Promise<GateDetail> {
  try {
    const isLeft = await isLeftToWorker(bank, id);
    if (isLeft) await wakeGateTick(bank.database.pool, bank);
    // A tick may have got there first, or events may have fallen due in between.
    const deadline = performance.now() + ORDINARY_WAIT_MS;
    for (; performance.now() < deadline; await pause(POLL_MS)) {
      if (!isLeft) await applyHere(bank, id);
      const gate = await detailOf(bank, id);
      if (gate.outcome === null) continue;
      // Its step is now due, and whoever answered expects to see what it did.
      if (gate.kind === 'question') await catchUp(bank);
      return gate;
    }
  } catch (error) {
    logTrouble("a gate's consequence", error, { bank: bank.name, gate: id });
  }
  return detailOf(bank, id);
}

/**
 * A process with no endpoints, as an operator's shell usually is, could only queue an outside call, and the gate
 * would read `succeeded` whatever became of it.
 */
async function isLeftToWorker(bank: Bank, id: number): Promise<boolean> {
  if (bank.inert || endpointsOf(bank).size > 0) return false;
  const { pool } = bank.database;
  const gate = await findGate(pool, bank, id);
  return gate !== undefined && (await onceEndpointOf(pool, bank, gate)) !== null;
}

async function applyHere(bank: Bank, id: number): Promise<void> {
  const consequences = consequencesOf(bank);
  const applied = await applyGate(bank, id, consequences);
  if (applied === 'postponed') await catchUp(bank);
  if (typeof applied === 'string') return;
  const answered = new AbortController();
  const calling = inLane(bank, applied.lane, id, () => applyOnce(bank, id, applied, consequences));
  await Promise.race([calling, pause(PERMIT_MS, answered.signal)]);
  answered.abort();
}

async function detailOf(bank: Bank, id: number): Promise<GateDetail> {
  const gate = await readGate(bank, id);
  if (!gate) throw new Refusal('unknown_gate', `There is no gate ${id}`);
  return gate;
}
