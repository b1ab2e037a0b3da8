/** Reads what has fallen due for a batch of the sequence, and what running it is likely to need. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Item } from '../../core/due/items.js';
import { namesIn, type WaitingStep } from '../../core/batch/waiting-order.js';
import { isBroughtIn } from '../../core/blueprint.js';
import { HOLD_EXPIRY, isOrderStep } from '../../core/runner/effects.js';
import { comparePoints } from '../../rules/parameters/history.js';
import type { Instant } from '../../values/calendar/day.js';
import type { Json } from '../../values/json.js';
import { table, type Bank } from '../bank/bank.js';
import type { Timeline } from '../timeline/timeline.js';
import { asTimestamp } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { readDueEvents } from '../events/continuations.js';
import { readStagedRows } from '../events/staged-rows.js';
import { StoredBatch } from './stored-batch.js';

/** The first `limit` items due by an instant, in the order that they run. */
export async function readItems(
  session: Session,
  bank: Bank,
  { event, staged }: Pick<Timeline, 'event' | 'staged'>,
  by: Instant,
  limit: number,
): Promise<Item[]> {
  const events = event && event.at <= by ? await readDueEvents(session, bank, by, limit) : [];
  const last = events[limit - 1];
  const readsStaged = staged && staged.at <= by && !(last && comparePoints(last, staged) < 0);
  const rows = readsStaged ? await readStagedRows(session, bank, by, limit) : [];
  return [...events, ...rows].sort(comparePoints).slice(0, limit);
}

/** Reads ahead, in a few statements, what the items are likely to touch. Anything missed is read when asked for. */
export async function prepareItems({ bank, loader }: StoredBatch, items: readonly Item[]): Promise<void> {
  const [names, openings, resumed, withInstances]: [(string | null)[], string[], string[], string[]] = [
    [],
    [],
    [],
    [],
  ];
  for (const item of items) {
    if (item.kind === 'payment') names.push(item.from, item.to);
    else if (item.kind === 'command') names.push(...namesIn(item.input));
    else if (item.kind === 'instance') {
      withInstances.push(item.account);
      names.push(item.account, ...namesIn(item.input));
    } else if (item.kind === 'opening') {
      openings.push(item.account);
      names.push(item.account, isBroughtIn(bank, item) ? null : item.linkedAccount);
    } else if (item.kind !== 'publication') {
      resumed.push(item.account);
      if (item.workflow !== null) withInstances.push(item.account);
      names.push(item.account, ...(item.kind === 'staff' ? [] : namesIn(item.data)));
    }
  }
  await loader.loadAccounts(
    names.filter((name) => name !== null),
    items.some(({ kind }) => kind === 'setting'),
  );
  await loader.load(
    'hold',
    items.flatMap((item) => (item.kind === 'continuation' && item.step === HOLD_EXPIRY ? item.root_id : [])),
  );
  await loader.load('instances', withInstances);
  await loader.load('lastActive', withInstances);
  await loader.loadAccounts([
    ...resumed.flatMap((name) => loader.read('account', name)?.linkedAccount ?? []),
    ...withInstances.flatMap((name) =>
      loader.read('instances', name).flatMap(({ instance }) => namesIn(instance.input)),
    ),
  ]);
  await loader.load('earlySettings', [
    ...openings,
    ...withInstances.filter((name) => !loader.read('account', name)),
  ]);
  const runsOfOrders = items.filter((item) => item.kind === 'continuation' && isOrderStep(item.step));
  await loader.eventIds.load(items.length - resumed.length + runsOfOrders.length + 1);
}

const Waiting = z.object({ account: z.string(), linked: z.string().nullable(), data: z.custom<Json>() });

/** The continuations that earlier batches of a simulation left due, since their accounts are blocked. */
export function readWaiting(session: Session, bank: Bank, now: Instant): Promise<readonly WaitingStep[]> {
  return session.any(sql.type(Waiting)`
    select account, data, (select linked_account from ${table(bank, 'accounts')} where name = e.account) as linked
    from ${table(bank, 'events')} e
    where status = 'pending' and not swept and at <= ${asTimestamp(now)}
      and (select true from ${table(bank, 'blocks')} where account = e.account)`);
}
