/** A loan's terms, and the plan of repayments that it keeps as its state. Amounts here are owed: positive. */

import { z } from 'zod';
import { dayShare, type DayCount } from '../../values/calendar/day-count.js';
import { addMonths, monthsSince, type Day } from '../../values/calendar/day.js';
import { interestOn, type Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import { annuity } from '../../values/money/annuity.js';
import { max, min } from '../../values/money/decimal.js';
import type { Rate } from '../../values/money/rate.js';
import { arrears, keep, type Intent } from '../intents.js';
import type { Facts } from '../product.js';

export const repayment = z.enum(['level', 'interest_only']);

export interface LoanTerms {
  readonly rate: Rate;
  readonly day_count: DayCount;
  readonly term_months: number;
  readonly repayment: z.output<typeof repayment>;
  readonly fixed_rate?: Rate | undefined;
  readonly fixed_until?: Day | undefined;
  readonly instalment?: Amount | undefined;
  readonly arrears: Amount;
  readonly days_past_due: number;
  readonly collection: 'awaited' | 'assumed';
  readonly grace_days: number;
}

const integer = z.coerce.bigint();

/** An instalment's number, as its step will have it, and what is left to pay of it. */
const instalment = z.tuple([z.string(), integer]);

export type Instalment = z.output<typeof instalment>;

/** What a payment left over once all that had fallen due was paid: its number among such payments, and its uses now. */
const surplus = z.tuple([z.int(), z.array(instalment)]);

export type Surplus = z.output<typeof surplus>;

export const plan = z.object({
  /** How many anniversaries have been charged. */
  charged: z.int().default(0),
  /** The level instalment, and the rate at which it was set. */
  instalment: integer.default(0n),
  rate: integer.default(0n),
  /** While a fix runs, the rate at which it was locked. */
  fixed: integer.optional(),
  /** The arrears, oldest first. */
  unpaid: z.array(instalment).default([]),
  /** Awaited instalments that are in their days of grace, paid or not, oldest first. */
  inGrace: z.array(instalment).optional(),
  /** What has been paid toward the next instalment. */
  early: integer.optional(),
  /** The latest surpluses, oldest first, which make good an earlier payment that is reversed. */
  surpluses: z.array(surplus).optional(),
  /** The instalment before overpayments set it again, what they come to, and `charged` at the first. */
  lowered: z.object({ from: integer, by: integer, charged: z.int() }).optional(),
  /** Interest on arrears has been charged since the instalment was set. */
  behind: z.boolean().optional(),
  /** Terms changed just before today's instalment: what they were, and any instalment agreed from the next. */
  changed: z.object({ term_months: z.int(), repayment, agreed: integer.optional() }).optional(),
  /** Written only by version 0.1.0, whose postings have no notes: its last payment to arrears, and what that cleared. */
  cleared: z.object({ by: integer, amount: integer }).optional(),
});

export type Plan = z.output<typeof plan>;

export type LoanFacts = Facts<LoanTerms, Plan>;

/** As `{ ...plan, ...changes }`, which on Node 20 takes a microsecond wherever it adds a key. */
export function amended(plan: Plan, changes: Partial<Plan>): Plan {
  return Object.assign({}, plan, changes);
}

/** Whether the borrower sends each instalment, since the loan has no account to collect it from. */
export function isAwaited({ account, terms }: LoanFacts): boolean {
  return account.linkedAccount === null && terms.collection === 'awaited';
}

export function nextAnniversary({ account }: LoanFacts, { charged }: Plan): Day {
  return addMonths(account.opened, charged + 1);
}

/** The day whose rate the next instalment is at. Today's instalment pays for the month that ended yesterday. */
export function pricingDay(facts: LoanFacts, plan: Plan): Day {
  return nextAnniversary(facts, plan) <= facts.day ? facts.day - 1 : facts.day;
}

function isFixedOn({ fixed_until }: LoanTerms, day: Day): boolean {
  return fixed_until !== undefined && day < fixed_until;
}

/** The state is read only during a fix, since this runs for every loan every day. */
export function rateOn(facts: LoanFacts, day: Day): Rate {
  const { terms } = facts;
  return isFixedOn(terms, day) ? (facts.state.fixed ?? terms.fixed_rate ?? terms.rate) : terms.rate;
}

/** A day's interest on a balance, with the balance's sign. */
export function interestFor(facts: LoanFacts, day: Day, balance: Amount): Accrual {
  const { account, terms } = facts;
  const since =
    terms.day_count === '30/360' ? addMonths(account.opened, monthsSince(account.opened, day)) : day;
  return interestOn(min(balance, 0n), rateOn(facts, day), dayShare(terms.day_count, day, since));
}

export function total(instalments: readonly Instalment[] | undefined): Amount {
  let sum = 0n;
  if (instalments) for (const each of instalments) sum += each[1];
  return sum;
}

/** All that has fallen due and is not yet paid. */
export function fallenDue({ unpaid, inGrace }: Plan): Amount {
  return total(unpaid) + total(inGrace);
}

/** The plan at a day's rate, which stays locked for as long as a fix runs. The same object if nothing moves. */
export function priced(plan: Plan, terms: LoanTerms, day: Day): Plan {
  const fixed = isFixedOn(terms, day) ? (plan.fixed ?? terms.fixed_rate) : undefined;
  const rate = fixed ?? terms.rate;
  return fixed === plan.fixed && rate === plan.rate ? plan : amended(plan, { fixed, rate });
}

/** Sets the instalment again, on what the instalments still to come must repay. */
export function replan(plan: Plan, terms: LoanTerms, owed: Amount): Plan {
  const { repayment: kind, term_months } = plan.changed ?? terms;
  const principal = max(owed - fallenDue(plan) + (plan.early ?? 0n), 0n);
  const months = Math.max(term_months - plan.charged, 1);
  return agree(plan, kind === 'level' ? annuity(principal, plan.rate, months) : 0n);
}

export function agree(plan: Plan, amount: Amount): Plan {
  return amended(plan, { instalment: amount, behind: undefined, lowered: undefined });
}

/**
 * Sets the instalment again if a fix has ended by `day`. That needs no event of its own: whatever next reads
 * the plan comes here first, and what is left to repay cannot have changed in between.
 */
export function upToDate(plan: Plan, terms: LoanTerms, day: Day, owed: Amount): Plan {
  if (plan.changed) return plan;
  const now = priced(plan, terms, day);
  const fixEnded = plan.fixed !== undefined && now.fixed === undefined;
  return fixEnded || now.rate !== plan.rate ? replan(now, terms, owed) : now;
}

/** The plan after a change of terms. `own` names the account's own values that have just been set. */
export function underNewTerms(facts: LoanFacts, before: LoanTerms, own: readonly string[]): Plan {
  const { day, account, terms, state } = facts;
  const owed = -account.balance;
  const old = upToDate(state, before, pricingDay(facts, state), owed);
  const unlocked = own.includes('fixed_rate') ? { ...old, fixed: undefined } : old;
  const now = priced(unlocked, terms, day);
  const isAgreed = own.includes('instalment') || terms.instalment !== before.instalment;
  const resets =
    isAgreed ||
    now.rate !== old.rate ||
    terms.term_months !== before.term_months ||
    terms.repayment !== before.repayment;
  if (nextAnniversary(facts, old) > day) {
    if (isAgreed && terms.instalment) return agree(now, terms.instalment);
    return resets ? replan(now, terms, owed) : now;
  }
  if (!resets && !old.changed) return old;
  const { term_months, repayment: kind } = old.changed ?? before;
  const agreed = isAgreed ? terms.instalment : old.changed?.agreed;
  return { ...unlocked, changed: { term_months, repayment: kind, agreed } };
}

/** Keeps the plan and states its arrears. Once they clear, the interest that they ran up is spread over the term. */
export function record({ terms }: LoanFacts, plan: Plan, owed: Amount): Intent[] {
  const overdue = total(plan.unpaid);
  return [keep(plan.behind && overdue === 0n ? replan(plan, terms, owed) : plan), arrears(overdue)];
}

/**
 * Arrears that come with a loan are its latest instalments, and the oldest takes whatever is left over.
 * Given `days_past_due`, the oldest is the one that had last fallen due that many days ago.
 */
export function asInstalments(
  { day, account, terms }: LoanFacts,
  { charged, instalment: level }: Plan,
): Instalment[] {
  const oldest =
    terms.days_past_due > 0
      ? Math.min(Math.max(monthsSince(account.opened, day - terms.days_past_due), 1), charged)
      : undefined;
  const unpaid: Instalment[] = [];
  for (let number = charged, left = terms.arrears; left > 0n; number -= 1) {
    const amount = number <= (oldest ?? 1) || level === 0n ? left : min(level, left);
    unpaid.unshift([String(amount === left ? (oldest ?? number) : number), amount]);
    left -= amount;
  }
  return unpaid;
}

/** The plan once `amount` has gone to what has fallen due, oldest first. */
export function afterPaying(plan: Plan, amount: Amount): Plan {
  let left = amount;
  const pay = ([number, due]: Instalment): Instalment => {
    const paid = min(due, left);
    left -= paid;
    return [number, due - paid];
  };
  const unpaid = plan.unpaid.map(pay).filter(([, due]) => due !== 0n);
  return amended(plan, { unpaid, inGrace: plan.inGrace?.map(pay) });
}
