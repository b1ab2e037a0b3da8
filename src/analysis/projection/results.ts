/** What a projection came to, and one of its accounts run again in full. */

import type { BankConfig } from '../../core/bank.js';
import type { Account } from '../../core/runner/account.js';
import type { Posting } from '../../core/runner/effects.js';
import { MemoryBank } from '../../memory/bank.js';
import { Banks } from '../../postgres/banks/banks.js';
import { Database } from '../../postgres/driver/database.js';
import { readFrame, readInputWith, readResults, type VariantResult } from './inputs.js';
import type { Day } from '../../values/calendar/day.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import type { Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import { balanceSheetWith, type BalanceSheet } from '../fork/origin.js';
import { around } from './circles.js';
import { byDays, PartRun } from './part-run.js';
import { isRisk, readAgain, type Projection } from './record.js';
import { configOf } from './variant.js';

export interface Projected extends VariantResult {
  readonly name: string;
  /** As its fork's would be. */
  readonly bank: BankConfig;
  readonly balanceSheet: BalanceSheet;
}

export async function refuseUnlessDone(database: Database, whatIf: Projection): Promise<void> {
  const { name, status, error } = whatIf.status === 'done' ? whatIf : await readAgain(database, whatIf);
  const why = { running: 'is still running', cancelled: 'was cancelled', failed: `failed: ${error}` };
  if (status !== 'done')
    throw new Refusal('not_done', `The ${isRisk(whatIf) ? 'risk pack' : 'what-if'} ${name} ${why[status]}`);
}

/** In the order of its variants. */
export async function readProjected(
  { host: { database, catalogue } }: Banks,
  whatIf: Projection,
): Promise<Projected[]> {
  await refuseUnlessDone(database, whatIf);
  const bank = configOf((await readFrame(database, whatIf.id)).bank, catalogue);
  return (await readResults(database, whatIf.id)).map(({ setup: { name, levels }, ...result }) => ({
    name,
    bank,
    balanceSheet: balanceSheetWith(levels),
    ...result,
  }));
}

/** Throws InvalidInput for one that the what-if does not have. */
export function placeOfVariant(
  { name, variants }: Pick<Projection, 'name' | 'variants'>,
  variant: string,
): number {
  if (variants.includes(variant)) return variants.indexOf(variant);
  throw new InvalidInput(`${name} has no variant ${variant}. It has: ${variants.join(', ')}`);
}

export interface AccountRun {
  /** It has the account with those that it touches, their events and their terms, and stands at the horizon. */
  readonly bank: MemoryBank;
  readonly account: Account;
  /** Those since the snapshot. */
  readonly postings: readonly Posting[];
  /** Each day's closing balance, and what that day accrued. */
  readonly days: readonly { readonly day: Day; readonly balance: Amount; readonly earned: Accrual }[];
}

/** Throws InvalidInput for a variant or an account that the what-if does not have. */
export async function runAccount(
  { host }: Banks,
  whatIf: Projection,
  variantName: string,
  name: string,
): Promise<AccountRun> {
  const { database } = host;
  await refuseUnlessDone(database, whatIf);
  const variant = placeOfVariant(whatIf, variantName);
  const unknown = new InvalidInput(`There is no account ${name} in ${variantName}`);
  const input = await readInputWith(host, whatIf.id, variant, name);
  if (!input) throw unknown;

  const part = new PartRun(around(input, name), 'everything');
  const { bank } = part;
  const { calendar } = bank.config;
  const current = (): Account | undefined => bank.store.accounts.get(name)?.account;
  const days: AccountRun['days'][number][] = [];
  await byDays(bank, whatIf.until, (at) => {
    const day = bank.today;
    if (calendar.dayOf(at) === day) return part.runUntil(at);
    part.runUntil(at - 1);
    const { balance, status } = current() ?? { balance: 0n, status: 'closed' };
    part.runUntil(at);
    if (status !== 'closed') days.push({ day, balance, earned: current()?.earned ?? 0n });
  });
  const account = current();
  if (!account) throw unknown;
  return { bank, account, postings: bank.store.postings.kept.get(account.name) ?? [], days };
}
