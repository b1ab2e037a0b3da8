/** What is asked of a quote. It is apart from the quote, so that declaring one loads no rules. */

import { z } from 'zod';
import type { Fields } from '../../core/commands/command.js';
import { anyJson } from '../../values/fields.js';
import type { Values } from '../../values/json.js';
import { subjectName } from '../../values/names.js';

/** Any other key is one of the product's parameters, as the account's own value. */
// oxlint-disable-next-line typescript/explicit-function-return-type, typescript/explicit-module-boundary-types -- What a caller may write is inferred from it.
export function quoteInput({ amount: given, day }: Fields) {
  return z
    .object({
      product: subjectName,
      amount: given
        .refine((value) => value > 0n, 'must be more than zero')
        .describe('To lend, or to deposit'),
      opened: day.optional().describe('The day that it would open; by default, today'),
    })
    .catchall(anyJson)
    .transform(({ product, amount, opened, ...own }) => ({ product, amount, opened, own: own as Values }));
}
