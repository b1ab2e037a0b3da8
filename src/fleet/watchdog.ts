/**
 * A rule that fills the memory ends its process, and would end each one that took its work over. So a second thread
 * records any slow call of a plugin's rule while it runs, and a call that has twice not ended is not made again.
 */

import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { presumeCrash, readCrashes, withdrawCrash } from '../postgres/accounts/crashes.js';
import type { Host } from '../postgres/bank/bank.js';
import { logTrouble } from '../postgres/driver/log.js';
import { openPool, type ConnectionSpec } from '../postgres/driver/pool.js';
import { RunningRule, runningRule, type RuleCall } from '../rules/running-rule.js';

/** A rule takes microseconds, and to fill even a small heap takes many times this. */
const LOOK_MS = 10;

const REFRESH_MS = 1000;

interface Watching {
  readonly spec: ConnectionSpec;
  readonly memory: SharedArrayBuffer;
}

function trouble(error: unknown): void {
  logTrouble("watching plugins' rules", error);
}

/** Call before the process runs any rule. It lasts until the database closes. */
export async function startWatchdog({ catalogue, database }: Host): Promise<void> {
  if (!catalogue.hasPlugins) return;
  const refresh = async (): Promise<void> => {
    runningRule.crashed = await readCrashes(database.pool);
  };
  const watching: Watching = {
    spec: { url: database.spec.url, credentials: await sendable(database.spec), role: 'watchdog' },
    memory: runningRule.memory,
  };
  await refresh();
  const thread = new Worker(new URL(import.meta.url), { workerData: { watching } });
  await once(thread, 'message');
  thread.on('error', trouble);
  const refreshing = setInterval(() => void refresh().catch(trouble), REFRESH_MS);
  database.closing.addEventListener('abort', () => {
    clearInterval(refreshing);
    void thread.terminate();
  });
}

/** A function cannot be sent to a thread, so a password that is one is asked for now. */
async function sendable({ credentials }: ConnectionSpec): Promise<ConnectionSpec['credentials']> {
  return typeof credentials?.password === 'function'
    ? { ...credentials, password: await credentials.password() }
    : credentials;
}

async function watch({ spec, memory }: Watching): Promise<never> {
  const [pool, note] = [await openPool(spec, 1), new RunningRule(memory)];
  parentPort?.postMessage('ready');
  let [last, presumed]: (undefined | (RuleCall & { serial: number }))[] = [];
  for (;;) {
    await setTimeout(LOOK_MS);
    const call = note.read();
    try {
      if (presumed && presumed.serial !== call?.serial) {
        await withdrawCrash(pool, presumed);
        presumed = undefined;
      } else if (call && !presumed && call.serial === last?.serial) {
        await presumeCrash(pool, call);
        presumed = call;
      }
    } catch (error) {
      trouble(error);
      await setTimeout(REFRESH_MS);
    }
    last = call;
  }
}

// A program that uses the library may load this module in a thread of its own.
const given = workerData as { watching?: Watching } | null;
if (given?.watching) await watch(given.watching);
