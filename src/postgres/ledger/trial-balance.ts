/** The ledger at the close of a day, with interest as accrued. It reads the closes alone. */

import { sql } from 'slonik';
import { z } from 'zod';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { formatAmount, total } from '../../values/money/amount.js';
import { max } from '../../values/money/decimal.js';
import { shown } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, column } from '../driver/columns.js';
import { readLedgerAtCloses, type Line } from './ledger-lines.js';

const Sides = z.object({ debit: shown.amount, credit: shown.amount });

export const TrialBalance = Sides.extend({
  bank: z.string(),
  currency: z.string(),
  day: shown.day,
  lines: z.array(Sides.extend({ ledger_account: z.string(), product: z.string().nullable() })),
  balanced: z.boolean(),
}).meta({ id: 'TrialBalance' });

export type TrialBalance = z.infer<typeof TrialBalance>;

const LastClosed = z.object({ day: column.day.nullable() });

/** `asked` defaults to the last day closed. */
export async function readTrialBalance(bank: Bank, asked?: Day): Promise<TrialBalance> {
  const day = await bank.database.pool.oneFirst(sql.type(LastClosed)`
    select max(day) as day from ${table(bank, 'closes')} where day <= coalesce(${asDate(asked ?? null)}, 'infinity')`);
  if (day === null || day !== (asked ?? day)) throw notClosed(bank, asked, day);
  const [close] = await readLedgerAtCloses(bank, day, day);
  return sheetOf(bank, day, close?.lines ?? []);
}

function sheetOf({ name, currency }: Bank, day: Day, all: readonly Line[]): TrialBalance {
  const sidesOf = (lines: readonly Line[]): z.infer<typeof Sides> => ({
    debit: formatAmount(total(lines.map(([, , debit]) => max(debit, 0n))), currency),
    credit: formatAmount(total(lines.map(([, , debit]) => max(-debit, 0n))), currency),
  });
  const lines = all
    .filter(([, , debit]) => debit !== 0n)
    .map((line) => ({ ledger_account: line[0], product: line[1], ...sidesOf([line]) }));
  const sides = sidesOf(all);
  return {
    bank: name,
    currency: currency.code,
    day: formatDay(day),
    lines,
    ...sides,
    balanced: sides.debit === sides.credit,
  };
}

function notClosed(bank: Bank, asked: Day | undefined, last: Day | null): InvalidInput {
  if (asked !== undefined && asked < bank.start)
    return new InvalidInput(`The bank starts on ${formatDay(bank.start)}`);
  return new InvalidInput(
    last === null ? 'No day has closed yet' : `The last day closed is ${formatDay(last)}`,
  );
}
