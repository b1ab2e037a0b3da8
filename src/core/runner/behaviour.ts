/**
 * Customers' behaviour in a fork or a projection. Each account that has any keeps one continuation parked, for the next
 * month's end or the end of its deal. That runs in the sequence like any other, so both stores come to the same facts.
 */

import { z } from 'zod';
import type { Action } from '../../rules/action.js';
import { leaves, monthlyShare, shareOf, WHOLE, type Leaving, type Share } from '../../rules/behaviour.js';
import { ownValuesAt } from '../../rules/parameters/epochs.js';
import { endOf } from '../../rules/parameters/history.js';
import { set } from '../../rules/intents.js';
import { EXCESS_RULES } from '../../rules/products/excess.js';
import { cycleEnd } from '../../values/calendar/cycle.js';
import { formatDay, type Instant } from '../../values/calendar/day.js';
import { isValues, type Json, type Values } from '../../values/json.js';
import { max, min } from '../../values/money/decimal.js';
import { formatRate, HUNDRED_PERCENT, parseStoredRate } from '../../values/money/rate.js';
import { ordinalOf } from '../ordinal.js';
import type { Account } from './account.js';
import { ask, callOn, NO_INTENTS, productOf } from './call.js';
import type { EventContext } from './effects.js';
import { Fault } from './fault.js';
import type { Runner } from './runner.js';

const percent = z.string().optional();

const Recorded = z.object({
  /** It rises when a fork of a fork changes the behaviour, which ends the continuations of the one before. */
  generation: z.int(),
  products: z.record(
    z.string(),
    z.object({ prepayment: percent, attrition: percent, retention: percent, isHeld: z.boolean().optional() }),
  ),
});

/** As a bank's `simulation` keeps it. */
export type RecordedBehaviour = z.infer<typeof Recorded>;

interface Habits {
  readonly monthly: readonly (readonly [name: string, share: Share])[];
  /** Undefined where a deal's end is left to the contract. */
  readonly retention: Share | undefined;
  readonly isHeld: boolean;
}

export interface Behaviour {
  /** What its continuations' steps begin with. */
  readonly prefix: string;
  readonly products: ReadonlyMap<string, Habits>;
}

/** No rule's step can hold a space. */
export const BEHAVIOUR_STEP = 'behaviour ';

/** Before a maturity at the same instant, which a renewal takes the place of. */
const ORDINAL = ordinalOf('continuation') - 1;

export function recordedBehaviour(simulation: Values): RecordedBehaviour | undefined {
  return simulation.behaviour === undefined ? undefined : Recorded.parse(simulation.behaviour);
}

/** Each publication makes a new rulebook. */
const known = new WeakMap<Values, Behaviour>();

export function behaviourIn(simulation: Values): Behaviour | undefined {
  const recorded = known.has(simulation) ? undefined : recordedBehaviour(simulation);
  if (!recorded) return known.get(simulation);
  const products = new Map<string, Habits>();
  for (const [product, given] of Object.entries(recorded.products)) {
    const { isHeld = false, retention = isHeld ? '100' : undefined } = given;
    products.set(product, {
      monthly: (['prepayment', 'attrition'] as const)
        .map((name) => [name, monthlyShare(parseStoredRate(given[name] ?? '0'))] as const)
        .filter(([, share]) => share > 0n),
      retention: retention === undefined ? undefined : (parseStoredRate(retention) * WHOLE) / HUNDRED_PERCENT,
      isHeld,
    });
  }
  return known
    .set(simulation, { prefix: `${BEHAVIOUR_STEP}${recorded.generation}.`, products })
    .get(simulation);
}

/** A move of the literal `rate` that an account has of its own, in percentage points. */
export type OwnShift = { readonly shift: string; readonly floor: string | null };

/** Parks an account's first step, at the present. It needs only the account's name. */
export function parkFirstStep(
  { draft }: Runner,
  { generation }: RecordedBehaviour,
  account: string,
  context: EventContext,
  shift: OwnShift | undefined,
): void {
  draft.parkOwn(account, context, context.at, ORDINAL, `${BEHAVIOUR_STEP}${generation}.begin`, shift);
}

/** Parks the next step of an account that has just opened or taken one, if it has any to take. */
export function awaitBehaviour(runner: Runner, account: Account, context: EventContext): void {
  const habits = habitsOf(runner, account);
  if (habits) parkNext(runner, account, context, habits, endOfDeal(runner, account, context, habits));
}

