/** A command that needs approval becomes a proposal: a root that waits at a gate, and reserves nothing. */

import { takeGateIds } from '../../gates/store.js';
import { InvalidInput, reasonOf, Refusal } from '../../values/errors.js';
import type { Command, Proposal, Reply, Sender } from './command.js';
import { isStorable, UNSTORABLE } from '../../values/names.js';
import type { Batch } from '../batch/batch.js';

const HOUR_MS = 3_600_000;

/** Throws whatever the command would be refused for now, unless that is a lack of funds. */
export async function propose(batch: Batch, command: Command, sender: Sender): Promise<Reply> {
  const { bank, transaction } = batch;
  const { title, subject, changes, input = command.input } = await preview(batch, command, sender);
  const payload = { command: command.kind, input, changes };
  if (!isStorable(payload)) throw new InvalidInput(`The request ${UNSTORABLE}`);
  const [id = 0] = await takeGateIds(transaction, bank, 1);
  const occasion = batch.newOccasion();
  const { cause, at, ordinal } = occasion;
  const { raisedBy, source } = sender;
  batch.roots.push({ id: cause, kind: 'proposal', at, ordinal, status: 'waiting', raisedBy, source });
  const { deadline } = bank.approvals;
  batch.gates.open({
    id,
    kind: 'proposal',
    occasion,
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
export async function preview(batch: Batch, command: Command, sender: Sender): Promise<Proposal> {
  const trial = batch.trial(command.accounts);
  let reply: Reply | null = null;
  try {
    reply = await command.run(trial, { ...sender, approved: true });
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'insufficient_funds') throw error;
  }
  return command.describe?.(batch, reply) ?? { title: command.kind, changes: [] };
}
