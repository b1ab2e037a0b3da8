/** The feed of changes. */

import { z } from 'zod';
import { typePattern, typesIn } from '../values/change-types.js';
import { pageLimit, serialId } from './input.js';
import { read } from './operation.js';

const feed = () => import('../postgres/changes/feed.js');

export const CHANGE_OPERATIONS = {
  list_changes: read({
    summary: 'Every change, once, in order',
    route: { path: '/changes' },
    cli: { words: 'changes list', isDefault: true },
    input: z.strictObject({
      after: z
        .union([z.literal('now'), serialId], 'must be the `next` of a page, or now')
        .optional()
        .describe('The `next` of the page before, or now'),
      type: z
        .string()
        .transform((list) => list.split(','))
        .pipe(z.array(typePattern))
        .optional()
        .describe('Types or their families, with commas between, such as payment.*,account.closed'),
      limit: pageLimit,
    }),
    reply: async () => (await feed()).ChangePage,
    async run({ bank }, { after, type = ['*'], limit }) {
      const { readChanges, readPresentCursor } = await feed();
      const cursor = after === 'now' ? await readPresentCursor(bank) : after;
      return readChanges(bank, { after: cursor, limit }, typesIn(type));
    },
  }),
};
