/** Work that waits on the outside runs here, beside the jobs, so that it takes no job's slot. */

import pLimit, { type LimitFunction } from 'p-limit';
import type { Database } from '../postgres/driver/database.js';
import { logTrouble } from '../postgres/driver/log.js';
import type { Owner } from '../postgres/gates/gate.js';

/** Tasks that one lane runs at once. Each may hold a connection of its own. */
const WIDTH = 2;

interface Lane {
  readonly limit: LimitFunction;
  readonly tasks: Map<string | number, Promise<void>>;
}

const lanesOf = new WeakMap<Database, Map<string, Lane>>();

/** Runs a task in its lane's turn, unless one with that key is there already. Never rejects. */
export function inLane(
  owner: Owner,
  name: string,
  key: string | number,
  task: () => Promise<void>,
): Promise<void> {
  const { database } = owner;
  const lanes = lanesOf.get(database) ?? new Map<string, Lane>();
  lanesOf.set(database, lanes);
  const place = `${owner.id}:${name}`;
  const lane: Lane = lanes.get(place) ?? { limit: pLimit(WIDTH), tasks: new Map() };
  lanes.set(place, lane);
  const running =
    lane.tasks.get(key) ??
    lane
      .limit(() => (database.closing.aborted ? undefined : task()))
      .catch((error: unknown) => logTrouble('sending', error, { bank: owner.name }))
      .finally(() => lane.tasks.delete(key));
  lane.tasks.set(key, running);
  database.finishBeforeClosing(running);
  return running;
}
