/** Many payments as one command: one transaction and one key, so its reply is remembered whole. */

import { z } from 'zod';
import type { Reply } from '../../core/batch/keys.js';
import type { Command, Fields, Result } from '../../core/commands/command.js';
import { COMMANDS } from '../../core/commands/kinds.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { Paid } from '../../postgres/ledger/payment-views.js';
import { InvalidInput } from '../../values/errors.js';
import type { Json } from '../../values/json.js';
import { Held } from '../command-route.js';
import { ProblemDocument, problemOf } from '../problem.js';
import { parsed } from '../route.js';

const MAX_BATCH = 1000;

function listing<Item>(item: z.ZodType<Item>): z.ZodType<{ payments: Item[] }> {
  const error = `must hold 1 to ${MAX_BATCH} payments`;
  return z.strictObject({ payments: z.array(item).min(1, error).max(MAX_BATCH, error) });
}

export const BatchBody = (fields: Fields): z.ZodType => listing(COMMANDS.payment.schema(fields));

export const BatchReply = z.object({
  data: z
    .array(
      z.union([
        Paid.extend({ status: z.literal(201) }),
        Held.extend({ status: z.literal(202) }),
        ProblemDocument,
      ]),
    )
    .describe('In order, what each payment would have had as its own reply, with its status'),
});

const Unread = listing(z.custom<Json>());

/** A bare array is taken as `payments`. */
export function readBatch(bank: Bank, body: Json): Command {
  const input = parsed(Unread, Array.isArray(body) ? { payments: body } : body);
  const parts = input.payments.map((each) => readPart(bank, each));
  const valid = parts.filter((part): part is Command => !(part instanceof InvalidInput));
  return {
    kind: 'payments',
    input,
    gathers: false,
    accounts: valid.flatMap(({ accounts }) => accounts),
    // Its parts are held one by one.
    needsApproval: () => false,
    parts: { commands: parts, replyTo: (results) => ({ data: results.map(itemOf) }) },
    run() {
      throw new Error('a batch of payments is run in parts');
    },
  };
}

function readPart(bank: Bank, input: Json): Command | InvalidInput {
  try {
    return COMMANDS.payment.read(bank, input);
  } catch (error) {
    if (error instanceof InvalidInput) return error;
    throw error;
  }
}

function itemOf(result: Result): Reply {
  return result instanceof Error
    ? problemOf(result).document
    : { status: 'gate' in result ? 202 : 201, ...result };
}
