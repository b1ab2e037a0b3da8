/** Asks an account's rules what to show of it. Nothing here changes the books. */

import { inspect } from 'node:util';
import { dayFrom, FIRST_YEAR, type Day, type Instant } from '../../values/calendar/day.js';
import { reasonOf } from '../../values/errors.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Particulars } from '../../rules/product.js';
import type { Account } from './account.js';
import { productOf } from './call.js';
import { RuleFacts, type Rulebook } from './facts.js';
import { Fault } from './fault.js';

const [FIRST_DAY, LAST_DAY] = [dayFrom(FIRST_YEAR, 1, 1), dayFrom(9999, 12, 31)];

const NONE: Particulars = {};

/** `day` is that of `at`. Gives a Fault where the rules are missing, throw, or answer with the wrong types. */
export function particularsOf(
  rulebook: Rulebook,
  account: Account,
  at: Instant,
  day: Day,
): Particulars | Fault {
  try {
    const product = productOf(rulebook, account);
    if (!product.particulars || account.status === 'closed') return NONE;
    const terms = rulebook.parameters.terms(account.product, account.rules, endOf(at), account.own);
    return checked(product.particulars(new RuleFacts(rulebook, product, account, terms, at, day)));
  } catch (error) {
    return new Fault(account.name, `${account.rules} particulars: ${reasonOf(error)}`);
  }
}

function checked(given: Particulars): Particulars {
  const { rate = 0n, instalment = 0n, settlement = 0n, matures = 0, pastDueSince = 0 } = given;
  if (typeof settlement !== 'bigint' || !isDay(pastDueSince))
    throw new Error(`settlement must be a bigint, and pastDueSince a day, not ${inspect(given)}`);
  if (typeof (given.inGrace ?? 0n) !== 'bigint')
    throw new Error(`inGrace must be a bigint, not ${inspect(given)}`);
  const { writtenOff = 0n, recovered = 0n, waived = 0n, switchedTo = '' } = given;
  if (
    [writtenOff, recovered, waived].some((each) => typeof each !== 'bigint') ||
    typeof switchedTo !== 'string'
  )
    throw new Error(
      `writtenOff, recovered and waived must be bigints, and switchedTo text, not ${inspect(given)}`,
    );
  if (typeof rate === 'bigint' && typeof instalment === 'bigint' && isDay(matures)) return given;
  throw new Error(`rate and instalment must be bigints, and matures a day, not ${inspect(given)}`);
}

export function isDay(day: Day): boolean {
  return Number.isInteger(day) && day >= FIRST_DAY && day <= LAST_DAY;
}
