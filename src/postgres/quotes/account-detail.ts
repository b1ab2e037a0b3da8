/** What one account's rules say of its rate and its payments, beside its figures. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Account } from '../../core/runner/account.js';
import { LEDGER } from '../../core/runner/effects.js';
import { Fault } from '../../core/runner/fault.js';
import type { Decided } from '../../memory/quotes/preview.js';
import { depositQuote, loanQuote, openPreviewed } from '../../memory/quotes/quote.js';
import { nextRepaymentOf } from '../../memory/quotes/schedule.js';
import { ownValuesAt } from '../../rules/parameters/epochs.js';
import { comparePoints, endOf, type TermsChange } from '../../rules/parameters/history.js';
import { formatDay } from '../../values/calendar/day.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { formatAmount } from '../../values/money/amount.js';
import { formatRate } from '../../values/money/rate.js';
import { shown } from '../../values/shown.js';
import { AccountView, readAccount } from '../accounts/views.js';
import { table, type Bank } from '../bank/bank.js';
import { column } from '../driver/columns.js';
import { logTrouble } from '../driver/log.js';
import { isLoan, paidOnTime, readPreviewable, type Previewable } from './stored.js';

const FromRules = z.object({
  rate: shown.rate.nullable().describe('What its balance earns or is charged today'),
  aer: shown.rate.nullable().describe("A deposit's, for its balance"),
  apr: shown.rate.nullable().describe("A loan's, as it was quoted at its opening"),
  next_payment: z.object({ date: shown.day, amount: shown.amount }).nullable(),
  written_off: shown.amount.nullable().describe('What has been written off'),
  recovered: shown.amount.nullable().describe('How much of that has since been paid'),
  waived: shown.amount.nullable().describe('All that has been forgiven'),
  switched_to: z.string().nullable().describe('The other product whose deal it has taken'),
  days_past_due: z.int().nullable().describe('Since its oldest arrears fell due; null if that is not known'),
});

type FromRules = z.infer<typeof FromRules>;

export const AccountDetail = AccountView.extend(FromRules.shape).meta({ id: 'AccountDetail' });

export type AccountDetail = z.infer<typeof AccountDetail>;

export async function readAccountDetail(bank: Bank, name: string): Promise<AccountDetail | undefined> {
  const view = await readAccount(bank, name);
  if (!view) return undefined;
  const days_past_due = Number(view.arrears) === 0 ? 0 : null;
  const blank = {
    rate: null,
    aer: null,
    apr: null,
    next_payment: null,
    written_off: null,
    recovered: null,
    waived: null,
    switched_to: null,
    days_past_due,
  };
  const stored = await readPreviewable(bank, name).catch(noAnswer);
  if (!stored) return { ...view, ...blank };
  const apr = isLoan(bank, stored.account) ? await readOpeningApr(bank, stored) : null;
  return {
    ...view,
    ...blank,
    apr,
    ...(view.status !== 'closed' && ifAnswered(() => askRules(bank, stored))),
  };
}

/** An account whose rules are missing, fail or refuse still shows its figures. */
function noAnswer(error: unknown): undefined {
  if (error instanceof Fault || error instanceof Refusal || error instanceof InvalidInput) return undefined;
  throw error;
}

function ifAnswered<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    return noAnswer(error);
  }
}

function askRules(bank: Bank, stored: Previewable): Partial<FromRules> {
  const { decided, account } = stored;
  const previewed = paidOnTime(stored);
  const { rate, matures, pastDueSince, writtenOff, recovered, waived, switchedTo } = previewed.particulars;
  const shownRate = rate === undefined ? null : formatRate(rate);
  const known = {
    rate: shownRate,
    written_off: writtenOff === undefined ? null : formatAmount(writtenOff, bank.currency),
    recovered: recovered === undefined ? null : formatAmount(recovered, bank.currency),
    waived: waived === undefined ? null : formatAmount(waived, bank.currency),
    switched_to: switchedTo ?? null,
    ...(pastDueSince !== undefined && { days_past_due: decided.today - pastDueSince }),
  };
  if (isLoan(bank, account)) {
    const next = ifAnswered(() => nextRepaymentOf(previewed));
    const shownNext = next && { date: formatDay(next.day), amount: formatAmount(next.amount, bank.currency) };
    return { ...known, next_payment: shownNext ?? null };
  }
  // A term keeps the rate that it began with, whatever its product now offers.
  const isLocked = matures !== undefined && shownRate !== null && 'rate' in previewed.terms;
  return {
    ...known,
    aer: ifAnswered(() => aerOf(decided, account, isLocked ? { rate: shownRate } : {})) ?? null,
  };
}

