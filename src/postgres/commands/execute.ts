/** The one way in for a command: under the bank's lock, at the clock's instant, in its root's transaction. */

import type { Bank } from '../bank.js';
import { lockBank } from '../clock/clock.js';
import type { Reply } from '../../core/commands/command.js';
import { beginAt, decideAll, type Request, type Result } from '../../core/commands/decide.js';
import { Forecast } from './forecast.js';
import { payPipelined } from './pipelined.js';
import { clockBehind, patiently } from './present.js';
import { readStart } from './start.js';

interface Options {
  readonly dryRun?: boolean;
  /** From a caller with more to run. It is called if the next may begin before these have their results. */
  readonly handOver?: () => void;
}

/** Runs one command. Throws its Refusal or InvalidInput. */
export async function execute(bank: Bank, request: Request, options?: Options): Promise<Reply> {
  const [result] = await executeTogether(bank, [request], options);
  if (result instanceof Error || !result) throw result;
  return result;
}

/** Runs commands in order and in one transaction, with a result for each. If there are several, all must gather. */
export async function executeTogether(
  bank: Bank,
  requests: readonly Request[],
  { dryRun = false, handOver }: Options = {},
): Promise<Result[]> {
  const arePayments = !dryRun && requests.every(({ command }) => command.kind === 'payment');
  const paid = arePayments ? await payPipelined(bank, requests, handOver) : undefined;
  if (paid) return paid;
  Forecast.of(bank).forget();
  const results = await patiently(bank, async (transaction) => {
    await lockBank(transaction, bank);
    const start = await readStart(transaction, bank, requests);
    if (typeof start === 'string') return start;
    return decideAll(await beginAt(transaction, bank, start), start, requests, dryRun);
  });
  return results ?? requests.map(clockBehind);
}
