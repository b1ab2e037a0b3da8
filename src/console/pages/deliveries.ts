import { z } from 'zod';
import { serialId } from '../../operations/input.js';
import { OPERATIONS } from '../../operations/table.js';
import { listDeliveries, listEndpoints } from '../../postgres/changes/views.js';
import { listMessageBacklogs, listUndelivered } from '../../postgres/gates/inbox.js';
import { formOf } from '../forms.js';
import { page } from '../page.js';

const ROWS = 20;

/** It is not live: a list that moved would put another change's button under the pointer. */
export const deliveries = page({
  name: 'deliveries',
  path: '/deliveries',
  section: 'deliveries',
  asks: z.object({ of: z.string().optional(), after: serialId.optional(), undelivered: serialId.optional() }),
  async read({ bank, asked }) {
    const { pool } = bank.database;
    const endpoints = [];
    for (const view of await listEndpoints(pool, bank)) {
      const { endpoint } = view;
      const after = endpoint === asked.of ? asked.after : undefined;
      endpoints.push({ ...view, left: await listDeliveries(bank, { endpoint, after, limit: ROWS }) });
    }
    return {
      title: 'Deliveries',
      endpoints,
      backlogs: await listMessageBacklogs(pool, bank),
      undelivered: await listUndelivered(bank, { after: asked.undelivered, limit: ROWS }),
    };
  },
  actions: {
    redeliver_changes: formOf(OPERATIONS.redeliver_changes),
    discard_changes: formOf(OPERATIONS.discard_changes),
    enable_endpoint: formOf(OPERATIONS.enable_endpoint),
    redeliver: formOf(OPERATIONS.redeliver_message),
    discard: formOf(OPERATIONS.discard_message),
  },
});