export function behave(
  runner: Runner,
  account: Account,
  context: EventContext,
  step: string,
  data: Json,
): void {
  const { behaviour } = runner.rulebook;
  if (!behaviour || !step.startsWith(behaviour.prefix)) return;
  if (isValues(data)) shiftOwnRate(runner, account, context, data as OwnShift);
  const habits = habitsOf(runner, account);
  if (!habits) return;
  let end = endOfDeal(runner, account, context, habits);
  if (end === context.at) {
    renew(runner, account, context, habits);
    end = endOfDeal(runner, account, context, habits);
  }
  if (context.at === endOfMonth(runner, context.at))
    for (const [name, share] of habits.monthly) leave(runner, account, context, name, share);
  parkNext(runner, account, context, habits, end);
}

/** A product's excess runs by other rules, and is no customer's. */
function habitsOf({ rulebook }: Runner, { product, rules }: Account): Habits | undefined {
  return rules === EXCESS_RULES ? undefined : rulebook.behaviour?.products.get(product);
}

function parkNext(
  runner: Runner,
  account: Account,
  context: EventContext,
  habits: Habits,
  end: Instant,
): void {
  const monthEnd = habits.monthly.length > 0 ? endOfMonth(runner, context.at + 1) : Infinity;
  const at = Math.min(monthEnd, end > context.at ? end : Infinity);
  if (at === Infinity || account.status === 'closed') return;
  const step = `${runner.rulebook.behaviour?.prefix}${at}`;
  runner.draft.parkOwn(account.name, context, at, ORDINAL, step);
}

function endOfMonth({ rulebook: { calendar } }: Runner, at: Instant): Instant {
  return calendar.startOf(cycleEnd('monthly', calendar.dayOf(at)) + 1) - 1;
}

function endOfDeal(
  { rulebook }: Runner,
  account: Account,
  context: EventContext,
  { retention }: Habits,
): Instant {
  let end = Infinity;
  if (retention === undefined || account.status === 'closed' || !productOf(rulebook, account).dealEnds)
    return end;
  ask(rulebook, callOn(rulebook, 'action', account, context), (product, facts) => {
    end = product.dealEnds?.(facts) ?? Infinity;
    if (end !== Infinity && !Number.isSafeInteger(end)) throw new Error('dealEnds must give an instant');
    return NO_INTENTS;
  });
  return end;
}

function renew(runner: Runner, account: Account, context: EventContext, habits: Habits): void {
  const { isHeld, retention = WHOLE } = habits;
  const product = productOf(runner.rulebook, account);
  act(runner, account, context, (facts, _input, findOffer) => {
    const offer = findOffer(account.product);
    return offer && product.renew ? product.renew(facts, { offer, isHeld }) : NO_INTENTS;
  });
  if (retention < WHOLE) leave(runner, account, context, 'not_retained', WHOLE - retention);
}

function leave(runner: Runner, account: Account, context: EventContext, name: string, share: Share): void {
  if (account.status === 'closed' || account.balance === 0n) return;
  const leaving: Leaving = { step: `${name}.${formatDay(context.today)}`, share };
  const product = productOf(runner.rulebook, account);
  if (product.leave)
    return act(runner, account, context, (facts) => product.leave?.(facts, leaving) ?? NO_INTENTS);
  unlessRefused(runner, () =>
    runner.instruct(account, context, [leaves(leaving, shareOf(account.balance, share))]),
  );
}

function shiftOwnRate(
  runner: Runner,
  account: Account,
  context: EventContext,
  { shift, floor }: OwnShift,
): void {
  const own = account.own && ownValuesAt(account.own, endOf(context.at)).rate;
  if (typeof own !== 'string' && typeof own !== 'number') return;
  const rate = parseStoredRate(String(own));
  const moved = rate + parseStoredRate(shift);
  const floored = floor === null ? moved : max(moved, min(parseStoredRate(floor), rate));
  act(runner, account, context, () => [set('rate', formatRate(floored))]);
}

function act(runner: Runner, account: Account, context: EventContext, run: Action['run']): void {
  unlessRefused(runner, () => runner.act(account, context, { summary: 'behaviour', run }, {}));
}

/** What a freeze, a hold or the rules refuse is simply not done. */
function unlessRefused({ draft }: Runner, work: () => void): void {
  const failure = draft.attempt(work);
  if (failure instanceof Fault) throw failure;
}
