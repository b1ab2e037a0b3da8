/** What a loan will collect, and what would end it: read from its postings as its own rules run it on. */

import { z } from 'zod';
import { LEDGER, type Posting } from '../../core/runner/effects.js';
import type { Basis } from '../../rules/intents.js';
import { addMonths, formatDay, LAST_DAY, type Day } from '../../values/calendar/day.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { roundAccrual } from '../../values/money/accrual.js';
import { formatAmount, parseAmount, type Amount, type Currency } from '../../values/money/amount.js';
import { max, min } from '../../values/money/decimal.js';
import { shown } from '../../values/shown.js';
import type { Previewed } from './preview.js';

export const Schedule = z
  .object({
    schedule: z.array(
      z.object({
        date: shown.day,
        amount: shown.amount,
        interest: shown.amount,
        principal: shown.amount,
        balance: shown.amount.describe('What is still owed afterwards'),
      }),
    ),
    total_payable: shown.amount,
  })
  .meta({ id: 'LoanSchedule' });

export type Schedule = z.infer<typeof Schedule>;

/** Amounts that are paid or owed are positive. */
export interface Repayment {
  readonly day: Day;
  readonly amount: Amount;
  readonly interest: Amount;
  readonly principal: Amount;
  readonly balance: Amount;
}

/** Rules that do not say when they end are followed for this long. */
const MOST_YEARS = 100;

function lastDayOf(loan: Previewed): Day {
  const latest = Math.max(addMonths(loan.bank.today, 12 * MOST_YEARS), loan.particulars.matures ?? 0);
  return Math.min(latest, LAST_DAY);
}

/** Runs the loan to its end. Whatever has fallen due is taken to be paid today. */
export function repaymentsOf(loan: Previewed): Repayment[] {
  const [from, last] = [loan.postings.length, lastDayOf(loan)];
  payToday(loan, loan.account.arrears + (loan.particulars.inGrace ?? 0n));
  while (loan.account.balance < 0n) {
    if (loan.bank.today >= last)
      throw new Refusal('never_repaid', `These terms would not repay the loan by ${formatDay(last)}`);
    loan.runTo(Math.min(loan.bank.today + 366, last));
  }
  return repaymentsIn(loan.postings.slice(from), loan.bank.config.currency);
}

/** The next that is not arrears, if there is one. One that is in its days of grace is to be paid today. */
export function nextRepaymentOf(loan: Previewed): Pick<Repayment, 'day' | 'amount'> | undefined {
  const [{ today }, last] = [loan.bank, lastDayOf(loan)];
  const { inGrace, matures = today } = loan.particulars;
  if (inGrace) return { day: today, amount: toPay(loan, inGrace) };
  // Clearing arrears sets the instalment again, so they are left owed while there are instalments to come.
  if (matures <= today || loan.account.arrears >= -loan.account.balance) payToday(loan, loan.account.arrears);
  const from = loan.postings.length;
  for (let days = 32; loan.account.balance < 0n && loan.bank.today < last; days *= 2) {
    loan.runTo(Math.min(loan.bank.today + days, last));
    const [next] = repaymentsIn(loan.postings.slice(from), loan.bank.config.currency);
    if (next) return next;
  }
  return undefined;
}

/** An amount that is all of the balance ends the loan, and so brings the closing interest with it. */
function toPay(loan: Previewed, due: Amount): Amount {
  return due < -loan.account.balance ? due : (loan.particulars.settlement ?? due);
}

function payToday(loan: Previewed, due: Amount): void {
  if (due === 0n) return;
  const amount = formatAmount(toPay(loan, due), loan.bank.config.currency);
  loan.bank.execute('payment', { to: loan.name, amount }, 'preview');
}

export function isRepayment({ amount, ledgerAccount }: Posting): boolean {
  return amount > 0n && ledgerAccount === LEDGER.cash;
}

/** Where the rules note no split, a repayment's interest is what they have charged since the one before. */
function repaymentsIn(postings: readonly Posting[], currency: Currency): Repayment[] {
  const repayments: Repayment[] = [];
  let charged = 0n;
  for (const posting of postings) {
    const { amount, balance, context, basis } = posting;
    if (posting.interest) charged -= amount;
    if (!isRepayment(posting)) continue;
    const noted = JSON.parse(basis ?? '{}') as Basis;
    const known = amountIn(noted.interest, currency) ?? charged;
    const principal = amountIn(noted.principal, currency) ?? amount - known;
    // A payment that ends the loan leaves it in credit by the closing interest, which is charged next.
    const interest = known + max(min(balance, amount - known - principal), 0n);
    repayments.push({ day: context.today, amount, interest, principal, balance: max(-balance, 0n) });
    charged = 0n;
  }
  return repayments;
}

/** A plugin may note anything under the same names. */
function amountIn(noted: unknown, currency: Currency): Amount | undefined {
  try {
    return typeof noted === 'string' ? parseAmount(noted, currency) : undefined;
  } catch {
    return undefined;
  }
}

/** `fees` were paid apart from the repayments. */
export function shownSchedule(repayments: readonly Repayment[], currency: Currency, fees = 0n): Schedule {
  return {
    schedule: repayments.map(({ day, amount, interest, principal, balance }) => ({
      date: formatDay(day),
      amount: formatAmount(amount, currency),
      interest: formatAmount(interest, currency),
      principal: formatAmount(principal, currency),
      balance: formatAmount(balance, currency),
    })),
    total_payable: formatAmount(
      repayments.reduce((sum, { amount }) => sum + amount, fees),
      currency,
    ),
  };
}

/** The payment that closes the loan on a day, once that day's own instalment has been tried. */
export function settlementOf(loan: Previewed, on: Day): Amount {
  const [{ today }, last] = [loan.bank, lastDayOf(loan)];
  if (on < today || on > last)
    throw new InvalidInput(`on: must be from ${formatDay(today)} to ${formatDay(last)}`);
  loan.runTo(on);
  const { balance, accrued } = loan.account;
  return loan.particulars.settlement ?? max(-balance - roundAccrual(accrued, 'toward_zero'), 0n);
}
