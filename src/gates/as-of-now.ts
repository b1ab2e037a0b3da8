/** A gate as a checker sees it. An approval acts on the bank as it then stands, so an open proposal is tried at each reading. */

import type { Bank } from '../postgres/bank/bank.js';
import { readTrialRun } from '../postgres/batch/trial-run.js';
import { readGate, withoutName, type GateDetail, type GateView } from '../postgres/gates/views.js';
import { InvalidInput, Refusal } from '../values/errors.js';
import { commandOf, senderOf } from './proposed.js';
import { isStale } from './superseding.js';

export async function readGateAsOfNow(bank: Bank, id: number): Promise<GateDetail | undefined> {
  const gate = await readGate(bank, id);
  return gate && asOfNow(bank, gate);
}

/** The payload of an open proposal gains what approving it now would do, or why that would do nothing. */
export async function asOfNow<View extends GateView>(bank: Bank, gate: View): Promise<View> {
  if (gate.status !== 'open' || gate.kind !== 'proposal') return gate;
  const amended = (more: object): View => ({ ...gate, payload: { ...gate.payload, ...more } });
  try {
    // The customer's name is added for the reader, and is no part of the command.
    const command = commandOf(bank, await withoutName(bank, gate));
    const trial = await readTrialRun(bank, command, senderOf(gate));
    const { at, described, changes, postings, schedule, deferred, shortfall } = trial;
    return amended({
      changes,
      ...(postings.length > 0 && { postings }),
      ...(schedule && { schedule }),
      ...(deferred && { deferred }),
      ...(shortfall !== null && { refusal: shortfall }),
      ...(isStale(gate, described, Date.parse(at)) && { stale: true }),
    });
  } catch (error) {
    if (error instanceof Refusal || error instanceof InvalidInput) return amended({ refusal: error.message });
    throw error;
  }
}
