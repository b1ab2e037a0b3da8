/** The command that a proposal holds. */

import type { Gate } from '../../gates/gate.js';
import { Refusal } from '../../values/errors.js';
import type { Bank } from '../bank.js';
import type { Command, Sender } from '../../core/commands/command.js';
import { COMMANDS } from '../../core/commands/kinds.js';

export function commandOf(bank: Bank, { payload: { command: kind, input = null } }: Gate): Command {
  const known = Object.values(COMMANDS).find((each) => each.kind === kind);
  if (!known) throw new Refusal('unknown_command', `This build has no command ${JSON.stringify(kind)}`);
  return known.read(bank, input);
}

/** It runs as its maker. */
export function senderOf({ id, maker, resolved_by }: Gate): Sender {
  return { raisedBy: maker ?? '', approvedBy: resolved_by ?? '', source: `gate:${id}`, approved: true };
}
