import type { Bank } from '../postgres/bank/bank.js';
import type { Banks } from '../postgres/banks/banks.js';
import { isUnreachable } from '../postgres/driver/errors.js';
import { withBanks } from '../fleet/process.js';
import type { SendOptions } from './declare/options.js';

/** A connection that is lost once `use` has begun may have committed, so the failure says that and claims no more. */
export function withRegistry<T>(use: (banks: Banks) => Promise<T>, { key }: SendOptions = {}): Promise<T> {
  return withBanks({ role: 'command' }, async (banks) => {
    try {
      return await use(banks);
    } catch (error) {
      if (!isUnreachable(error)) throw error;
      throw new Error(
        'The connection to the database was lost, so the outcome is unknown. ' +
          (key === undefined
            ? 'If this command changes anything, see whether it did before you run it again.'
            : 'Run it again with the same --key, and it acts once.'),
      );
    }
  });
}

/** Connects, and gives `use` the bank that `--bank` names, or the only one. */
export function withBank<T>(options: SendOptions, use: (bank: Bank, banks: Banks) => Promise<T>): Promise<T> {
  return withRegistry(async (banks) => use(await banks.choose(options.bank), banks), options);
}
