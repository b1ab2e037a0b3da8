/** Waits, sending nothing, for a bank to finish all that it owes and to empty its outbox. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '../../src/postgres/status/status.js';
import type { Journal } from './journal.js';
import { FORK, PATIENCE_MS, type Rig } from './rig/rig.js';

/** A bank that is only slow finishes something in this time. A failed delivery waits nearly as long for its next try. */
const STALL_MS = 60_000;

/** Gives what is still owed, if the bank stalls. `settled` is the instant that a wall clock must reach. */
export async function awaitRest(rig: Rig, journal: Journal, settled: number): Promise<string | undefined> {
  const schema = (await rig.schemas()).get(journal.bank);
  const limit = performance.now() + 3 * PATIENCE_MS;
  for (let [last, deadline] = ['', 0]; ; await sleep(200)) {
    const status = await journal.read<Status>('/status');
    const [work] = await rig.query<{ unfinished: number; done: number }>(`
      select (select count(*)::int from ${schema}.events where status = 'done') as done, count(*)::int as unfinished
      from (select from ${schema}.gates where status = 'resolved' and outcome is null union all
        select from ${schema}.outbox where state in ('queued', 'sending') and ${journal.bank !== FORK}) owed`);
    const target = status?.target ? Date.parse(status.target) : settled;
    if (status?.at_rest && work?.unfinished === 0 && Date.parse(status.now) >= target) return undefined;
    const progress = JSON.stringify(work);
    if (progress !== last) [last, deadline] = [progress, Math.min(performance.now() + STALL_MS, limit)];
    if (performance.now() > deadline)
      return `${work?.unfinished} gates and messages, and ${JSON.stringify(status)}`;
  }
}
