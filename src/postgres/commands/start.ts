/** What a transaction of commands reads first, and whether that lets it stand at the present. */

import type { Transaction } from '../driver/pool.js';
import { readTogether } from '../driver/together.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Bank } from '../bank.js';
import { holdingQuery, type Holding } from '../clock/clock.js';
import { keepTimeBy, outlookOf, timelineQuery, type Timeline } from '../clock/timeline.js';
import { eventIdsQuery } from '../events/roots.js';
import type { BatchPlan } from '../../core/batch/batch.js';
import { keysQuery, type UsedKeys } from './keys.js';

/** What must happen before anything can be done at the present. */
export type Behind = 'items_due' | 'day_due';

export interface Start {
  readonly timeline: Timeline;
  readonly plan: BatchPlan;
  readonly holding: Holding;
  /** An event id for each command. */
  readonly ids: readonly number[];
  readonly used: UsedKeys;
}

/** For a transaction that holds the bank's lock. */
export async function readStart(
  transaction: Transaction,
  bank: Bank,
  commands: readonly { readonly key?: string }[],
): Promise<Start | Behind> {
  const keys = commands.flatMap(({ key }) => key ?? []);
  const [timeline, holding, { ids }, used] = await readTogether(
    transaction,
    timelineQuery(bank),
    holdingQuery(bank),
    eventIdsQuery(bank, commands.length),
    keysQuery(bank, keys),
  );
  await keepTimeBy(transaction, bank, timeline);
  const plan = planFor(bank, timeline);
  return typeof plan === 'string' ? plan : { timeline, plan, holding, ids, used };
}

/** The plan's horizon is the present. */
export function planFor(bank: Bank, timeline: Timeline): BatchPlan | Behind {
  const { overtakes, item, horizon } = outlookOf(bank, timeline, true);
  if (!overtakes) return 'day_due';
  if (item) return 'items_due';
  const hasSweeps = timeline.swept !== null && timeline.swept.at <= horizon;
  return { clock: timeline, from: endOf(horizon), horizon, hasSweeps };
}

/** Whether only a holder of the bank's lock can be changing an account. */
export function isQuiet({ plan, timeline }: Start): boolean {
  return !plan.hasSweeps && !timeline.blocked;
}
