/** The command that a proposal keeps waiting. */

import type { Command, Sender } from '../core/commands/command.js';
import { readCommand } from '../core/commands/kinds.js';
import type { GateView } from '../postgres/gates/views.js';
import type { Json } from '../values/json.js';
import type { Bank } from '../postgres/bank/bank.js';

export function commandOf(
  bank: Bank,
  { payload: { command: kind, input = null } }: Pick<GateView, 'payload'>,
): Command {
  return readCommand(bank, typeof kind === 'string' ? kind : '', input as Json);
}

/** It runs as its maker. */
export function senderOf({ id, maker, resolved_by }: Pick<GateView, 'id' | 'maker' | 'resolved_by'>): Sender {
  return { raisedBy: maker ?? '', approvedBy: resolved_by ?? '', source: `gate:${id}`, approved: true };
}
