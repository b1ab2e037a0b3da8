import { z } from 'zod';
import { GATE_KINDS, GATE_OUTCOMES, GATE_STATUSES, ResolutionInput } from '../core/gates/terms.js';
import type { Acting } from '../gates/decisions.js';
import { pageSchema } from '../postgres/bank/page.js';
import type { GateDetail } from '../postgres/gates/views.js';
import type { Values } from '../values/json.js';
import { accountId } from '../values/names.js';
import { ById, paging, serialId } from './input.js';
import { action, read, type BankCall, type Spelling } from './operation.js';
import { found } from './replies.js';

const views = () => import('../postgres/gates/views.js');
const decisions = () => import('../gates/decisions.js');

const deciding = { reply: async () => (await views()).GateDetail, queue: 'decisions' } as const;

/** The key commits with the decision. The reply is known only after the consequence, so it goes under a name that no key can have. */
function once(
  kind: string,
  decide: (call: BankCall, id: number, acting: Acting, body: Values) => Promise<GateDetail>,
): (call: BankCall, input: { id: number }, given: Values) => Promise<GateDetail> {
  return async (call, { id }, { id: _id, ...body }) => {
    const { rememberAfter } = await import('../postgres/keys/keyed.js');
    const { bank, caller, key } = call;
    const asked = { kind, input: { id, by: caller.person, body } };
    const acting = { by: caller.person, role: caller.role, key };
    if (key === undefined) return decide(call, id, acting, body);
    const { withNames, withoutName } = await views();
    const act = async (): Promise<Values> =>
      (await withoutName(bank, await decide(call, id, acting, body))) as Values;
    const reply = (await rememberAfter(bank, `${key}\nreply`, asked, act)) as GateDetail;
    return (await withNames(bank, [reply]))[0] as GateDetail;
  };
}

function resolving(
  intent: string,
  summary: string,
  fixed: Spelling['fixed'] = { answer: undefined },
): Spelling {
  return { words: `gates ${intent}`, summary, arguments: ['id'], fixed: { ...fixed, intent } };
}

export const GATE_OPERATIONS = {
  list_gates: read({
    summary: 'Gates, the newest first',
    route: { path: '/gates' },
    cli: { words: 'gates list', isDefault: true },
    input: z.strictObject({
      status: z.enum(GATE_STATUSES).optional(),
      kind: z.enum(GATE_KINDS).optional(),
      outcome: z.enum(GATE_OUTCOMES).optional(),
      account: accountId.optional().describe('About this account'),
      cause_id: serialId.optional().describe('That this event opened'),
      ...paging,
    }),
    reply: async () => pageSchema((await views()).GateView),
    run: async ({ bank }, input) => (await views()).listGates(bank, input),
  }),
  get_gate: read({
    summary: 'A gate, with each attempt at its consequence',
    route: { path: '/gates/:id' },
    cli: { words: 'gates show', arguments: ['id'] },
    input: ById,
    reply: async () => (await views()).GateDetail,
    async run({ bank }, { id }) {
      const { readGateAsOfNow } = await import('../gates/as-of-now.js');
      return found(await readGateAsOfNow(bank, id), 'gate', id);
    },
  }),
  resolve_gate: action({
    ...deciding,
    summary: 'Resolve a gate that waits on you, and run its consequence',
    permission: 'resolve',
    route: { path: '/gates/:id/resolution' },
    cli: {
      ...resolving('approve', 'Agree, and run the consequence', {}),
      also: [
        resolving('reject', 'Refuse'),
        resolving('dismiss', 'Close it as needing no decision; nothing is carried out'),
        { ...resolving('answer', 'Answer a question', {}), arguments: ['id', 'answer'] },
      ],
    },
    fields: { note: { label: 'Note, if any' } },
    input: ById.extend(ResolutionInput.shape),
    run: once('resolve_gate', async ({ bank }, id, acting, body) =>
      (await decisions()).resolveGate(bank, id, body, acting),
    ),
  }),
  cancel_gate: action({
    ...deciding,
    summary: 'Take back a proposal of your own that still waits',
    permission: 'transact',
    route: { path: '/gates/:id/cancellation' },
    cli: { words: 'gates cancel', arguments: ['id'] },
    input: ById,
    run: once('cancel_gate', async ({ bank }, id, acting) =>
      (await decisions()).cancelGate(bank, id, acting),
    ),
    say: ({ id }) => `Gate ${id} is cancelled, and nothing that it asked for was done.`,
  }),
  retry_gate: action({
    ...deciding,
    summary: 'Run a failed consequence again',
    permission: 'check',
    route: { path: '/gates/:id/retry' },
    cli: { words: 'gates retry', arguments: ['id'] },
    input: ById,
    run: once('retry_gate', async ({ bank }, id, acting) => (await decisions()).retryGate(bank, id, acting)),
  }),
  give_up_gate: action({
    ...deciding,
    summary: 'End a failed gate, so that nobody can retry it',
    permission: 'resolve',
    route: { path: '/gates/:id/give-up' },
    cli: { words: 'gates give-up', arguments: ['id'] },
    input: ById,
    run: once('give_up_gate', async ({ bank }, id, acting) =>
      (await decisions()).giveUpGate(bank, id, acting),
    ),
  }),
  acknowledge_gate: action({
    ...deciding,
    summary: 'End the warning about a gate in doubt',
    permission: 'check',
    route: { path: '/gates/:id/acknowledge' },
    cli: { words: 'gates acknowledge', arguments: ['id'] },
    input: ById,
    run: once('acknowledge_gate', async ({ bank }, id, acting) =>
      (await decisions()).acknowledgeGate(bank, id, acting),
    ),
  }),
};
