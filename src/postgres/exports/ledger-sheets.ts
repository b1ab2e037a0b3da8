/** The journal, a ledger account's statement and a close's arrears, as plain rows. */

import { formatDay, type Day } from '../../values/calendar/day.js';
import type { Bank } from '../bank/bank.js';
import { readAllBehind } from '../ledger/aged-arrears.js';
import { debitAndCredit, readJournal } from '../ledger/journal.js';
import { readLedgerEntries, type Days, type LedgerEntry } from '../ledger/ledger-statement.js';
import { bandOf, shownBehind } from '../quotes/arrears.js';
import type { Cell, Sheet } from './exports.js';

export function journalSheet(bank: Bank): Sheet {
  async function* chunks(): AsyncGenerator<Cell[][]> {
    for await (const { day, lines } of readJournal(bank)) {
      yield lines.map(([name, product, amount]) => {
        const { debit, credit } = debitAndCredit(amount, bank.currency);
        return [formatDay(day), name, product, debit, credit];
      });
    }
  }
  return {
    columns: { day: 'day', ledger_account: 'text', product: 'text', debit: 'amount', credit: 'amount' },
    chunks: chunks(),
  };
}

const COLUMNS = {
  day: 'day',
  value_date: 'day',
  account: 'text',
  product: 'text',
  step: 'text',
  debit: 'amount',
  credit: 'amount',
  balance: 'amount',
  reference: 'text',
  external_id: 'text',
  cause_id: 'id',
  posting_id: 'id',
} as const satisfies Record<keyof LedgerEntry, string>;

export async function ledgerSheet(bank: Bank, name: string, days: Days): Promise<Sheet> {
  const pages = await readLedgerEntries(bank, name, days);
  const keys = Object.keys(COLUMNS) as (keyof LedgerEntry)[];
  async function* chunks(): AsyncGenerator<Cell[][]> {
    for await (const entries of pages) yield entries.map((entry) => keys.map((key) => entry[key]));
  }
  return { columns: COLUMNS, chunks: chunks() };
}

export function arrearsSheet(bank: Bank, day: Day, only?: string): Sheet {
  async function* chunks(): AsyncGenerator<Cell[][]> {
    for await (const rows of readAllBehind(bank, day, only)) {
      yield rows.map((row) => {
        const { account, product, days_past_due, arrears, balance } = shownBehind(bank, row);
        return [formatDay(day), account, product, days_past_due, bandOf(row) ?? null, arrears, balance];
      });
    }
  }
  return {
    columns: {
      day: 'day',
      account: 'text',
      product: 'text',
      days_past_due: 'id',
      band: 'plain',
      arrears: 'amount',
      balance: 'amount',
    },
    chunks: chunks(),
  };
}
