/** A command that needs approval becomes a proposal: a root that waits at a gate, and reserves nothing. */

import { InvalidInput, reasonOf, Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { isStorable, UNSTORABLE } from '../../values/names.js';
import type { Batch } from '../batch/batch.js';
import type { Reply } from '../batch/keys.js';
import { inPlaceOfName } from '../customers/customer.js';
import type { Command, Proposal, Sender } from './command.js';

const HOUR_MS = 3_600_000;

/** Throws whatever the command would be refused for now, unless that is a lack of funds. */
export function propose(batch: Batch, command: Command, sender: Sender): Reply {
  const { bank, store } = batch;
  const { title, subject, changes, named, input: given = command.input } = preview(batch, command, sender);
  const input = named ? inPlaceOfName(given as Values, named.fields) : given;
  const payload = { command: command.kind, input, changes };
  if (!isStorable(payload)) throw new InvalidInput(`The request ${UNSTORABLE}`);
  const context = batch.nextContext();
  const id = store.gateIds.take();
  const { at, raisedBy } = batch.addRoot({ kind: 'proposal', status: 'waiting' }, sender);
  if (named) batch.customers.put(named.customer);
  const { deadline } = bank.approvals;
  batch.changes.gates.open({
    id,
    kind: 'proposal',
    context,
    account: '',
    step: 'approval',
    maker: raisedBy,
    title: reasonOf(title),
    subject: subject && JSON.stringify(subject),
    payload,
    deadline: deadline && { at: at + deadline.hours * HOUR_MS, escalateTo: deadline.escalateTo },
  });
  return { gate: { id } };
}

/** What the command would do now, by a trial run. */
export function preview(batch: Batch, command: Command, sender: Sender): Proposal {
  const trial = batch.trial();
  let reply: Reply | null = null;
  try {
    reply = command.run(trial, { ...sender, approved: true });
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'insufficient_funds') throw error;
  }
  return command.describe?.(batch, reply) ?? { title: command.kind, changes: [] };
}
