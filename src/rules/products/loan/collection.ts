/** How what has fallen due is collected, awaited or assumed, and how it is chased. */

import { formatDay } from '../../../values/calendar/day.js';
import { roundAccrual, type Accrual } from '../../../values/money/accrual.js';
import { formatAmount, type Amount } from '../../../values/money/amount.js';
import { max, min } from '../../../values/money/decimal.js';
import { formatRate } from '../../../values/money/rate.js';
import {
  cancel,
  close,
  continueAt,
  postInterest,
  set,
  transfer,
  type Basis,
  type Intent,
} from '../../intents.js';
import { afterPaying, dueDayOf, leaving, noteIfMissed } from './arrears.js';
import { nextDue } from './dates.js';
import { amended, copyOf, type Instalment, type LoanFacts, type Plan, type LoanStanding } from './plan.js';
import { rateOn } from './rate.js';
import { record, repaymentOf } from './repayment.js';
import { instalmentStep } from './steps.js';

/** What follows a collection, unless that ends the loan. */
export type GoOn = (standing: LoanStanding) => Intent[];

/** Each collection is a level of nested intents, which the runner limits. Any more wait for the next day. */
const MOST_AT_ONCE = 600;

/** Whether the borrower sends each instalment, since the loan has no account to collect it from. */
export function isAwaited({ account, terms }: LoanFacts): boolean {
  return account.linkedAccount === null && terms.collection === 'awaited';
}

/** A linked account is tried for the arrears each day, but an instalment's own day needs no other try. */
function isChased(facts: LoanFacts, plan: Plan): boolean {
  return (
    facts.account.linkedAccount !== null && plan.unpaid.length > 0 && nextDue(facts, plan) > facts.day + 1
  );
}

/** Records the plan, and has any arrears tried again tomorrow. */
export function chase(facts: LoanFacts, plan: Plan, owed: Amount, suffix = ''): Intent[] {
  const { day, calendar } = facts;
  const recorded = record(facts, plan, owed);
  if (!isChased(facts, plan)) return recorded;
  return [...recorded, continueAt(calendar.startOf(day + 1), `retry.${formatDay(day + 1)}${suffix}`)];
}

/** A new linked account is tried for the arrears. A loan that has lost its payer must not begin to repay itself. */
export function relinked(facts: LoanFacts, before: string | null): Intent[] {
  const { account, terms, state } = facts;
  const isLeftToAssume = before !== null && account.linkedAccount === null && terms.collection === 'assumed';
  return [
    cancel('retry'),
    ...chase(facts, state, -account.balance),
    ...(isLeftToAssume ? [set('collection', 'awaited')] : []),
  ];
}

/** Moves the end of each instalment's days of grace to where the terms now put it. */
export function moveGrace(facts: LoanFacts): Intent[] {
  const { at, calendar, terms, state } = facts;
  if (!state.inGrace) return [];
  const ends = state.inGrace.map((each) => {
    const end = calendar.startOf(dueDayOf(facts, each) + terms.grace_days);
    return continueAt(Math.max(end, at), `grace.${each[0]}.${at}-${terms.grace_days}`);
  });
  return [cancel('grace'), ...ends];
}

/** The period's instalment is collected from the linked account, awaited, or assumed to have been paid. */
export function fallDue(
  facts: LoanFacts,
  standing: LoanStanding,
  instalment: Instalment,
  goOn: GoOn,
): Intent[] {
  // Interest at a negative rate can leave less owed than has already fallen due.
  if (instalment[1] < 0n) {
    const credited = having(standing, afterPaying(standing.plan, -instalment[1]));
    return ask(facts, credited, leaving(instalment, min(standing.owed, 0n), 0n), goOn);
  }
  return ask(facts, standing, instalment, goOn);
}

function ask(facts: LoanFacts, standing: LoanStanding, due: Instalment, goOn: GoOn): Intent[] {
  const { day, calendar, account, terms } = facts;
  const { plan } = standing;
  if (account.linkedAccount !== null)
    return collect(facts, due[1] === 0n && plan.unpaid.length > 0 ? standing : owing(standing, due), goOn);
  if (!isAwaited(facts) || standing.owed === 0n)
    return [take(facts, standing, due, plan.fees ? thenFees(facts, goOn) : goOn)];
  if (terms.grace_days === 0) return goOn(due[1] > 0n ? owing(standing, due) : standing);
  const inGrace = [...(plan.inGrace ?? []), leaving(due, max(due[1], 0n), due[2] ?? 0n)];
  return [
    ...goOn(having(standing, amended(plan, { inGrace }))),
    continueAt(calendar.startOf(day + terms.grace_days), `grace.${due[0]}`),
  ];
}

function having({ owed, accrued }: LoanStanding, plan: Plan): LoanStanding {
  return { plan, owed, accrued };
}

function withUnpaid(standing: LoanStanding, unpaid: Instalment[]): LoanStanding {
  const plan = copyOf(standing.plan);
  plan.unpaid = unpaid;
  return having(standing, plan);
}

/** With one more instalment in arrears. */
function owing(standing: LoanStanding, due: Instalment): LoanStanding {
  return withUnpaid(standing, [...standing.plan.unpaid, due]);
}

function thenFees(facts: LoanFacts, goOn: GoOn): GoOn {
  return (after) => takeFees(facts, after, goOn);
}

