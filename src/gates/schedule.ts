/** A gate as a checker sees it. One that would take an action on a loan has the loan's schedule before and after. */

import { readGate, type GateDetail } from '../postgres/gates/views.js';
import type { Bank } from '../postgres/bank/bank.js';
import { scheduleOf } from '../postgres/quotes/stored.js';
import { InvalidInput, Refusal } from '../values/errors.js';
import type { Values } from '../values/json.js';

/** The schedules are worked out at each reading, since an approval acts on the loan as it stands by then. */
export async function readGateWithSchedule(bank: Bank, id: number): Promise<GateDetail | undefined> {
  const gate = await readGate(bank, id);
  if (gate?.status !== 'open' || gate.kind !== 'proposal' || gate.payload.command !== 'action') return gate;
  const input = gate.payload.input as Values & { readonly account: string };
  try {
    const before = await scheduleOf(bank, input.account);
    const after = await scheduleOf(bank, input.account, { kind: 'action', input });
    const schedule = { before: before?.schedule ?? [], after: after?.schedule ?? [] };
    return { ...gate, payload: { ...gate.payload, schedule } };
  } catch (error) {
    // It is no loan, or the action would now be refused, as its approval will record.
    if (error instanceof Refusal || error instanceof InvalidInput) return gate;
    throw error;
  }
}