/** An empty account shows what this many major units would earn. */
const NOMINAL_BALANCE = 100n;

function aerOf(decided: Decided, { product, balance, own: history }: Account, locked: Values): string | null {
  if (balance < 0n) return null;
  const amount = balance || NOMINAL_BALANCE * 10n ** BigInt(decided.config.currency.decimals);
  const own = { ...(history && ownValuesAt(history, endOf(decided.now))), ...locked };
  return depositQuote(openPreviewed(decided, { product, amount, own }, true)).aer;
}

const Advance = z.object({
  id: column.number,
  at: column.instant,
  ordinal: column.number,
  day: column.day,
  product: z.string(),
  amount: z.bigint(),
});

const Kept = z.object({ apr: z.string() });

/** It is worked out once, so that nothing which happens to the bank's terms or its rules afterwards can move it. */
async function readOpeningApr(bank: Bank, stored: Previewable): Promise<string | null> {
  const [{ pool }, aprs, { id }] = [bank.database, table(bank, 'opening_aprs'), stored.account];
  const kept = await pool.maybeOneFirst(sql.type(Kept)`select apr from ${aprs} where account_id = ${id}`);
  if (kept !== null) return kept;
  const apr = await quoteAgain(bank, stored);
  if (apr === null) return null;
  // A database that takes no writes can still be read.
  await pool
    .query(sql.unsafe`insert into ${aprs} values (${id}, ${apr}) on conflict do nothing`)
    .catch((error: unknown) => logTrouble("keeping a loan's APR", error));
  return apr;
}

/** For a loan that has just opened. It is open whatever happens here, and its first reader would do the same. */
export async function keepOpeningApr(bank: Bank, name: string): Promise<void> {
  try {
    const stored = await readPreviewable(bank, name);
    if (stored) await readOpeningApr(bank, stored);
  } catch (error) {
    logTrouble("keeping a loan's APR", error);
  }
}

/** Quotes the loan on what had been decided when it opened. One that began at another bank has no such quote. */
async function quoteAgain(bank: Bank, { decided, account }: Previewable): Promise<string | null> {
  const advance = await bank.database.pool.maybeOne(sql.type(Advance)`
    select e.id, e.at, e.ordinal, a.opened as day, p.product, -p.amount as amount
    from ${table(bank, 'accounts')} a join ${table(bank, 'events')} e on e.id = a.cause_id, lateral (
      select product, amount, ledger_account from ${table(bank, 'postings')}
      where cause_id = a.cause_id and event_id = a.cause_id and account_id = a.id order by id limit 1) p
    where a.id = ${account.id} and a.opened = a.first_day and p.amount < 0
      and p.ledger_account in (${LEDGER.cash}, ${LEDGER.transfers})`);
  if (!advance) return null;
  const { id, at, day, product, amount } = advance;
  const wasDecided = (change: TermsChange): boolean =>
    comparePoints(change, advance) < 0 || (change.cause ?? 0) < id;
  const [settings, publications] = [
    decided.settings.filter(wasDecided),
    decided.publications.filter(wasDecided),
  ];
  const then = { ...decided, now: at, today: day, settings, publications };
  const own = JSON.parse(account.own?.opening ?? '{}') as Values;
  return ifAnswered(() => loanQuote(openPreviewed(then, { product, amount, own })).apr) ?? null;
}
