/** What a loan charges besides interest: at its opening, for a missed instalment, and for repaying during a fix. */

import { addMonths, monthsSince, type Day } from '../../../values/calendar/day.js';
import type { Amount } from '../../../values/money/amount.js';
import { divideHalfEven, max } from '../../../values/money/decimal.js';
import { HUNDRED_PERCENT } from '../../../values/money/rate.js';
import { keep, post, transfer, type Intent } from '../../intents.js';
import { amended, type Loan, type LoanFacts, type Plan } from './plan.js';
import { fixEnd } from './rate.js';
import type { LoanTerms } from './terms.js';

/** Adds a fee to the balance. A negative one is refunded. */
export function chargeFee(step: string, amount: Amount): Intent {
  return post({ step, amount: -amount, ledgerAccount: 'fee_income' });
}

/** What the borrower pays at the opening, and what is added to the balance. */
export function openingFees({ fee = 0n, fee_added: added }: LoanTerms): { paid: Amount; added: Amount } {
  return added === true ? { paid: 0n, added: fee } : { paid: fee, added: added || 0n };
}

/** These follow the advance, so that the fee can be paid out of it. */
export function chargeOpeningFees({ account, terms }: Pick<Loan, 'account' | 'terms'>): Intent[] {
  const { paid, added } = openingFees(terms);
  if (paid + added === 0n) return [];
  return [
    chargeFee('fee', paid),
    transfer({ step: 'fee_paid', amount: paid, counterparty: account.linkedAccount }),
    chargeFee('fee_added', added),
  ];
}

/** For the instalment of that number, unless it has been paid in the instant since it was missed. */
export function chargeLateFee({ day, terms: { late_fee: fee }, state }: LoanFacts, number: string): Intent[] {
  // If it has been paid and that was reversed, it has another number.
  if (!fee || !state.unpaid.some((each) => each[0] === number || each[3] === day)) return [];
  return [chargeFee(`late_fee.${number}`, fee), keep(amended(state, { fees: (state.fees ?? 0n) + fee }))];
}

/** The year of a running fix that a day is in: its index, from 0, and its first day. */
function yearOfFix(
  { account, terms }: Loan,
  plan: Plan,
  day: Day,
): { index: number; since: Day } | undefined {
  if (day >= (fixEnd(terms, plan) ?? day)) return undefined;
  const from = plan.deal?.from ?? account.opened;
  const index = Math.floor(Math.max(monthsSince(from, day), 0) / 12);
  return { index, since: addMonths(from, 12 * index) };
}

/**
 * Notes what is owed as a year of the fix begins, of which a part may be overpaid free. That needs no event of its
 * own: each instalment and payment comes here before it moves the balance.
 */
export function inYearOfFix(loan: Loan, plan: Plan, day: Day, owed: Amount): Plan {
  const year = loan.terms.free_overpayment === undefined ? undefined : yearOfFix(loan, plan, day);
  if (!year || year.since === plan.overpaid?.since) return plan;
  return amended(plan, { overpaid: { since: year.since, owed, amount: 0n } });
}

/** For a loan that takes over from one whose allowance had `free` left on a day. A later year has its own. */
export function withFreeLeft(facts: LoanFacts, plan: Plan, owed: Amount, free: Amount, asOf: Day): Plan {
  const begun = inYearOfFix(facts, plan, facts.day, owed);
  if (!begun.overpaid || asOf < begun.overpaid.since) return begun;
  return amended(begun, { overpaid: { ...begun.overpaid, amount: freeToOverpay(facts, begun) - free } });
}

/** The charge for repaying so much principal today, ahead of its time. `plan` has been through `inYearOfFix`. */
export function earlyCharge(facts: LoanFacts, plan: Plan, repaid: Amount): Amount {
  const charge = facts.terms.early_repayment_charge;
  const year = charge === undefined ? undefined : yearOfFix(facts, plan, facts.day);
  if (charge === undefined || !year) return 0n;
  const percent = typeof charge === 'bigint' ? charge : (charge[year.index] ?? 0n);
  return divideHalfEven(max(repaid - freeToOverpay(facts, plan), 0n) * percent, HUNDRED_PERCENT);
}

/** What may still be overpaid with no charge in this year of the fix. */
export function freeToOverpay({ terms }: Loan, { overpaid }: Plan): Amount {
  const { owed = 0n, amount: used = 0n } = overpaid ?? {};
  return max(divideHalfEven(owed * (terms.free_overpayment ?? 0n), HUNDRED_PERCENT) - used, 0n);
}

/** Counts an overpayment made on a day against its year's free part. A negative one has been reversed. */
export function countOverpaid(plan: Plan, day: Day, amount: Amount): Plan {
  const { overpaid } = plan;
  if (!overpaid || day < overpaid.since) return plan;
  return amended(plan, { overpaid: { ...overpaid, amount: max(overpaid.amount + amount, 0n) } });
}
