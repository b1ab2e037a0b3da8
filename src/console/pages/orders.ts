/** A standing order's page. */

import { ById } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { OPERATIONS } from '../../operations/table.js';
import { readOrderView } from '../../postgres/orders/orders.js';
import { formOf } from '../forms.js';
import { page } from '../page.js';

const onItsPage = { about: ['standing_order', 'id'], preview: false, next: () => undefined } as const;

export const standingOrder = page({
  name: 'standing-order',
  path: '/standing-orders/:id',
  section: 'accounts',
  asks: ById.strip(),
  async read({ bank, asked: { id } }) {
    return {
      title: `Standing order ${id}`,
      order: found(await readOrderView(bank, id), 'standing_order', id),
    };
  },
  actions: {
    skip_order: formOf(OPERATIONS.skip_standing_order, onItsPage),
    cancel_order: formOf(OPERATIONS.cancel_standing_order, onItsPage),
  },
});
