/** One side of a comparison: a stored bank or a projected variant, as its daily figures and its description. */

import { sql } from 'slonik';
import { z } from 'zod';
import { givesCashRate, type DayFigures } from '../../core/ledger/income.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { arrayOf, column } from '../../postgres/driver/columns.js';
import { readDayFigures } from '../../postgres/ledger/income.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import type { Day } from '../../values/calendar/day.js';
import type { Currency } from '../../values/money/amount.js';
import { balanceSheetOf, originOf, type BalanceSheet, type Origin } from '../fork/origin.js';
import type { Answers } from '../inquiry/answers.js';

/** The rows of one kind that were refused for one reason on one day. */
export interface Refused {
  readonly day: Day;
  readonly kind: string;
  readonly reason: string;
  /** They are among the variant's own `accounts` or `payments`. */
  readonly isOwn: boolean;
  readonly count: number;
  /** Without their signs. */
  readonly amount: bigint;
  /** The detail that sorts first. */
  readonly example: string;
}

export interface Side {
  readonly name: string;
  readonly currency: Currency;
  readonly balanceSheet: BalanceSheet;
  readonly hasCashRate: boolean;
  /** Undefined for a bank that is no fork. */
  readonly origin: Omit<Origin, 'levels' | 'set' | 'ownRows'> | undefined;
  /** Every closed day, in order. */
  readonly days: readonly DayFigures[];
  readonly refusals: readonly Refused[];
  readonly answers?: Answers | undefined;
}

const RefusedRow = z.object({
  day: column.day,
  kind: z.string(),
  reason: z.string(),
  isOwn: z.boolean(),
  count: column.number,
  amount: column.bigint,
  example: z.string(),
});

export async function sideOf(bank: Bank): Promise<Side> {
  const { pool } = bank.database;
  const origin = originOf(bank);
  const own = (origin?.ownRows ?? []).map(([first, last]) => `[${first},${last}]`);
  return {
    name: bank.name,
    currency: bank.currency,
    balanceSheet: balanceSheetOf(bank),
    hasCashRate: givesCashRate((await readPresent(pool, bank)).rulebook),
    origin,
    days: await readDayFigures(bank),
    refusals: await pool.any(sql.type(RefusedRow)`
      select timezone(${bank.calendar.timeZone}, at)::date as day, kind, reason,
        ordinal <@ any (${arrayOf('text', own)}::int8range[]) as "isOwn",
        count(*), sum(abs(amount)) as amount, min(detail collate "C") as example
      from ${table(bank, 'refusals')} group by 1, 2, 3, 4`),
  };
}
