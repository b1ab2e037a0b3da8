import { z } from 'zod';
import { COMMANDS } from '../../core/commands/kinds.js';
import { InstanceView, listInstances, readInstance } from '../../postgres/history/instances.js';
import { pageSchema } from '../../postgres/bank/page.js';
import { accountId } from '../../values/names.js';
import { shown } from '../../values/shown.js';
import { commandRoute } from '../command-route.js';
import { found } from '../problem.js';
import { paging, readRoute, serialId, type Route } from '../route.js';
import { Caused } from './replies.js';

const params = z.object({ instance: serialId });

const Acted = Caused.extend({ workflow: z.string(), account: z.string() });

export const INSTANCE_ROUTES: readonly Route[] = [
  commandRoute({
    name: 'start_instance',
    path: '/instances',
    summary:
      "Start an instance of a workflow; any other key is the workflow's input. A service may start one that changes no terms unasked",
    permission: 'transact',
    command: COMMANDS.instance,
    reply: Acted.extend({ status: InstanceView.shape.status }),
  }),
  readRoute({
    name: 'list_instances',
    path: '/instances',
    summary: 'Instances of workflows, the newest first',
    query: z.strictObject({
      workflow: accountId.optional(),
      account: accountId.optional(),
      running: z.stringbool().optional(),
      ...paging,
    }),
    reply: pageSchema(InstanceView),
    read: ({ bank, query }) => listInstances(bank, query),
  }),
  readRoute({
    name: 'get_instance',
    path: '/instances/:instance',
    summary: 'An instance, with its steps',
    params,
    reply: InstanceView,
    read: async ({ bank, params: { instance } }) =>
      found(await readInstance(bank, instance), 'instance', instance),
  }),
  commandRoute({
    name: 'cancel_instance',
    path: '/instances/:instance/cancellation',
    summary: 'End an instance, and withdraw its questions',
    permission: 'propose',
    params,
    command: COMMANDS.cancellation,
    reply: Acted.extend({ instance: shown.id }),
  }),
];
