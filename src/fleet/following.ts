/** A worker's following of the changes, for each of its endpoints that has `types`. It takes no job's slot. */

import { deliverChanges } from '../outbox/changes.js';
import type { Bank } from '../postgres/bank/bank.js';
import type { Banks } from '../postgres/banks/banks.js';
import { subscribeAll, subscribersOf, type Subscriber } from '../postgres/changes/subscriptions.js';
import { isTransient } from '../postgres/driver/errors.js';
import { pause } from '../postgres/driver/pause.js';
import { logTrouble } from '../postgres/driver/log.js';

/** How long a change may wait for an endpoint that had caught up. */
const POLL_MS = 250;

/** Each look reads all that is undelivered, so an endpoint that has much is looked at less often. */
const POLL_MS_PER_UNDELIVERED = 0.2;

const DISCOVERY_MS = 1000;

function hasSubscribers({ host }: Banks): boolean {
  return [...(host.endpoints?.values() ?? [])].some((named) =>
    [...named.values()].some((each) => each.subscription),
  );
}

/** For a process that is about to serve, so that a new endpoint misses nothing that the process does. */
export async function subscribeEndpoints(banks: Banks): Promise<void> {
  for (const bank of hasSubscribers(banks) ? await banks.list() : []) {
    // A bank that is damaged, or has just been dropped, must not keep the process from the others.
    await subscribeAll(bank).catch((error: unknown) => {
      if (isTransient(error)) throw error;
      logTrouble('subscribing endpoints', error, { bank: bank.name });
    });
  }
}

/** Goes on until the database is closed. */
export function startFollowing(banks: Banks): void {
  if (hasSubscribers(banks)) banks.host.database.finishBeforeClosing(followAll(banks));
}

async function followAll(banks: Banks): Promise<void> {
  const { closing } = banks.host.database;
  const following = new Map<string, Promise<unknown>>();
  const begin = (bank: Bank, endpoint: Subscriber): void => {
    const key = `${bank.id} ${endpoint.name}`;
    if (following.has(key)) return;
    const ended = follow(bank, endpoint).catch(async (error: unknown) => {
      if (await banks.exists(bank.id).catch(() => true))
        logTrouble('sending changes', error, { bank: bank.name, endpoint: endpoint.name });
    });
    following.set(
      key,
      ended.finally(() => following.delete(key)),
    );
  };
  for (; !closing.aborted; await pause(DISCOVERY_MS, closing)) {
    try {
      for (const bank of await banks.list())
        for (const endpoint of subscribersOf(bank)) begin(bank, endpoint);
    } catch (error) {
      logTrouble('looking for changes to send', error);
    }
  }
  await Promise.all(following.values());
}

async function follow(bank: Bank, endpoint: Subscriber): Promise<void> {
  const { closing } = bank.database;
  while (!closing.aborted)
    await pause(POLL_MS + POLL_MS_PER_UNDELIVERED * (await deliverChanges(bank, endpoint)), closing);
}
