import { askRetry } from '../../postgres/accounts/blocks.js';
import { forgetCrashes } from '../../postgres/accounts/crashes.js';
import { wakeCoordinators } from '../../postgres/bank/jobs.js';
import { InvalidInput } from '../../values/errors.js';
import type { BankOptions } from '../declare/options.js';
import { counted, show } from '../output.js';
import { withBank } from '../with-bank.js';

export async function retry(names: string[], options: BankOptions): Promise<void> {
  const retrying = await withBank(options, (bank) =>
    bank.database.pool.transaction(async (transaction) => {
      const which = names.length > 0 ? names : undefined;
      await forgetCrashes(transaction, which);
      const asked = await askRetry(transaction, bank, which);
      if (asked < new Set(names).size)
        throw new InvalidInput('Name only blocked accounts. daybook accounts blocked lists them.');
      await wakeCoordinators(transaction, bank);
      return asked;
    }),
  );
  show(options, { retrying }, () => [
    retrying === 0
      ? 'No account is blocked.'
      : `The workers will try ${counted(retrying, 'account')} again. See daybook status.`,
  ]);
}
