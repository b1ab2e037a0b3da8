/** The wake-ups for a bank's gates and its outbox. */

import type { Session } from '../driver/pool.js';
import type { Endpoint } from '../bank/endpoints.js';
import type { Bank } from '../bank/bank.js';

const NONE: ReadonlyMap<string, Endpoint> = new Map();

/** Where this process may send the bank's messages. */
export function endpointsOf(bank: Bank): ReadonlyMap<string, Endpoint> {
  return (bank.inert ? undefined : bank.endpoints?.get(bank.name)) ?? NONE;
}

export async function wakeGateTick(session: Session, bank: Bank): Promise<void> {
  const job = { ...jobFor(bank), priority: bank.clock === 'wall' ? 1 : 0 };
  await (await bank.database.queue()).send(session, 'gate-tick', [job]);
}

/** A process with no endpoints leaves it to the next tick of one that has. */
export async function wakeOutbox(session: Session, bank: Bank): Promise<void> {
  if (endpointsOf(bank).size === 0) return;
  await (await bank.database.queue()).send(session, 'outbox', [jobFor(bank)]);
}

function jobFor({ id }: Bank): { key: string; data: { bank: number } } {
  return { key: String(id), data: { bank: id } };
}
