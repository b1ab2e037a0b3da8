import { recordRestore } from '../../postgres/banks/restores.js';
import type { BankOptions } from '../declare/options.js';
import { show } from '../output.js';
import { senderOf } from '../send.js';
import { withRegistry } from '../with-bank.js';

export function restored(options: BankOptions & { confirm?: boolean; by?: string }): Promise<void> {
  const confirmedBy = options.confirm ? senderOf(options).by : null;
  return withRegistry(async (banks) => {
    const chosen =
      options.bank === undefined ? await banks.list({ strict: true }) : [await banks.choose(options.bank)];
    const results = [];
    for (const bank of chosen) results.push(await recordRestore(bank, confirmedBy));
    show(options, results, (all) => [
      ...all.map(({ bank, ids_above }) => `${bank}: new ids are above ${ids_above}.`),
      options.confirm
        ? 'Confirmed: messages will be sent from this database.'
        : 'No message will be sent from this database. If it is now the bank, run this again with --confirm.',
    ]);
  });
}
