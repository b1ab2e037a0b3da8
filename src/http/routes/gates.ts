import { z } from 'zod';
import { GATE_KINDS, GATE_OUTCOMES, GATE_STATUSES, MESSAGE_STATES } from '../../core/gates/terms.js';
import {
  acknowledgeGate,
  giveUpGate,
  ResolutionInput,
  resolveGate,
  retryGate,
  type Acting,
} from '../../gates/decisions.js';
import type { Permission } from '../../operations/roles.js';
import { pageSchema } from '../../postgres/bank/page.js';
import { enableEndpoint } from '../../postgres/gates/endpoint-pauses.js';
import { wakeOutbox } from '../../postgres/gates/jobs.js';
import { handleMessage } from '../../postgres/gates/messages.js';
import {
  GateDetail,
  GateView,
  listGates,
  listMessages,
  MessageView,
  messageViewOf,
  readGate,
} from '../../postgres/gates/views.js';
import { rememberAfter, underKey } from '../../postgres/keys/keyed.js';
import type { Values } from '../../values/json.js';
import { accountId } from '../../values/names.js';
import { found } from '../problem.js';
import {
  bankRoute,
  idParams,
  NOTHING,
  paging,
  parsed,
  readRoute,
  serialId,
  type BankCall,
  type Route,
} from '../route.js';

interface Deciding {
  readonly name: string;
  readonly path: string;
  readonly summary: string;
  readonly permission: Permission;
  readonly body?: z.ZodType;
  decide(call: BankCall<{ id: number }>, acting: Acting): Promise<GateDetail>;
}

/** The key commits with the decision. The reply is known only after the consequence, so it goes under a name that no key can have. */
function decisionRoute(deciding: Deciding): Route {
  const { name, path, summary, permission, body = NOTHING } = deciding;
  return bankRoute({
    name,
    method: 'post',
    path,
    summary,
    permission,
    params: idParams,
    body: () => body,
    replies: { 200: GateDetail },
    async handle(call) {
      const { web, bank, holder, params, key } = call;
      parsed(body, call.body);
      const asked = { kind: name, input: { ...params, by: holder.person, body: call.body } };
      const acting = { by: holder.person, role: holder.role, key };
      const decide = async (): Promise<Values> => (await deciding.decide(call, acting)) as Values;
      return {
        status: 200,
        body: await web.inTurn(() => rememberAfter(bank, key && `${key}\nreply`, asked, decide), 'decisions'),
      };
    },
  });
}

function messageRoute(verb: string, summary: string, state: 'queued' | 'discarded'): Route {
  return bankRoute({
    name: `${verb}_message`,
    method: 'post',
    path: `/outbox/:id/${verb}`,
    summary,
    permission: 'check',
    params: idParams,
    replies: { 200: MessageView },
    async handle({ web, bank, holder, params: { id }, body, key }) {
      parsed(NOTHING, body);
      const message = await web.inTurn(() =>
        underKey(bank, key, { kind: `${verb}_message`, input: id }, async (transaction) => {
          const handled = await handleMessage(transaction, bank, id, { by: holder.person, state });
          await wakeOutbox(transaction, bank);
          return messageViewOf(handled);
        }),
      );
      return { status: 200, body: message };
    },
  });
}

export const GATE_ROUTES: readonly Route[] = [
  readRoute({
    name: 'list_gates',
    path: '/gates',
    summary: 'Gates, the newest first',
    query: z.strictObject({
      status: z.enum(GATE_STATUSES).optional(),
      kind: z.enum(GATE_KINDS).optional(),
      outcome: z.enum(GATE_OUTCOMES).optional(),
      account: accountId.optional(),
      cause_id: serialId.optional(),
      ...paging,
    }),
    reply: pageSchema(GateView),
    read: ({ bank, query }) => listGates(bank, query),
  }),
  readRoute({
    name: 'get_gate',
    path: '/gates/:id',
    summary: 'A gate, with each attempt at its consequence',
    params: idParams,
    reply: GateDetail,
    read: async ({ bank, params: { id } }) => found(await readGate(bank, id), 'gate', id),
  }),
  decisionRoute({
    name: 'resolve_gate',
    path: '/gates/:id/resolution',
    summary: 'Resolve a gate that waits on you, and run its consequence',
    permission: 'resolve',
    body: ResolutionInput,
    decide: ({ bank, params, body }, acting) => resolveGate(bank, params.id, body, acting),
  }),
  decisionRoute({
    name: 'retry_gate',
    path: '/gates/:id/retry',
    summary: 'Run a failed consequence again',
    permission: 'check',
    decide: ({ bank, params }, acting) => retryGate(bank, params.id, acting),
  }),
  decisionRoute({
    name: 'give_up_gate',
    path: '/gates/:id/give-up',
    summary: 'End a failed gate, so that nobody can retry it',
    permission: 'resolve',
    decide: ({ bank, params }, acting) => giveUpGate(bank, params.id, acting),
  }),
  decisionRoute({
    name: 'acknowledge_gate',
    path: '/gates/:id/acknowledge',
    summary: 'End the warning about a gate in doubt',
    permission: 'check',
    decide: ({ bank, params }, acting) => acknowledgeGate(bank, params.id, acting),
  }),
  readRoute({
    name: 'list_messages',
    path: '/outbox',
    summary: 'Messages to the outside, the newest first',
    query: z.strictObject({
      state: z.enum(MESSAGE_STATES).optional(),
      endpoint: accountId.optional(),
      gate_id: serialId.optional(),
      ...paging,
    }),
    reply: pageSchema(MessageView),
    read: ({ bank, query }) => listMessages(bank, query),
  }),
  messageRoute('redeliver', 'Send again, under the same id, a message that failed or is in doubt', 'queued'),
  messageRoute('discard', 'Give up a message that failed or is in doubt', 'discarded'),
  bankRoute({
    name: 'enable_endpoint',
    method: 'post',
    path: '/endpoints/:endpoint/enable',
    summary: 'Send messages again to an endpoint that answered 410, or that asked for a pause',
    permission: 'check',
    params: z.object({ endpoint: accountId }),
    replies: { 200: z.object({ enabled: z.string() }) },
    async handle({ web, bank, params: { endpoint }, body, key }) {
      parsed(NOTHING, body);
      const reply = await web.inTurn(() =>
        underKey(bank, key, { kind: 'enable_endpoint', input: endpoint }, async (transaction) => {
          await enableEndpoint(transaction, bank, endpoint);
          await wakeOutbox(transaction, bank);
          return { enabled: endpoint };
        }),
      );
      return { status: 200, body: reply };
    },
  }),
];
