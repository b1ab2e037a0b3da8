/** How a loan's instalments fall due, are collected or awaited, and are chased. */

import { addMonths, formatDay } from '../../values/calendar/day.js';
import { Memo } from '../../values/memo.js';
import { roundAccrual, type Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import { max, min } from '../../values/money/decimal.js';
import { formatRate, type Rate } from '../../values/money/rate.js';
import {
  cancel,
  close,
  continueAt,
  postInterest,
  set,
  transfer,
  type Basis,
  type Intent,
} from '../intents.js';
import {
  afterPaying,
  agree,
  amended,
  fallenDue,
  isAwaited,
  nextAnniversary,
  priced,
  rateOn,
  record,
  replan,
  upToDate,
  type Instalment,
  type LoanFacts,
  type Plan,
} from './loan-plan.js';

/** Where a loan stands part-way through a list of intents, which its facts do not yet show. */
interface Standing {
  readonly plan: Plan;
  readonly owed: Amount;
  readonly accrued: Accrual;
}

/** What follows a collection, unless that ends the loan. */
type GoOn = (standing: Standing) => Intent[];

export function awaitAnniversary(facts: LoanFacts, plan: Plan): Intent {
  return continueAt(facts.calendar.startOf(nextAnniversary(facts, plan)), `instalment.${plan.charged + 1}`);
}

/** Records the plan, and has a linked account tried again tomorrow, unless tomorrow's anniversary will try it. */
export function chase(facts: LoanFacts, plan: Plan, owed: Amount, suffix = ''): Intent[] {
  const { day, calendar, account } = facts;
  const recorded = record(facts, plan, owed);
  const isChased = account.linkedAccount !== null && plan.unpaid.length > 0;
  if (!isChased || nextAnniversary(facts, plan) <= day + 1) return recorded;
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
export function moveGrace({ at, calendar, account, terms, state }: LoanFacts): Intent[] {
  if (!state.inGrace) return [];
  const ends = state.inGrace.map(([number]) => {
    const end = calendar.startOf(addMonths(account.opened, Number(number)) + terms.grace_days);
    return continueAt(Math.max(end, at), `grace.${number}.${at}-${terms.grace_days}`);
  });
  return [cancel('grace'), ...ends];
}

/** Charges the month's interest, has an instalment fall due, and sets the next one. */
export function anniversary(facts: LoanFacts): Intent[] {
  const { day, account, terms, state } = facts;
  const before = upToDate(state, terms, day - 1, -account.balance);
  const { term_months, repayment } = before.changed ?? terms;
  const charged = before.charged + 1;
  const interest = -roundAccrual(account.accrued, 'half_even');
  const owed = interest - account.balance;
  const notYetDue = owed - fallenDue(before);
  const lastMonth = Math.max(term_months, terms.term_months);
  const onlyInterestIsLeft = notYetDue <= interest;
  const regular = (repayment === 'level' ? before.instalment : max(interest, 0n)) - (before.early ?? 0n);
  const due = charged >= lastMonth || onlyInterestIsLeft ? notYetDue : min(max(regular, 0n), notYetDue);

  const plan = amended(before, {
    charged,
    early: undefined,
    behind: before.unpaid.length > 0 || before.behind,
  });
  const standing = { plan, owed, accrued: 0n };
  const goOn: GoOn = (after) => [
    ...chase(facts, forNextMonth(facts, after, regular < 0n), after.owed),
    awaitAnniversary(facts, plan),
  ];
  const charge = postInterest({
    step: `interest.${charged}`,
    accrual: account.accrued,
    rounding: 'half_even',
    remainder: 'drop',
    rate: before.rate,
  });
  // After the term, further interest joins the last of the arrears.
  const last = charged > lastMonth && onlyInterestIsLeft && due >= 0n ? plan.unpaid.at(-1) : undefined;
  if (!last) return [charge, ...fallDue(facts, standing, due, goOn)];
  const unpaid = plan.unpaid.with(-1, [last[0], last[1] + due]);
  return [charge, ...collect(facts, { ...standing, plan: { ...plan, unpaid } }, goOn)];
}

/** Whatever changed on the anniversary applies from here. A loan in arrears is also set again each year. */
function forNextMonth({ day, terms }: LoanFacts, { plan, owed }: Standing, wasOverpaid: boolean): Plan {
  const { changed } = plan;
  const rest = changed ? amended(plan, { changed: undefined }) : plan;
  if (changed?.agreed) return agree(priced(rest, terms, day), changed.agreed);
  const isReviewed = plan.charged % 12 === 0 && plan.unpaid.length > 0;
  return changed || wasOverpaid || isReviewed
    ? replan(priced(rest, terms, day), terms, owed)
    : upToDate(rest, terms, day, owed);
}

/** The month's instalment is collected from the linked account, awaited, or assumed to have been paid. */
function fallDue(facts: LoanFacts, standing: Standing, amount: Amount, goOn: GoOn): Intent[] {
  const { day, calendar, account, terms } = facts;
  const { owed, accrued } = standing;
  // Interest at a negative rate can leave less owed than has already fallen due.
  const plan = amount < 0n ? afterPaying(standing.plan, -amount) : standing.plan;
  const [number, due] = [String(plan.charged), amount < 0n ? min(owed, 0n) : amount];
  const having = (now: Plan): Standing => ({ plan: now, owed, accrued });
  const asArrears = (): Standing => having(amended(plan, { unpaid: [...plan.unpaid, [number, due]] }));
  if (account.linkedAccount !== null) return collect(facts, asArrears(), goOn);
  if (!isAwaited(facts) || owed === 0n) return [take(facts, having(plan), [number, due], goOn)];
  if (terms.grace_days === 0) return goOn(due > 0n ? asArrears() : having(plan));
  return [
    ...goOn(having(amended(plan, { inGrace: [...(plan.inGrace ?? []), [number, max(due, 0n)]] }))),
    continueAt(calendar.startOf(day + terms.grace_days), `grace.${number}`),
  ];
}

/** What is left of an awaited instalment becomes arrears, unless instalments have since come to be assumed. */
export function endGrace(facts: LoanFacts, step: string): Intent[] {
  const { account, terms, state } = facts;
  const ended = state.inGrace?.find(([number]) => step.split('.')[1] === number);
  const others = state.inGrace?.filter((each) => each !== ended);
  const plan = amended(state, { inGrace: others?.length ? others : undefined });
  const owed = -account.balance;
  if (!ended || ended[1] === 0n) return record(facts, plan, owed);
  const overdue = { ...plan, unpaid: [...plan.unpaid, ended] };
  const standing = { plan, owed, accrued: account.accrued };
  if (account.linkedAccount !== null) {
    // The days of grace of several instalments may end together, so each one's retry has a step of its own.
    const goOn: GoOn = (after) => chase(facts, after.plan, after.owed, `.${ended[0]}`);
    return [cancel('retry'), ...collect(facts, { ...standing, plan: overdue }, goOn)];
  }
  if (terms.collection === 'awaited') return record(facts, overdue, owed);
  return [take(facts, standing, ended, (after) => record(facts, after.plan, after.owed))];
}

export function retry(facts: LoanFacts): Intent[] {
  const { account, state } = facts;
  const standing = { plan: state, owed: -account.balance, accrued: account.accrued };
  return collect(facts, standing, ({ plan, owed }) => chase(facts, plan, owed));
}

/** Collects arrears from the linked account, oldest first, each whole or not at all. With no such account they stay. */
function collect(facts: LoanFacts, standing: Standing, goOn: GoOn): Intent[] {
  const { unpaid } = standing.plan;
  const oldest = unpaid[0];
  if (!oldest || facts.account.linkedAccount === null) return goOn(standing);
  const without = { ...standing, plan: amended(standing.plan, { unpaid: unpaid.slice(1) }) };
  const collectRest: GoOn = (after) => collect(facts, after, goOn);
  return [take(facts, without, oldest, collectRest, () => goOn(standing))];
}

/** Takes one instalment from the linked account, or else from outside. One that covers all that is owed ends the loan. */
function take(
  facts: LoanFacts,
  { plan, owed, accrued }: Standing,
  [number, due]: Instalment,
  paid: GoOn,
  refused?: () => Intent[],
): Intent {
  const settles = due >= owed;
  const { repayment } = plan.changed ?? facts.terms;
  return transfer({
    step: `instalment.${number}`,
    amount: settles ? settlement(owed, accrued) : due,
    counterparty: facts.account.linkedAccount,
    basis: BASES[settles ? 'final' : repayment](plan.rate),
    accepted: () =>
      settles ? [closingInterest(facts, accrued), close()] : paid({ plan, owed: owed - due, accrued }),
    refused,
  });
}

/** One frozen object for each rate, so that its text is made once. */
function basisFor(repayment: string): (rate: Rate) => Basis {
  const known = new Memo<Rate, Basis>(20_000);
  const make = (rate: Rate): Basis => Object.freeze({ rate: formatRate(rate), repayment });
  return (rate) => known.get(rate, make);
}

const BASES = {
  level: basisFor('level'),
  interest_only: basisFor('interest_only'),
  final: basisFor('final'),
};

/** What it takes to end the loan now. */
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
