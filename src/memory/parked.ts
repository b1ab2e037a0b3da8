/** Standing orders and workflows' instances in memory, each read from its root and the steps parked under it. */

import type { Order, OrderTerms, Run } from '../core/orders/order.js';
import type { Running } from '../core/store.js';
import type { InstanceData } from '../core/workflows/instances.js';
import { compareBytes } from '../values/collections.js';
import type { Json } from '../values/json.js';
import type { MemoryEvent, MemoryEvents } from './events.js';
import type { MemoryGates } from './gates.js';

export function orderUnder(events: MemoryEvents, root: MemoryEvent | null): Order | null {
  if (!root) return null;
  const { id } = root;
  const parked = events
    .parkedUnder(id, root.account ?? '')
    .map(({ at, data }) => ({ at: at ?? 0, run: JSON.parse(data ?? '') as Run }));
  return { id, terms: JSON.parse(root.data ?? '') as OrderTerms, parked };
}

export function instancesOn(events: MemoryEvents, gates: MemoryGates, account: string): Running[] {
  const parked = events.parkedOn(account).filter(({ kind, workflow }) => kind === 'continuation' && workflow);
  return [...new Set(parked.map(({ root_id }) => root_id))].map((id) => {
    const { workflow, raisedBy: startedBy, data } = events.get(id);
    const { input, approved } = JSON.parse(data ?? '') as InstanceData;
    const hasApproval = gates
      .about(account)
      .some(
        ({ event }) =>
          event.root_id === id && event.status === 'done' && event.answer?.outcome === 'approved',
      );
    const steps = parked
      .filter(({ root_id }) => root_id === id)
      .map((event) => ({
        id: event.id,
        step: event.step ?? '',
        data: JSON.parse(event.data ?? 'null') as Json,
      }));
    return {
      instance: {
        id,
        workflow: workflow ?? '',
        account,
        input,
        startedBy,
        checked: approved || hasApproval,
      },
      steps: steps.sort((a, b) => compareBytes(a.step, b.step)),
    };
  });
}
