import { z } from 'zod';
import { COMMANDS } from '../core/commands/kinds.js';
import { pageSchema } from '../postgres/bank/page.js';
import { accountId } from '../values/names.js';
import { shown } from '../values/shown.js';
import { flag, paging, serialId } from './input.js';
import { command, read } from './operation.js';
import { Caused, found, stamp } from './replies.js';

const views = () => import('../postgres/history/instances.js');

const Acted = Caused.extend({ workflow: z.string(), account: z.string() });

export const INSTANCE_OPERATIONS = {
  start_instance: command({
    summary:
      "Start an instance of a workflow. Any other key is the workflow's input. A service may start one that changes no terms unasked",
    command: COMMANDS.instance,
    permission: 'transact',
    route: { path: '/instances' },
    cli: {
      words: 'workflow start',
      arguments: ['workflow', 'account'],
      rest: { name: 'input', help: "the workflow's input", isText: true, inPlaceOfLast: 'customer' },
    },
    fields: {
      workflow: { help: 'kyc, lending, dormancy, promotion, or one from a plugin' },
      account: { help: 'The account that it is about; none for a check of a customer alone' },
    },
    reply: async () => Acted.extend({ status: (await views()).InstanceView.shape.status }),
    say: ({ cause_id, workflow, account }) => `Started instance ${cause_id} of ${workflow} on ${account}.`,
  }),
  list_instances: read({
    summary: 'Instances of workflows, the newest first',
    route: { path: '/instances' },
    cli: { words: 'workflow list' },
    input: z.strictObject({
      workflow: accountId.optional().describe('Of this workflow'),
      account: accountId.optional().describe('About this account'),
      running: flag.optional().describe('That have not ended, or with false, that have'),
      ...paging,
    }),
    reply: async () => pageSchema((await views()).InstanceView),
    run: async ({ bank }, input) => (await views()).listInstances(bank, input),
  }),
  get_instance: read({
    summary: 'An instance, with its steps',
    route: { path: '/instances/:instance' },
    cli: { words: 'workflow show', arguments: ['instance'] },
    input: z.strictObject({ instance: serialId }),
    reply: async () => (await views()).InstanceView,
    run: async ({ bank }, { instance }) =>
      found(await (await views()).readInstance(bank, instance), 'instance', instance),
  }),
  cancel_instance: command({
    summary: 'End an instance, and withdraw its questions',
    command: COMMANDS.cancellation,
    permission: 'propose',
    route: { path: '/instances/:instance/cancellation' },
    cli: { words: 'workflow cancel', arguments: ['instance'] },
    fields: { reason: { help: 'For the record' } },
    reply: Acted.extend({ instance: shown.id }),
    say: (reply) => `Cancelled instance ${reply.instance} ${stamp(reply)}.`,
  }),
};
