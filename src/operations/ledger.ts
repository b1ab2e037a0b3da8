/** Reading one ledger account. */

import { z } from 'zod';
import type { Sheet } from '../postgres/exports/exports.js';
import type { LedgerStatement } from '../postgres/ledger/ledger-statement.js';
import { parseDay } from '../values/calendar/day.js';
import { accountId } from '../values/names.js';
import { paging, period } from './input.js';
import { read, type BankCall } from './operation.js';
import { found } from './replies.js';

const statements = () => import('../postgres/ledger/ledger-statement.js');

async function wholeSheet({ ledger_account, from, to }: LedgerStatement, { bank }: BankCall): Promise<Sheet> {
  const { ledgerSheet } = await import('../postgres/exports/ledger-sheets.js');
  return ledgerSheet(bank, ledger_account, { from: parseDay(from), to: parseDay(to) });
}

export const LEDGER_OPERATIONS = {
  get_ledger_statement: read({
    summary: "A ledger account's entries from one day to another, both included, between the two balances",
    route: { path: '/ledger-accounts/:ledger_account/statement' },
    cli: { words: 'ledger statement', arguments: ['ledger_account'] },
    input: z.strictObject({ ledger_account: accountId.describe('Such as cash'), ...period, ...paging }),
    reply: async () => (await statements()).LedgerStatement,
    run: async ({ bank }, { ledger_account: name, ...range }) =>
      found(await (await statements()).readLedgerStatement(bank, name, range), 'ledger_account', name),
    files: {
      csv: {
        summary: "A ledger account's statement as CSV, with every page of the period",
        write: async (statement, _given, call) =>
          (await import('../postgres/exports/exports.js')).asCsv(await wholeSheet(statement, call)),
      },
      xlsx: {
        summary: "A ledger account's statement as a workbook, with every page of the period",
        async write(statement, _given, call) {
          const { asWorkbook } = await import('../postgres/exports/xlsx.js');
          const sheet = await wholeSheet(statement, call);
          const release = call.runtime.claimWholeRead();
          return asWorkbook({ statement: sheet }).finally(release);
        },
      },
    },
  }),
};
