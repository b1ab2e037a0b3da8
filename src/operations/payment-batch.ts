/** Many payments as one command: one transaction and one key, so its reply is remembered whole. */

import { z } from 'zod';
import type { BankConfig } from '../core/bank.js';
import type { Reply } from '../core/batch/keys.js';
import type { Command, CommandKind, Result } from '../core/commands/command.js';
import { COMMANDS } from '../core/commands/kinds.js';
import { InvalidInput } from '../values/errors.js';
import type { Json } from '../values/json.js';
import { parsed } from './input.js';
import { refusalDocument } from './replies.js';

const MAX_BATCH = 1000;

function listing<Item, Given>(
  item: z.ZodType<Item, Given>,
): z.ZodType<{ payments: Item[] }, { payments: Given[] }> {
  const error = `must hold 1 to ${MAX_BATCH} payments`;
  return z.strictObject({ payments: z.array(item).min(1, error).max(MAX_BATCH, error) });
}

const Unread = listing(z.custom<Json>());

type GivenPayment = z.input<ReturnType<typeof COMMANDS.payment.schema>>;

export const paymentBatch: CommandKind<{ payments: GivenPayment[] }> = {
  kind: 'payments',
  verb: 'pay_batch',
  gathers: false,
  idFields: [],
  // Each of its parts may, by itself.
  mayNeedApproval: false,
  schema: (fields) => listing(COMMANDS.payment.schema(fields)),
  /** A bare array is taken as `payments`. */
  read(bank, given) {
    const input = parsed(Unread, Array.isArray(given) ? { payments: given } : given);
    const parts = input.payments.map((each) => readPart(bank, each));
    const valid = parts.filter((part): part is Command => !(part instanceof InvalidInput));
    return {
      kind: 'payments',
      input,
      gathers: false,
      accounts: valid.flatMap(({ accounts }) => accounts),
      needsApproval: () => false,
      parts: { commands: parts, replyTo: (results) => ({ data: results.map(itemOf) }) },
      run() {
        throw new Error('a batch of payments is run in parts');
      },
    };
  },
};

function readPart(bank: BankConfig, input: Json): Command | InvalidInput {
  try {
    return COMMANDS.payment.read(bank, input);
  } catch (error) {
    if (error instanceof InvalidInput) return error;
    throw error;
  }
}

function itemOf(result: Result): Reply {
  return result instanceof Error
    ? refusalDocument(result)
    : { status: 'gate' in result ? 202 : 201, ...result };
}
