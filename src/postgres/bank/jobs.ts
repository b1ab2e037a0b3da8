/** The wake-ups that a bank sends: jobs for workers, and notifications for coordinators. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Session } from '../driver/pool.js';
import type { Bank } from './bank.js';

/** Its payload is a bank's id. */
export const COORDINATOR_CHANNEL = 'daybook_coordinator';

const Work = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('root'), event: z.number() }),
  z.object({ kind: z.literal('shard'), event: z.number(), first: z.number(), last: z.number() }),
  z.object({ kind: z.literal('sequence') }),
]);

export type Work = z.infer<typeof Work>;

export const BankJob = z.object({ bank: z.number() }).and(Work);

/** Commits with `session`. Work that is already queued is not queued again. */
export async function sendWork(session: Session, bank: Bank, work: readonly Work[]): Promise<void> {
  if (work.length === 0) return;
  const jobs = work.map((each) => ({
    key: `${bank.id}:${keyOf(each)}`,
    data: { bank: bank.id, ...each },
    // A live bank goes before any simulation, and what is due now before the shards of a long pass.
    priority: (bank.clock === 'wall' ? 2 : 0) + (each.kind === 'shard' ? 0 : 1),
  }));
  await (await bank.database.queue()).send(session, 'bank', jobs);
}

export function keyOf(work: Work): string {
  if (work.kind === 'sequence') return work.kind;
  return work.kind === 'root' ? `${work.event}` : `${work.event}:${work.first}-${work.last}`;
}

/** Tells the coordinators, when `session` commits, that the bank's record has moved. */
export async function wakeCoordinators(session: Session, bank: Bank): Promise<void> {
  await session.query(sql.unsafe`select pg_notify(${COORDINATOR_CHANNEL}, ${String(bank.id)})`);
}
