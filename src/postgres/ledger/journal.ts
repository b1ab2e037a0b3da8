/** The journal: what each closed day changed in the trial balance. */

import { sql } from 'slonik';
import { z } from 'zod';
import { formatAmount, type Amount, type Currency } from '../../values/money/amount.js';
import { max } from '../../values/money/decimal.js';
import { table, type Bank } from '../bank/bank.js';
import { column } from '../driver/columns.js';
import { readLedgerAtCloses, type DayLines, type Line } from './ledger-lines.js';

const Closed = z.object({ first: column.day.nullable(), last: column.day.nullable() });

/** The days read at once, which bounds the memory that a long history takes. */
const DAYS_AT_ONCE = 1000;

/** Every closed day, in order. A fork's first is the day before its start, and has all that was brought forward. */
export async function* readJournal(bank: Bank): AsyncGenerator<DayLines> {
  const { first, last } = await bank.database.pool.one(sql.type(Closed)`
    select min(day) as first, max(day) as last from ${table(bank, 'closes')}`);
  if (first === null || last === null) return;
  let before: readonly Line[] = [];
  for (let from = first; from <= last; from += DAYS_AT_ONCE) {
    const to = Math.min(from + DAYS_AT_ONCE - 1, last);
    for (const { day, lines } of await readLedgerAtCloses(bank, from, to)) {
      yield { day, lines: changes(before, lines) };
      before = lines;
    }
  }
}

function changes(before: readonly Line[], after: readonly Line[]): Line[] {
  const net = new Map<string, Line>();
  const add = (name: string, product: string | null, debit: Amount): void => {
    const key = `${name} ${product ?? ''}`;
    net.set(key, [name, product, (net.get(key)?.[2] ?? 0n) + debit]);
  };
  for (const [name, product, debit] of after) add(name, product, debit);
  for (const [name, product, debit] of before) add(name, product, -debit);
  return [...net.values()].filter(([, , debit]) => debit !== 0n);
}

/** A signed debit as two columns, one of which is zero. */
export function debitAndCredit(debit: Amount, currency: Currency): { debit: string; credit: string } {
  return { debit: formatAmount(max(debit, 0n), currency), credit: formatAmount(max(-debit, 0n), currency) };
}
