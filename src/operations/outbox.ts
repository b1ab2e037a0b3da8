import { z } from 'zod';
import type { Asked, Reply } from '../core/batch/keys.js';
import { MESSAGE_STATES } from '../core/gates/terms.js';
import { pageSchema } from '../postgres/bank/page.js';
import type { Transaction } from '../postgres/driver/pool.js';
import { accountId } from '../values/names.js';
import { ById, paging, serialId } from './input.js';
import { action, read, type BankCall } from './operation.js';

const views = () => import('../postgres/gates/views.js');

/** Makes a change under the call's key, and wakes the delivery of messages with it. */
async function changeOutbox(
  { bank, key }: BankCall,
  asked: Asked,
  change: (transaction: Transaction) => Promise<Reply>,
): Promise<Reply> {
  const { underKey } = await import('../postgres/keys/keyed.js');
  const { wakeOutbox } = await import('../postgres/gates/jobs.js');
  return underKey(bank, key, asked, async (transaction) => {
    const reply = await change(transaction);
    await wakeOutbox(transaction, bank);
    return reply;
  });
}

function onMessage(verb: string, summary: string, state: 'queued' | 'discarded') {
  return action({
    summary,
    permission: 'check',
    route: { path: `/outbox/:id/${verb}` },
    cli: { words: `outbox ${verb}`, arguments: ['id'] },
    input: ById,
    reply: async () => (await views()).MessageView,
    async run(call, { id }) {
      const { handleMessage } = await import('../postgres/gates/messages.js');
      const { messageViewOf, MessageView } = await views();
      const reply = await changeOutbox(call, { kind: `${verb}_message`, input: id }, async (transaction) =>
        messageViewOf(await handleMessage(transaction, call.bank, id, { by: call.caller.person, state })),
      );
      return reply as z.infer<typeof MessageView>;
    },
    say: ({ id }) => `Message ${id} is ${state}.`,
  });
}

export const OUTBOX_OPERATIONS = {
  list_messages: read({
    summary: 'Messages to the outside, the newest first',
    route: { path: '/outbox' },
    cli: { words: 'outbox list', isDefault: true, options: { gate_id: 'gate' } },
    input: z.strictObject({
      state: z.enum(MESSAGE_STATES).optional(),
      endpoint: accountId.optional().describe('For this endpoint'),
      gate_id: serialId.optional().describe('That wait at this gate, or did'),
      ...paging,
    }),
    reply: async () => pageSchema((await views()).MessageView),
    run: async ({ bank }, input) => (await views()).listMessages(bank, input),
  }),
  redeliver_message: onMessage(
    'redeliver',
    'Send again, under the same id, a message that failed or is in doubt',
    'queued',
  ),
  discard_message: onMessage('discard', 'Give up a message that failed or is in doubt', 'discarded'),
  enable_endpoint: action({
    summary: 'Send messages again to an endpoint that answered 410, or that asked for a pause',
    permission: 'check',
    route: { path: '/endpoints/:endpoint/enable' },
    cli: { words: 'outbox enable', arguments: ['endpoint'] },
    input: z.strictObject({ endpoint: accountId }),
    reply: z.object({ enabled: z.string() }),
    async run(call, { endpoint }) {
      const { enableEndpoint } = await import('../postgres/gates/endpoint-pauses.js');
      const reply = { enabled: endpoint };
      await changeOutbox(call, { kind: 'enable_endpoint', input: endpoint }, async (transaction) => {
        await enableEndpoint(transaction, call.bank, endpoint);
        return reply;
      });
      return reply;
    },
    say: ({ enabled }) => `The endpoint ${enabled} is enabled.`,
  }),
};
