/** Turns what rules asked for into gates and messages: questions, drafts, actions, and their withdrawal. */

import type { BankConfig } from '../bank.js';
import type { GateChanges, GateOpening } from '../gates/changes.js';
import { CHECKER } from '../gates/terms.js';
import { isOwnStep, type Effects, type Mark, type Outgoing, type Parked } from '../runner/effects.js';
import { verdictOn, type Matter } from './staff.js';

/** For the effects since `mark`, once their attempt has succeeded. */
export function tellGates(gates: GateChanges, bank: BankConfig, effects: Effects, mark: Mark): void {
  const { parked, cancellations, messages } = effects;
  let asked = mark.parked;
  const askUpTo = (end: number): void => {
    for (; asked < end; asked += 1) ask(gates, bank, parked[asked]);
  };
  for (const { account, step, instance, parkedBefore } of cancellations.slice(mark.cancellations)) {
    askUpTo(parkedBefore);
    if (isOwnStep(step)) continue;
    if (instance !== null) gates.withdraw(instance, account, step);
    else if (step === null) gates.withdrawAll(account);
  }
  askUpTo(parked.length);
  // After the withdrawals, so that a last letter outlives the closing that it tells of.
  for (const message of messages.slice(mark.messages)) send(gates, bank, message);
}

function ask(gates: GateChanges, bank: BankConfig, parked: Parked | undefined): void {
  if (!parked?.question) return;
  const { context, account, step, workflow } = parked;
  const { text: title, details, person, role, until, maker } = parked.question;
  openStaffed(gates, bank, workflow, {
    kind: 'question',
    context,
    account,
    step,
    title,
    payload: { workflow, details },
    maker,
    person,
    role: person === null ? role : null,
    deadline: until === null ? null : { at: until },
    workflow,
  });
}

function send(gates: GateChanges, bank: BankConfig, outgoing: Outgoing): void {
  const { context, account, step, endpoint, type, data, gatedAs, once, instance } = outgoing;
  const message = { endpoint, type, data };
  if (gatedAs === null) return gates.send(context, account, step, message);
  const workflow = instance?.workflow ?? null;
  openStaffed(gates, bank, workflow, {
    kind: gatedAs,
    context,
    account,
    step,
    title: `${gatedAs === 'draft' ? 'Send' : 'Call'} ${type} for ${account}`,
    payload: { workflow, ...message },
    maker: instance?.startedBy,
    message: { ...message, once },
  });
}

function openStaffed(
  gates: GateChanges,
  bank: BankConfig,
  workflow: string | null,
  gate: GateOpening & Pick<Matter, 'kind'>,
): void {
  const { kind, account, step, context, person = null, maker = null, deadline } = gate;
  const role = gate.role ?? CHECKER;
  const verdict = verdictOn(bank, { kind, workflow, account, step, at: context.now, person, role, maker });
  gates.open(verdict && verdict.at < (deadline?.at ?? Infinity) ? { ...gate, verdict } : gate);
}