/** What is left of an awaited instalment becomes arrears, unless instalments have since come to be assumed. */
export function endGrace(facts: LoanFacts, step: string): Intent[] {
  const { account, terms, state } = facts;
  const ended = state.inGrace?.find(([number]) => step.split('.')[1] === number);
  const others = state.inGrace?.filter((each) => each !== ended);
  const plan = amended(state, { inGrace: others?.length ? others : undefined });
  const owed = -account.balance;
  if (!ended || ended[1] === 0n) return record(facts, plan, owed);
  const standing = { plan, owed, accrued: account.accrued };
  if (account.linkedAccount === null && terms.collection === 'assumed')
    return [take(facts, standing, ended, (after) => record(facts, after.plan, after.owed))];
  // The days of grace of several instalments may end together, so each one's retry has a step of its own.
  const goOn: GoOn = (after) => [
    ...chase(facts, after.plan, after.owed, `.${ended[0]}`),
    ...noteIfMissed(facts, after.plan, ended[0]),
  ];
  const overdue = owing(standing, ended);
  return account.linkedAccount === null ? goOn(overdue) : [cancel('retry'), ...collect(facts, overdue, goOn)];
}

/** A try that collects nothing is put off for a day, so that a long wait does not fill the record with events. */
export function retry(facts: LoanFacts): Intent[] {
  const { day, calendar, account, state } = facts;
  const standing = { plan: state, owed: -account.balance, accrued: account.accrued };
  return collect(facts, standing, ({ plan, owed }) => {
    if (plan !== state || !isChased(facts, plan)) return chase(facts, plan, owed);
    // What would end the loan has the closing interest in it, and so is another amount each day.
    const isFinal = (plan.unpaid[0]?.[1] ?? 0n) >= owed;
    const vainUntil = isFinal ? undefined : nextDue(facts, plan) - 1;
    return [{ kind: 'postpone', at: calendar.startOf(day + 1), vainUntil }];
  });
}

/**
 * Collects arrears from the linked account, oldest first, each whole or not at all, and then any late fees. With no
 * such account they stay.
 */
export function collect(facts: LoanFacts, standing: LoanStanding, goOn: GoOn, taken = 0): Intent[] {
  const { unpaid } = standing.plan;
  const oldest = unpaid[0];
  if (facts.account.linkedAccount === null || taken === MOST_AT_ONCE) return goOn(standing);
  if (!oldest) return takeFees(facts, standing, goOn);
  const without = withUnpaid(standing, unpaid.slice(1));
  const collectRest: GoOn = (after) => collect(facts, after, goOn, taken + 1);
  return [take(facts, without, oldest, collectRest, () => goOn(standing))];
}

/** Takes one instalment, and records its split. `standing` is already without it. */
function take(
  facts: LoanFacts,
  standing: LoanStanding,
  due: Instalment,
  paid: GoOn,
  refused?: () => Intent[],
): Intent {
  const amount = due[1];
  const basis = (): Basis => ({
    rate: formatRate(standing.plan.rate),
    repayment: amount >= standing.owed ? 'final' : repaymentOf(facts, standing.plan, Number(due[0])),
    due: formatDay(dueDayOf(facts, due)),
    ...splitOf(facts, toMove(standing, amount), min(amount, standing.owed), due[2] ?? 0n, 0n),
  });
  return bringIn(facts, standing, instalmentStep(due[0]), amount, basis, paid, refused);
}

/** Late fees are no part of an instalment, so they are taken by themselves. If that fails, the next one tries again. */
function takeFees(facts: LoanFacts, standing: LoanStanding, goOn: GoOn): Intent[] {
  const { fees, feesTaken = 0, unpaid } = standing.plan;
  if (!fees || unpaid.length > 0) return goOn(standing);
  const without = having(standing, amended(standing.plan, { fees: undefined, feesTaken: feesTaken + 1 }));
  const basis = (): Basis => splitOf(facts, toMove(standing, fees), fees, 0n, fees);
  return [bringIn(facts, without, `fees.${feesTaken + 1}`, fees, basis, goOn, () => goOn(standing))];
}

/** Whatever was `moved` beyond what was `due` is the closing interest. */
function splitOf({ currency }: LoanFacts, moved: Amount, due: Amount, interest: Amount, fees: Amount): Basis {
  return {
    interest: formatAmount(interest + moved - due, currency),
    principal: formatAmount(due - interest - fees, currency),
    fees: formatAmount(fees, currency),
  };
}

/** An amount that covers all that is owed ends the loan, and so brings the closing interest with it. */
function toMove({ owed, accrued }: LoanStanding, due: Amount): Amount {
  return due >= owed ? settlement(owed, accrued) : due;
}

/** From the linked account, or else from outside. */
function bringIn(
  facts: LoanFacts,
  standing: LoanStanding,
  step: string,
  due: Amount,
  basis: () => Basis,
  paid: GoOn,
  refused?: () => Intent[],
): Intent {
  return transfer({
    step,
    amount: toMove(standing, due),
    counterparty: facts.account.linkedAccount,
    basis,
    accepted() {
      const { plan, owed, accrued } = standing;
      return due >= owed
        ? [closingInterest(facts, accrued), close()]
        : paid({ plan, owed: owed - due, accrued });
    },
    refused,
  });
}

/** What it takes to end the loan now, before any charge for ending it early. */
export function settlement(owed: Amount, accrued: Accrual): Amount {
  return owed - roundAccrual(accrued, 'toward_zero');
}

export function closingInterest(facts: LoanFacts, accrual: Accrual): Intent {
  return postInterest({
    step: 'interest.closing',
    accrual,
    rounding: 'toward_zero',
    remainder: 'drop',
    rate: rateOn(facts, facts.day),
  });
}
