/** The command that a proposal keeps waiting. */

import type { Command, Sender } from '../core/commands/command.js';
import { readCommand } from '../core/commands/kinds.js';
import type { Gate } from '../postgres/gates/gate.js';
import type { Bank } from '../postgres/bank/bank.js';

export function commandOf(bank: Bank, { payload: { command: kind, input = null } }: Gate): Command {
  return readCommand(bank, typeof kind === 'string' ? kind : '', input);
}

/** It runs as its maker. */
export function senderOf({ id, maker, resolved_by }: Gate): Sender {
  return { raisedBy: maker ?? '', approvedBy: resolved_by ?? '', source: `gate:${id}`, approved: true };
}
