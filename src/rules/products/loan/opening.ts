/** How a loan begins: as new business, as part of a book that is brought in, or as a closed loan's successor. */

import { addMonths, formatDay, LAST_DAY, LAST_YEAR } from '../../../values/calendar/day.js';
import type { Period } from '../../../values/calendar/period.js';
import type { Amount } from '../../../values/money/amount.js';
import { abs } from '../../../values/money/decimal.js';
import { accrue, post, refuse, transfer, type Intent } from '../../intents.js';
import type { Movement, Opening } from '../../product.js';
import { broughtInArrears, owedAgain } from './arrears.js';
import { chase } from './collection.js';
import { agreedCount, datesAtOpening, dueBy, dueOn, pricingDay } from './dates.js';
import { chargeFee, chargeOpeningFees, inYearOfFix, withFreeLeft, openingFees } from './fees.js';
import { awaitInstalment } from './instalment.js';
import { amended, type Instalment, type LoanFacts, type Plan } from './plan.js';
import { dealFrom, priced } from './rate.js';
import { agree, replan } from './repayment.js';
import { isLevel } from './terms.js';
import { takenBack } from './reversals.js';

/** The plan of a loan that has run by its terms up to a day. One that began earlier has the fixed rate of that time. */
function planBy(facts: LoanFacts, day: number, beganEarlier: boolean): Plan {
  const { account, terms, state } = facts;
  const [dates, deal] = [datesAtOpening(facts), dealFrom(terms, account.opened)];
  const roll = terms.roll === 'none' ? undefined : terms.roll;
  const dated = dates || deal || roll ? amended(state, { dates, deal, roll }) : state;
  const { fixed_rate: fixed } =
    beganEarlier && (deal || terms.fixed_until) ? facts.termsOn(account.opened) : terms;
  return amended(dated, { charged: dueBy(facts, dated, day), fixed });
}

export function open(facts: LoanFacts, { balance, accrued, broughtIn }: Opening): Intent[] {
  const { day, account, terms } = facts;
  const amount = abs(balance);
  // An instalment on the day of a takeover is still to run if it has left interest uncharged.
  const begun = planBy(facts, accrued === 0n ? day : day - 1, broughtIn);
  const refusal = refuseOpening(facts, begun, amount, broughtIn);
  if (refusal) return [refusal];
  // A loan that is brought in paid its fees elsewhere, unless it opens on the very day.
  const hasFees = !broughtIn || account.opened === day;
  const owed = hasFees ? amount + openingFees(terms).added : amount;
  const level = replan(facts, priced(begun, terms, pricingDay(facts, begun)), owed - terms.arrears);
  const agreed =
    terms.instalment && terms.repayment !== 'equal_principal' ? agree(level, terms.instalment) : level;
  const size = isLevel(terms.repayment) ? agreed.instalment : (terms.instalment ?? agreed.instalment);
  const plan = { ...inYearOfFix(facts, agreed, day, owed), unpaid: broughtInArrears(facts, agreed, size) };
  return [
    broughtIn
      ? post({ step: 'open', amount: -amount, ledgerAccount: 'cash' })
      : transfer({ step: 'advance', amount: -amount, counterparty: account.linkedAccount }),
    ...(hasFees
      ? chargeOpeningFees(broughtIn ? { account: { ...account, linkedAccount: null }, terms } : facts)
      : []),
    accrue(-abs(accrued)),
    ...chase(facts, plan, owed),
    awaitInstalment(facts, plan),
  ];
}

function refuseOpening(facts: LoanFacts, plan: Plan, amount: Amount, broughtIn: boolean): Intent | undefined {
  const { account, terms } = facts;
  if (amount === 0n) return refuse('no_amount', `${account.id} is a loan of nothing`);
  const problem = problemOf(facts, plan, amount, broughtIn);
  if (problem) return refuse('invalid_terms', `${account.id} ${problem}`);
  const last = agreedCount(facts, plan);
  if (plan.charged < last || terms.arrears === amount) return undefined;
  return refuse('term_ended', `${account.id} was due by ${formatDay(dueOn(facts, plan, last))}`);
}

function problemOf(facts: LoanFacts, plan: Plan, amount: Amount, broughtIn: boolean): string | undefined {
  const { day, account, terms } = facts;
  const { arrears, fixed_rate, fixed_until, first_payment, interest_only_for = 0, balloon = 0n } = terms;
  const last = agreedCount(facts, plan);
  if (arrears > 0n && !broughtIn) return 'is a new loan, so it can have no arrears';
  if (arrears > amount) return 'has more arrears than its balance';
  if (terms.days_past_due > 0 && arrears === 0n) return 'is past due, so it needs its arrears too';
  if (
    fixed_until === undefined
      ? fixed_rate !== undefined && !plan.deal
      : fixed_rate === undefined && day < fixed_until
  )
    return 'needs both fixed_rate and fixed_until, or neither; fixed_months may stand for fixed_until';
  if (first_payment !== undefined && first_payment <= account.opened)
    return `needs a first_payment after its opening, ${formatDay(account.opened)}`;
  if (plan.dates && isShorterThanPeriod(facts, plan.dates.every))
    return 'has a term_months that is shorter than its period, every';
  // A book that is brought in gives these for every loan, and its instalment says how arrears fell due.
  if (!broughtIn && terms.instalment && !isLevel(terms.repayment))
    return `has an instalment, which is not used while repayment is ${terms.repayment}`;
  if (!broughtIn && balloon > 0n && terms.repayment === 'interest_only')
    return 'has a balloon, which is not used while repayment is interest_only';
  if (interest_only_for >= last && interest_only_for > 0)
    return `has ${last} instalments, so interest_only_for must be fewer`;
  if (!broughtIn && balloon > amount + openingFees(terms).added)
    return 'has a balloon that is more than it lends';
  if (!broughtIn && openingFees(terms).paid >= amount) return 'has a fee that takes all that it lends';
  if (plan.dates && dueOn(facts, plan, last) > LAST_DAY) return `would end after ${LAST_YEAR}`;
  return undefined;
}

function isShorterThanPeriod({ account: { opened }, terms }: LoanFacts, every: Period): boolean {
  const { instalments, term_months: months = 1 } = terms;
  if (instalments !== undefined) return false;
  return 'months' in every ? months < every.months : addMonths(opened, months) - opened < every.days;
}

/** The new loan owes a payment that was reversed after it had closed the old one, less any charge on that payment. */
export function succeed(facts: LoanFacts, reversal: Movement): Intent[] {
  const { day, account, terms } = facts;
  const {
    toArrears,
    toDue,
    toFees,
    toNext,
    next,
    charge,
    free,
    chargedOn,
    since = day,
  } = takenBack(facts, reversal);
  const owed = -account.balance - charge;
  const begun = planBy(facts, day, true);
  const overdue =
    begun.charged < agreedCount(facts, begun)
      ? toArrears + toDue + (next <= begun.charged ? toNext : 0n)
      : owed - toFees;
  const unpaid: Instalment[] =
    overdue > 0n ? [[owedAgain(facts, begun, since, reversal.noted), overdue, 0n, since]] : [];
  const level = replan(
    facts,
    priced({ ...begun, unpaid, reversals: 1, fees: toFees || undefined }, terms, day),
    owed,
  );
  // A payment that bore no charge was all within the allowance.
  const plan = withFreeLeft(facts, level, owed, chargedOn > 0n ? free : owed, reversal.madeOn);
  return [
    chargeFee('early_repayment_charge', -charge),
    ...chase(facts, plan, owed),
    awaitInstalment(facts, plan),
  ];
}
