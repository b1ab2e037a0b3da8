/** Each account's income in one variant. Only totals are stored, so the accounts are run again from the snapshot. */

import type { Account } from '../../core/runner/account.js';
import type { Host } from '../../postgres/bank/bank.js';
import type { Instant } from '../../values/calendar/day.js';
import { accrualOf, roundAccrual, type Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import { byDays, PartRun, type RunInput } from './part-run.js';
import type { Projection } from './record.js';
import { inputsOf, type Stretch } from './stretches.js';

export interface AccountIncome {
  readonly product: string;
  /** Positive for the bank. */
  readonly income: Amount;
  /** At the end. */
  readonly balance: Amount;
}

export interface IncomesWanted {
  readonly product?: string | undefined;
  /** By default, the whole book. */
  readonly within?: Stretch | undefined;
  /** Midnights. By default, the whole what-if. */
  readonly from?: Instant | undefined;
  readonly until?: Instant | undefined;
}

/** By account, new business included. An account's income is the interest that it posts, and the growth of its accrual. */
export async function incomesIn(
  host: Host,
  whatIf: Projection,
  variant: number,
  { product, within, from = whatIf.at, until = whatIf.until }: IncomesWanted,
): Promise<Map<string, AccountIncome>> {
  const incomes = new Map<string, AccountIncome>();
  for await (const input of inputsOf(host, whatIf, variant, within)) {
    if (!mayHave(input, product)) continue;
    const part = new PartRun(input);
    const { store } = part.bank;
    const chosen = (): Account[] =>
      [...store.accounts.values()].flatMap(({ account }) =>
        account.product === (product ?? account.product) ? account : [],
      );
    const runUntil = (at: Instant): Promise<void> => byDays(part.bank, at, (next) => part.leapUntil(next));
    if (from > whatIf.at) await runUntil(from);
    const earned = new Map<string, Accrual>();
    for (const row of [...input.book.rows, ...input.ownRows])
      if (row.kind === 'opening') earned.set(row.account, row.accrued);
    for (const { name, accrued } of chosen()) earned.set(name, accrued);
    store.ledger.watch = ({ account: { name }, amount, interest }) => {
      if (interest) earned.set(name, (earned.get(name) ?? 0n) - accrualOf(amount));
    };
    await runUntil(Math.min(until, whatIf.until) - 1);
    const balances = new Map(chosen().map(({ name, balance }) => [name, balance]));
    part.leapUntil(Math.min(until, whatIf.until));
    for (const { name, product: own, accrued } of chosen()) {
      const [balance, income] = [
        balances.get(name),
        roundAccrual((earned.get(name) ?? 0n) - accrued, 'half_even'),
      ];
      if (balance !== undefined) incomes.set(name, { product: own, income, balance });
    }
  }
  return incomes;
}

/** New business, a row or a workflow may open an account of any product. */
function mayHave({ book, ownRows, others }: RunInput, product: string | undefined): boolean {
  return (
    others !== null ||
    book.roots.length > 0 ||
    book.accounts.some((each) => each.product === (product ?? each.product)) ||
    [...book.rows, ...ownRows].some(({ kind }) => kind !== 'payment')
  );
}
