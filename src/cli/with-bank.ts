import type { Bank } from '../bank/bank.js';
import type { Banks } from '../bank/banks.js';
import { withBanks } from '../fleet/process.js';
import type { BankOptions } from './declare/options.js';

export function withRegistry<T>(use: (banks: Banks) => Promise<T>): Promise<T> {
  return withBanks({ role: 'command' }, use);
}

/** Connects, and gives `use` the bank that `--bank` names, or the only one. */
export function withBank<T>(options: BankOptions, use: (bank: Bank, banks: Banks) => Promise<T>): Promise<T> {
  return withRegistry(async (banks) => use(await banks.choose(options.bank), banks));
}
