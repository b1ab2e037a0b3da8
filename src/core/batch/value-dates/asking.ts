/** What an account's rules would have said of a movement, at an instant that is over. */

import type { Intent } from '../../../rules/intents.js';
import type { Movement } from '../../../rules/product.js';
import type { Day, Instant } from '../../../values/calendar/day.js';
import { ordinalOf } from '../../ordinal.js';
import type { Account } from '../../runner/account.js';
import { ask, callOn, NO_INTENTS } from '../../runner/call.js';
import { askPrePosting } from '../../runner/defaults.js';
import type { EventContext } from '../../runner/effects.js';
import type { Rulebook } from '../../runner/facts.js';

export function pastContext(at: Instant, today: Day, depth = 0): EventContext {
  return { cause: 0, event: 0, at, now: at, today, ordinal: ordinalOf('present'), depth };
}

export function askBefore(
  rulebook: Rulebook,
  account: Account,
  context: EventContext,
  movement: Movement,
): readonly Intent[] {
  const hook = movement.kind === 'adjustment' ? 'preAdjustment' : 'prePosting';
  return ask(rulebook, callOn(rulebook, hook, account, context), (product, facts) =>
    hook === 'preAdjustment'
      ? (product.preAdjustment?.(facts, movement) ?? NO_INTENTS)
      : askPrePosting(product, facts, movement),
  );
}

/** An account is within its funds if its rules would let the last minor unit of a debit go. */
export function hasFunds(rulebook: Rulebook, account: Account, at: Instant): boolean {
  const [before, day] = [{ ...account, balance: account.balance + 1n }, rulebook.calendar.dayOf(at)];
  const intents = askBefore(rulebook, before, pastContext(at, day), lastUnit(day));
  return !intents.some((each) => each.kind === 'refuse' && each.code === 'insufficient_funds');
}

/** As a reversal it waits for no notice and no term, so only funds can stop it. */
export function lastUnit(madeOn: Day): Movement {
  return { amount: -1n, counterparty: null, kind: 'reversal', madeOn };
}
