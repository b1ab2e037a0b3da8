/** A statement that says what its account started from must agree with the scenario, or it would close at another figure. */

import type { OpeningRow } from '../core/blueprint.js';
import { formatAmount, type Amount } from '../values/money/amount.js';
import { abs } from '../values/money/decimal.js';
import { visitWhile, type Stream } from './eager.js';
import type { Reading } from './sources.js';

export interface Start {
  /** What the account had before the oldest line, and has after the newest. */
  readonly opening: Amount;
  readonly closing: Amount;
  /** The cell that shows it. */
  readonly place: string;
  /** How to go on without that evidence, if there is a way. */
  readonly otherwise: string;
}

/** Reads only as many accounts as it must. A statement for an account that is not among them is left to the run. */
export async function checkStarts(
  { findings, currency }: Reading,
  starts: Map<string, Start>,
  openings: Stream<readonly OpeningRow[]>,
  isLoan: (row: OpeningRow) => boolean,
): Promise<void> {
  const money = (amount: Amount): string => formatAmount(amount, currency);
  const few = starts.size <= 10;
  await visitWhile(openings, (rows) => {
    for (const row of rows) {
      const { account } = row;
      const start = starts.get(account);
      if (!start) continue;
      starts.delete(account);
      const { opening, closing, place, otherwise } = start;
      const balance = isLoan(row) ? -abs(row.balance) : row.balance;
      if (balance !== opening) {
        const fix =
          balance === -opening ? 'if its figures are amounts owed, give positive: out, or else give' : 'give';
        findings.error(
          place,
          `the statement starts from ${money(opening)}, and "${account}" opens with ${money(balance)}, so it would not close at ${money(closing)}; ${fix} the account balance: ${money(opening)}${otherwise}`,
        );
      } else if (few)
        findings.note(place, `"${account}" starts from ${money(opening)} and ends at ${money(closing)}`);
    }
    return starts.size > 0;
  });
}
