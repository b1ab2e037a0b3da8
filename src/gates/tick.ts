/** The gates' tick: runs what a stop left owed, and reports what it cut short. It never retries a failure. */

import { sql, type QuerySqlToken } from 'slonik';
import { z } from 'zod';
import { column } from '../postgres/driver/columns.js';
import { log } from '../postgres/driver/log.js';
import { applyGate, applyOnce, reportIfCut, type Consequences } from './consequence.js';
import { unsettledGates, type Owner } from '../postgres/gates/gate.js';
import { inLane } from '../outbox/lanes.js';

const PAGE = 200;

const Unsettled = z.object({ id: column.number, begun: z.boolean() });

export function selectUnsettled(owner: Owner, after: number): QuerySqlToken<typeof Unsettled> {
  return sql.type(Unsettled)`
    select id, begun_at is not null as begun from ${unsettledGates(owner)} and id > ${after}
    order by id limit ${PAGE}`;
}

export interface Ticked {
  /** A consequence could not run yet, and those after it were left in their order. */
  readonly postponed: boolean;
  /** The once consequences that it started. */
  readonly calls: Promise<unknown>;
}

/** Goes through the unsettled gates, oldest first, until `deadline` on `performance.now()`. */
export async function tickGates(
  owner: Owner,
  consequences: Consequences,
  deadline = Infinity,
): Promise<Ticked> {
  const calls: Promise<void>[] = [];
  const ticked = (postponed: boolean): Ticked => ({ postponed, calls: Promise.all(calls) });
  for (let after = 0; ;) {
    const page = await owner.database.pool.any(selectUnsettled(owner, after));
    for (const { id, begun } of page) {
      if (performance.now() > deadline || owner.database.closing.aborted) return ticked(false);
      after = id;
      if (begun) {
        if (await reportIfCut(owner, id, consequences))
          log.warn({ bank: owner.name, gate: id }, 'a gate is in doubt');
        continue;
      }
      const applied = await applyGate(owner, id, consequences);
      if (applied === 'postponed') return ticked(true);
      if (applied === 'done') continue;
      calls.push(inLane(owner, applied.lane, id, () => applyOnce(owner, id, applied, consequences)));
    }
    if (page.length < PAGE) return ticked(false);
  }
}
