import { z } from 'zod';
import { COMMANDS } from '../core/commands/kinds.js';
import { ORDER_STATUSES } from '../core/orders/order.js';
import { pageSchema } from '../postgres/bank/page.js';
import type { OrderView } from '../postgres/orders/orders.js';
import { accountId } from '../values/names.js';
import { shown } from '../values/shown.js';
import { grouped } from '../values/wording.js';
import { paging, serialId } from './input.js';
import { command, read } from './operation.js';
import { Caused, found } from './replies.js';

const views = () => import('../postgres/orders/orders.js');

/** An order as a command has left it, with that command's root. */
const orderChanged = async () => (await views()).OrderView.extend(Caused.shape);

function sayNext({ next }: OrderView): string {
  return next === null ? 'It has no later date.' : `It next pays on ${next}.`;
}

export const ORDER_OPERATIONS = {
  create_standing_order: command({
    summary: 'Pay the same amount on regular dates',
    command: COMMANDS.standing_order,
    permission: 'transact',
    route: { path: '/standing-orders', requiresKey: true },
    cli: { words: 'standing-orders create', arguments: ['amount'] },
    reply: orderChanged,
    say: (order) =>
      `Standing order ${order.id} pays ${grouped(order.amount)} from ${order.from ?? 'outside'} to ${order.to ?? 'outside'} every ${order.every}. ${sayNext(order)}`,
  }),
  skip_standing_order: command({
    summary: "Leave out a standing order's next date",
    command: COMMANDS.standing_order_skip,
    permission: 'transact',
    route: { path: '/standing-orders/:standing_order/skip', status: 200 },
    cli: { words: 'standing-orders skip', arguments: ['standing_order'] },
    reply: async () => (await orderChanged()).extend({ skipped: shown.day }),
    say: (order) => `Standing order ${order.id} will not pay on ${order.skipped}. ${sayNext(order)}`,
  }),
  cancel_standing_order: command({
    summary: 'End a standing order, with any payment that it is still trying',
    command: COMMANDS.standing_order_cancellation,
    permission: 'transact',
    route: { path: '/standing-orders/:standing_order/cancellation', status: 200 },
    cli: { words: 'standing-orders cancel', arguments: ['standing_order'] },
    reply: orderChanged,
    say: ({ id }) => `Standing order ${id} is cancelled.`,
  }),
  list_standing_orders: read({
    summary: 'Standing orders, the newest first',
    route: { path: '/standing-orders' },
    cli: { words: 'standing-orders list' },
    input: z.strictObject({
      account: accountId.optional().describe('From or to this account'),
      status: z.enum(ORDER_STATUSES).optional().describe('With this status'),
      ...paging,
    }),
    reply: async () => pageSchema((await views()).OrderView),
    run: async ({ bank }, input) => (await views()).listOrders(bank, input),
  }),
  get_standing_order: read({
    summary: 'A standing order',
    route: { path: '/standing-orders/:standing_order' },
    cli: { words: 'standing-orders show', arguments: ['standing_order'] },
    input: z.strictObject({ standing_order: serialId }),
    reply: async () => (await views()).OrderView,
    run: async ({ bank }, { standing_order: id }) =>
      found(await (await views()).readOrderView(bank, id), 'standing_order', id),
  }),
};
