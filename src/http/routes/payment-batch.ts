/** Many payments as one command: one transaction and one key, so its reply is remembered whole. */

import { z } from 'zod';
import type { Bank } from '../../postgres/bank.js';
import type { Command, Fields, Reply } from '../../core/commands/command.js';
import { runPart } from '../../core/commands/decide.js';
import { COMMANDS } from '../../core/commands/kinds.js';
import { largeTogether } from '../../core/commands/payments.js';
import { Paid } from '../../postgres/reads/payments.js';
import { InvalidInput } from '../../values/errors.js';
import type { Json } from '../../values/json.js';
import { Held } from '../command-route.js';
import { problemOf, ProblemDocument } from '../problem.js';
import { parsed } from '../route.js';

const MAX_BATCH = 1000;

/** Postgres stores this many while the next are decided. */
const SENT_AHEAD = 250;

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
export function readBatch(bank: Bank, body: Json): { command: Command; size: number } {
  const input = parsed(Unread, Array.isArray(body) ? { payments: body } : body);
  const parts = input.payments.map((each) => readPart(bank, each));
  const valid = parts.filter((part): part is Command => !(part instanceof InvalidInput));
  const command: Command = {
    kind: 'payments',
    input,
    gathers: false,
    accounts: valid.flatMap(({ accounts }) => accounts),
    // Its parts are held one by one.
    needsApproval: () => false,
    async run(batch, { raisedBy: by }) {
      await batch.reserveIds(parts.length);
      const large = await largeTogether(batch, valid);
      // Holding a payment takes a query, and a connection runs one at a time.
      const mayOverlap = large.size === 0;
      const data: Reply[] = [];
      for (const part of parts) {
        if (mayOverlap && data.length > 0 && data.length % SENT_AHEAD === 0) await batch.store.sendAhead();
        const result =
          part instanceof InvalidInput
            ? part
            : await runPart(batch, { command: part, by, isLarge: large.has(part) });
        data.push(
          result instanceof Error
            ? problemOf(result).document
            : { status: 'gate' in result ? 202 : 201, ...result },
        );
      }
      return { data };
    },
  };
  return { command, size: parts.length };
}

function readPart(bank: Bank, input: Json): Command | InvalidInput {
  try {
    return COMMANDS.payment.read(bank, input);
  } catch (error) {
    if (error instanceof InvalidInput) return error;
    throw error;
  }
}
