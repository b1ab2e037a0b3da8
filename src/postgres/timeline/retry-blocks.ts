import { askRetry } from '../accounts/blocks.js';
import { forgetCrashes } from '../accounts/crashes.js';
import type { Bank } from '../bank/bank.js';
import { wakeCoordinators } from '../bank/jobs.js';
import { underKey } from '../keys/keyed.js';

/** Has the fleet try blocked accounts again now: by default, all of them. */
export function retryBlocks(
  bank: Bank,
  accounts: readonly string[] | undefined,
  key?: string,
): Promise<{ accounts: number }> {
  return underKey(bank, key, { kind: 'retry_blocks', input: accounts ?? null }, async (transaction) => {
    await forgetCrashes(transaction, accounts);
    await wakeCoordinators(transaction, bank);
    return { accounts: await askRetry(transaction, bank, accounts) };
  }) as Promise<{ accounts: number }>;
}
