/**
 * The funds check. Only an account's rules know how far it may be drawn, and they know nothing of holds. So they are
 * asked whether they would let money go if all that is held had gone already.
 */

import type { Instant } from '../../values/calendar/day.js';
import { MAX_AMOUNT, type Amount } from '../../values/money/amount.js';
import { max, min } from '../../values/money/decimal.js';
import { reasonOf, Refusal } from '../../values/errors.js';
import type { Intent } from '../../rules/intents.js';
import type { Movement } from '../../rules/product.js';
import type { Account } from './account.js';
import { admit } from './admission.js';
import { ask, callOn } from './call.js';
import { askPrePosting } from './defaults.js';
import type { EventContext } from './effects.js';
import type { Rulebook } from './facts.js';

/** How the rules would answer, were the balance less by `gone`. Nothing that they ask for is done. */
function answerWithout(
  rulebook: Rulebook,
  account: Account,
  gone: Amount,
  context: EventContext,
  movement: Movement,
): Intent | undefined {
  const call = callOn(rulebook, 'prePosting', { ...account, balance: account.balance - gone }, context);
  return ask(rulebook, call, askPrePosting, movement).find(
    ({ kind }) => kind === 'refuse' || kind === 'defer',
  );
}

/** The refusal of a debit that needs money which is held, if it does. */
export function heldRefusal(
  rulebook: Rulebook,
  account: Account,
  context: EventContext,
  movement: Movement,
): Refusal | undefined {
  const answer = answerWithout(rulebook, account, account.held, context, movement);
  return answer?.kind === 'refuse' ? new Refusal(answer.code, reasonOf(answer.detail)) : undefined;
}

export function refuseIfHeld({ name, held }: Account): void {
  if (held > 0n) throw new Refusal('holds_remain', `${name} has a live hold; capture or void it first`);
}

/**
 * The most that a payment could take, or below zero, how far the account is past its funds. It is found by asking the
 * rules, so it is right for any product. Throws a Fault.
 */
export function availableOn(rulebook: Rulebook, account: Account, at: Instant): Amount {
  const context = {
    cause: 0,
    event: 0,
    at,
    now: at,
    today: rulebook.calendar.dayOf(at),
    ordinal: 0,
    depth: 0,
  };
  const refusalOf = (amount: Amount): string | undefined => {
    // A shortfall is tried as the least payment, from a balance that has been topped up by as much.
    const [paid, topUp] = amount > 0n ? [amount, 0n] : [1n, 1n - amount];
    const movement = { amount: -paid, counterparty: null, kind: 'payment', madeOn: context.today } as const;
    const answer = answerWithout(rulebook, account, account.held - topUp, context, movement);
    return answer?.kind === 'refuse' ? answer.code : undefined;
  };
  if (account.status === 'closed') return 0n;
  const free = account.balance - account.held;
  const isLockedIn = [max(free, 1n), 1n].every((amount) => {
    const code = refusalOf(amount);
    return code !== undefined && code !== 'insufficient_funds';
  });
  if (isLockedIn) return 0n;
  const most = greatestThat((amount) => refusalOf(amount) === undefined, min(free, MAX_AMOUNT)) ?? 0n;
  return mayPay(account) ? most : min(most, 0n);
}

function mayPay(account: Account): boolean {
  try {
    admit(account, -1n);
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** Searches outwards from a guess, which is mostly right. Undefined if no amount passes. */
function greatestThat(passes: (amount: Amount) => boolean, guess: Amount): Amount | undefined {
  let [low, high] = [guess, guess + 1n];
  for (let step = 1n; !passes(low); step *= 16n) {
    if (low <= -MAX_AMOUNT) return undefined;
    [low, high] = [low - step, low];
  }
  for (let step = 1n; high <= MAX_AMOUNT && passes(high); step *= 16n)
    [low, high] = [high, min(high + step, MAX_AMOUNT + 1n)];
  while (high - low > 1n) {
    const middle = (low + high) / 2n;
    if (passes(middle)) low = middle;
    else high = middle;
  }
  return low;
}
