/** Every ordinary consequence happened once. Every once consequence happened at most once, and a doubt was reported. */

import type { Status } from '../../../src/postgres/status/status.js';
import { OVERTAKEN } from '../journal.js';
import type { Call } from '../rig/receiver.js';
import { countOf, type BankRecord, type Gate, type Message } from './record.js';

/** What a command may meet between its proposal and its approval. */
const REFUSED = new Set(
  `insufficient_funds account_closed unknown_account already_running term_not_ended term_not_open allowance_exceeded
  more_than_owed written_off hold_ended below_captured already_reversed exceeds_payment`.split(/\s+/),
);

/** The message that a workflow sends on each answer to its question, after its own name. */
const TOLD_ON = { approve: 'approved', reject: 'rejected' };

/** A bank's status warns of no more. */
const DOUBTS_LISTED = 100;

export function* auditConsequences(
  record: BankRecord,
  calls: readonly Call[],
  status: Status,
): Generator<string> {
  const { roots, gates, messages } = record;
  const carriedOut = countOf(roots, ({ source }) => source);
  const told = countOf(messages, ({ cause, type }) => `${cause} ${type.split('.')[1]}`);
  const held = countOf(messages, ({ gate }) => String(gate));
  for (const gate of gates) {
    const { id, kind, cause, intent, outcome, error } = gate;
    const subject = `${kind} ${id} (${intent}, ${outcome}, ${error})`;
    if ((intent === null) !== (outcome === null)) yield `consequences: ${subject} is unsettled`;
    if (kind === 'proposal') {
      const count = carriedOut.get(`gate:${id}`) ?? 0;
      if (count !== Number(intent === 'approve' && outcome === 'succeeded'))
        yield `consequences: ${subject} was carried out ${count} times`;
      if (outcome === 'failed' && !REFUSED.has(error?.split(':')[0] ?? '') && !OVERTAKEN.test(error ?? ''))
        yield `consequences: ${subject} failed for no good reason`;
    }
    if ((kind === 'draft' || kind === 'action') && held.get(String(id)) !== 1)
      yield `consequences: ${subject} holds ${held.get(String(id)) ?? 0} messages`;
    for (const [asked, type] of kind === 'question' ? Object.entries(TOLD_ON) : []) {
      const count = told.get(`${cause} ${type}`) ?? 0;
      if (count !== Number(intent === asked)) yield `consequences: ${subject} sent ${type} ${count} times`;
    }
  }
  yield* auditMessages(record, calls);
  const doubts = gates.filter(({ outcome }) => outcome === 'in_doubt').length;
  const warned = status.warnings.filter(({ code }) => code === 'gate_in_doubt').length;
  if (warned !== Math.min(doubts, DOUBTS_LISTED))
    yield `once: ${doubts} gates are in doubt, with ${warned} warnings`;
}

function* auditMessages({ gates, messages }: BankRecord, calls: readonly Call[]): Generator<string> {
  const arrivals = countOf(calls, ({ id }) => id);
  const byId = new Map(gates.map((gate) => [gate.id, gate]));
  for (const message of messages) {
    const [count, gate] = [arrivals.get(message.id) ?? 0, byId.get(message.gate ?? 0)];
    const [least, most] = allowedArrivals(message, gate);
    arrivals.delete(message.id);
    if (count < least || count > most) {
      const check = message.once ? 'once' : 'consequences';
      yield `${check}: ${message.type} of ${message.cause} (${message.state}; gate ${gate?.outcome}) arrived ${count} times`;
    }
  }
  for (const id of arrivals.keys()) yield `consequences: ${id} arrived, and is not in the outbox`;
}

function allowedArrivals({ once }: Message, gate: Gate | undefined): [number, number] {
  if (gate && gate.intent !== 'approve') return [0, 0];
  if (!once) return [1, Infinity];
  return gate?.outcome === 'in_doubt' ? [0, 1] : gate?.outcome === 'succeeded' ? [1, 1] : [0, 0];
}
