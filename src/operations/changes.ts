/** The feed of changes, and the endpoints that are sent them. */

import { z } from 'zod';
import { typePattern, typesIn } from '../values/change-types.js';
import { InvalidInput } from '../values/errors.js';
import { accountId } from '../values/names.js';
import { pageSchema } from '../postgres/bank/page.js';
import { flag, NOTHING, pageLimit, paging, serialId } from './input.js';
import { action, read, type BankCall } from './operation.js';
import { found } from './replies.js';

const feed = () => import('../postgres/changes/feed.js');

const views = () => import('../postgres/changes/views.js');

const endpoint = accountId.describe('Its name in DAYBOOK_ENDPOINTS');

async function requireEndpoint({ bank }: BankCall, name: string): Promise<void> {
  found((await (await views()).hasEndpoint(bank, name)) || null, 'endpoint', name);
}

const Handled = z.object({ endpoint: z.string(), changes: z.int().describe('How many') });

function onDeliveries(verb: string, summary: string, state: 'queued' | 'discarded', all: string) {
  return action({
    summary,
    permission: 'check',
    route: { path: `/endpoints/:endpoint/${verb}` },
    cli: { words: `endpoints ${verb}`, arguments: ['endpoint', 'change'] },
    input: z.strictObject({
      endpoint,
      change: serialId.optional().describe("The change's id"),
      all: flag.optional().describe(all),
    }),
    reply: Handled,
    async run(call, { endpoint, change, all = false }) {
      if (all === (change !== undefined)) throw new InvalidInput('change: name one, or else give all');
      const { underKey } = await import('../postgres/keys/keyed.js');
      const { handleDeliveries } = await import('../postgres/changes/deliveries.js');
      await requireEndpoint(call, endpoint);
      const asked = { kind: `${verb}_changes`, input: [endpoint, change ?? null] };
      const reply = await underKey(call.bank, call.key, asked, async (transaction) => {
        const handling = { endpoint, change, state, by: call.caller.person };
        return { endpoint, changes: await handleDeliveries(transaction, call.bank, handling) };
      });
      return reply as z.infer<typeof Handled>;
    },
    say: ({ endpoint, changes }) =>
      `${changes === 1 ? 'One change' : `${changes} changes`} for ${endpoint} ${changes === 1 ? 'is' : 'are'} ${state}.`,
  });
}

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
  list_endpoints: read({
    summary: 'The endpoints that are sent changes, each with its backlog',
    route: { path: '/endpoints' },
    cli: { words: 'endpoints list', isDefault: true },
    input: NOTHING,
    reply: async () => pageSchema((await views()).EndpointView),
    run: async ({ bank }) => ({
      data: await (await views()).listEndpoints(bank.database.pool, bank),
      next: null,
    }),
  }),
  list_deliveries: read({
    summary:
      "An endpoint's changes that have failed, wait for a retry, or wait behind those, the oldest first",
    route: { path: '/endpoints/:endpoint/deliveries' },
    cli: { words: 'endpoints deliveries', arguments: ['endpoint'] },
    input: z.strictObject({
      endpoint,
      state: z
        .enum(['queued', 'failed', 'discarded'])
        .optional()
        .describe('By default, all but the discarded'),
      ...paging,
    }),
    reply: async () => pageSchema((await views()).DeliveryView),
    async run(call, input) {
      await requireEndpoint(call, input.endpoint);
      return (await views()).listDeliveries(call.bank, input);
    },
  }),
  redeliver_changes: onDeliveries(
    'redeliver',
    'Send now, under the same id, a change that an endpoint has not taken',
    'queued',
    'Every one that has failed, or waits for a retry',
  ),
  discard_changes: onDeliveries(
    'discard',
    "Give up a change that an endpoint has not taken, so that its account's later ones can go",
    'discarded',
    'Every one that has failed',
  ),
  remove_endpoint: action({
    summary: "Forget an endpoint's place in the changes, and its backlog",
    permission: 'check',
    route: { path: '/endpoints/:endpoint/removal' },
    cli: { words: 'endpoints remove', arguments: ['endpoint'] },
    input: z.strictObject({ endpoint }),
    reply: z.object({ removed: z.string() }),
    async run({ bank, key }, { endpoint }) {
      const { underKey } = await import('../postgres/keys/keyed.js');
      const { unsubscribe } = await import('../postgres/changes/subscriptions.js');
      const reply = { removed: endpoint };
      await underKey(bank, key, { kind: 'remove_endpoint', input: endpoint }, async (transaction) =>
        found((await unsubscribe(transaction, bank, endpoint)) ? reply : null, 'endpoint', endpoint),
      );
      return reply;
    },
    say: ({ removed }) =>
      `The endpoint ${removed} is removed. A worker that still has it will send it what follows.`,
  }),
};
