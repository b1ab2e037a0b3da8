import { Refusal } from '../../values/errors.js';
import type { Json } from '../../values/json.js';
import type { BankConfig } from '../bank.js';
import { closing, freeze, link, opening, unfreeze } from './accounts.js';
import { action } from './action.js';
import { apply } from './apply.js';
import { capture } from './capture.js';
import type { Command, CommandKind } from './command.js';
import { customer, customerCorrection, erasure, holders } from './customers.js';
import { hold, holdAdjustment, voiding } from './holds.js';
import { instalmentReversal } from './instalment-reversal.js';
import { cancellation, instance } from './instances.js';
import { orderCancellation, orderSkip, standingOrder } from './orders.js';
import { adjustment, payment } from './payments.js';
import { reversal } from './reversal.js';
import { setAside } from './set-aside.js';
import { publication, setting, withdrawal } from './terms.js';

/** Every command, by the kind of root that it writes. */
export const COMMANDS = {
  payment,
  reversal,
  instalment_reversal: instalmentReversal,
  adjustment,
  hold,
  capture,
  hold_adjustment: holdAdjustment,
  void: voiding,
  standing_order: standingOrder,
  standing_order_skip: orderSkip,
  standing_order_cancellation: orderCancellation,
  opening,
  freeze,
  unfreeze,
  link,
  closing,
  customer,
  customer_correction: customerCorrection,
  holders,
  erasure,
  action,
  set_aside: setAside,
  publication,
  setting,
  withdrawal,
  apply,
  instance,
  cancellation,
};

/** Each command by its verb and by its kind, either of which a scenario or a test may give. */
export const COMMAND_WORDS: ReadonlyMap<string, CommandKind> = new Map(
  Object.values(COMMANDS).flatMap((each) => [each.verb, each.kind].map((word) => [word, each] as const)),
);

export function commandNamed(kind: string): CommandKind | undefined {
  return Object.values(COMMANDS).find((each) => each.kind === kind);
}

/** For a command that was stored, perhaps by another build. Throws InvalidInput, or the Refusal `unknown_command`. */
export function readCommand(bank: BankConfig, kind: string, input: Json): Command {
  const known = commandNamed(kind);
  if (!known) throw new Refusal('unknown_command', `This build has no command ${JSON.stringify(kind)}`);
  return known.read(bank, input);
}
