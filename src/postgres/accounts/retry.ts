import type { Bank } from '../bank.js';
import type { Reply } from '../../core/commands/command.js';
import { underKey } from '../commands/keyed.js';
import { wakeCoordinators } from '../jobs.js';
import { askRetry } from './blocks.js';
import { forgetCrashes } from './crashes.js';

/** Has the fleet try blocked accounts again now: by default, all of them. */
export function retryBlocks(
  bank: Bank,
  accounts: readonly string[] | undefined,
  key?: string,
): Promise<Reply> {
  return underKey(bank, key, { kind: 'retry_blocks', input: accounts ?? null }, async (transaction) => {
    await forgetCrashes(transaction, accounts);
    await wakeCoordinators(transaction, bank);
    return { accounts: await askRetry(transaction, bank, accounts) };
  });
}
