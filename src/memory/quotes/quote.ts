/** A quote: an account is opened in a preview, and its own rules run it to its end. */

import { z } from 'zod';
import { openAccount } from '../../core/batch/acts.js';
import { LEDGER } from '../../core/runner/effects.js';
import { endOf, type Point } from '../../rules/parameters/history.js';
import { addMonths, formatDay, monthsSince, type Day } from '../../values/calendar/day.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { MINOR_UNIT, roundAccrual } from '../../values/money/accrual.js';
import { formatAmount, totalOf, type Amount } from '../../values/money/amount.js';
import { effectiveApr, formatYield, nominalApr } from '../../values/money/yield.js';
import { shown } from '../../values/shown.js';
import { Previewed, previewOf, refusingFaults, type Decided } from './preview.js';
import { isRepayment, repaymentsOf, Schedule, shownSchedule } from './schedule.js';

const LoanQuote = z
  .object({
    ...Schedule.shape,
    apr: shown.rate.nullable().describe('With its fees. Null where no rate fits its payments'),
  })
  .meta({ id: 'LoanQuote' });

const DepositQuote = z
  .object({
    aer: shown.rate.describe('For that amount, with its interest left in'),
    aer_without_bonus: shown.rate,
    at_maturity: shown.amount.describe('What it comes to at the end of its term; with no term, in a year'),
    matures: shown.day.nullable(),
  })
  .meta({ id: 'DepositQuote' });

export const Quote = z.union([LoanQuote, DepositQuote]);

export type Quote = z.infer<typeof Quote>;

export interface Wanted {
  readonly product: string;
  readonly amount: Amount;
  /** By default, today. */
  readonly opened?: Day | undefined;
  readonly own: Values;
}

const NAME = 'the quote';

/** An empty preview costs little to run on, but not nothing. */
const MOST_YEARS_AHEAD = 100;

/** Throws InvalidInput, or the Refusal that opening such an account would meet. */
export function quote(decided: Decided, wanted: Wanted): Quote {
  return refusingFaults(() => {
    const account = openPreviewed(decided, wanted);
    if (account.account.balance < 0n) return loanQuote(account);
    const hasBonus = Boolean(account.terms.bonus_rate);
    const { aer, ...rest } = depositQuote(account);
    const plain = { ...wanted, own: { ...wanted.own, bonus_rate: '0' } };
    return {
      aer,
      aer_without_bonus: hasBonus ? depositQuote(openPreviewed(decided, plain)).aer : aer,
      ...rest,
    };
  });
}

/** With `broughtIn`, the amount is a balance that is already there, which no limit on deposits refuses. */
export function openPreviewed(decided: Decided, wanted: Wanted, broughtIn = false): Previewed {
  const { product, amount: balance, opened = decided.today, own } = wanted;
  if (opened > addMonths(decided.today, 12 * MOST_YEARS_AHEAD))
    throw new InvalidInput(`opened: must be within ${MOST_YEARS_AHEAD} years`);
  const bank = previewOf(opened < decided.today ? movedBack(decided, opened) : decided);
  bank.leapUntil(bank.config.calendar.startOf(opened));
  bank.act((batch) => {
    const [{ parameters }, point] = [batch.rulebook, endOf(batch.now)];
    if (parameters.rulesOf(product, point, null) === undefined)
      throw new Refusal('unknown_product', `There is no product ${product}`);
    const problems = parameters.ownProblems(product, point, own);
    if (problems.length > 0) throw InvalidInput.of(problems);
    const alone = { account: NAME, name: null, linkedAccount: null, accrued: 0n };
    const opening = { ...alone, product, opened, balance, own, broughtIn };
    const outcome = openAccount(batch, opening, { raisedBy: 'preview', source: null });
    if (outcome instanceof Error) throw outcome;
  });
  return new Previewed(bank, NAME);
}

/** The same terms and rates, as if today were an earlier day. Changes that lie ahead keep their dates. */
function movedBack(decided: Decided, today: Day): Decided {
  const now = decided.config.calendar.startOf(today);
  const moved = <Change extends Point>(change: Change): Change =>
    change.at > decided.now ? change : { ...change, at: change.at - (decided.now - now) };
  const [settings, publications] = [decided.settings.map(moved), decided.publications.map(moved)];
  return { ...decided, now, today, settings, publications };
}

/** For a loan that has just been opened. What the borrower has in hand is the advance, less what they paid for it. */
export function loanQuote(loan: Previewed): z.infer<typeof LoanQuote> {
  const { today, config } = loan.bank;
  const solve = loan.terms.apr_method === 'us' ? nominalApr : effectiveApr;
  const cash = loan.postings.filter(({ ledgerAccount }) => ledgerAccount === LEDGER.cash);
  const [inHand, fees] = [-totalOf(cash), totalOf(cash.filter(isRepayment))];
  const repayments = repaymentsOf(loan);
  const flows = repayments.map(({ day, amount }) => ({ day, amount: Number(amount) }));
  const apr = solve({ day: today, amount: Number(inHand) }, flows);
  return { ...shownSchedule(repayments, config.currency, fees), apr: apr === null ? null : formatYield(apr) };
}

/** For a deposit that has just been opened. Its fees count in what it comes to, and not in its rate. */
export function depositQuote(deposit: Previewed): Omit<z.infer<typeof DepositQuote>, 'aer_without_bonus'> {
  const { today, config } = deposit.bank;
  const { matures } = deposit.particulars;
  const [amount, from] = [deposit.account.balance, deposit.postings.length];
  if (amount === 0n) throw new Refusal('no_amount', 'These rules open an account with nothing in it');
  const end = Math.max(matures ?? addMonths(today, 12), today + 1);
  // A term is measured as its interest is, so that a leap day or a short month does not move the rate.
  const countsMonths = deposit.terms.day_count === '30/360' || deposit.terms.day_count === 'act/act';
  const months = monthsSince(today, end);
  const years = countsMonths && addMonths(today, months) === end ? months / 12 : (end - today) / 365;
  deposit.runTo(end);

  const { balance, accrued } = deposit.account;
  const postings = deposit.postings.slice(from);
  const interest = totalOf(postings.filter((each) => each.interest)) * MINOR_UNIT + accrued;
  const growth = Math.max(1 + Number(interest) / Number(amount * MINOR_UNIT), 0);
  const paidOut = -totalOf(postings.filter(({ ledgerAccount }) => ledgerAccount === LEDGER.cash));
  return {
    aer: formatYield(growth ** (1 / years) - 1),
    at_maturity: formatAmount(balance + paidOut + roundAccrual(accrued, 'toward_zero'), config.currency),
    matures: matures === undefined ? null : formatDay(matures),
  };
}
