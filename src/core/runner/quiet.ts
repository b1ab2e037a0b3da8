/** Asks an account's rules which days they promise to be quiet, and passes those days without running them. */

import { inspect } from 'node:util';
import type { Point } from '../../rules/parameters/history.js';
import type { QuietDays } from '../../rules/product.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { reasonOf } from '../../values/errors.js';
import type { Account } from './account.js';
import { productOf } from './call.js';
import { RuleFacts, type Rulebook } from './facts.js';
import { Fault } from './fault.js';
import { keptBy } from './state.js';

/** A day as its pass sees it. */
export interface EndedDay {
  readonly day: Day;
  /** The first instant of the next day. */
  readonly at: Instant;
  /** The day's own last point, where its terms are read. */
  readonly end: Point;
}

/** For an account that stands at the close of the day. Undefined unless that day, at least, is promised. */
export function quietDaysOf(
  rulebook: Rulebook,
  account: Account,
  { day, at, end }: EndedDay,
): QuietDays | undefined {
  const product = productOf(rulebook, account);
  if (!product.day.quiet) return undefined;
  try {
    const terms = rulebook.parameters.terms(account.product, account.rules, end, account.own);
    const days = product.day.quiet(new RuleFacts(rulebook, product, account, terms, at, day));
    if (days === undefined) return undefined;
    if (typeof days?.accrual !== 'bigint' || !(Number.isInteger(days.until) || days.until === Infinity))
      throw new Error(`until must be a day, and accrual a bigint, not ${inspect(days)}`);
    return days.until > day ? days : undefined;
  } catch (error) {
    throw faultOf(account, error);
  }
}

/** Leaves the account as the day rule would after `more` days, which make `total` since the promise. */
export function passQuietDays(
  rulebook: Rulebook,
  account: Account,
  { accrual, stateAfter }: Omit<QuietDays, 'until'>,
  more: number,
  total: number,
): void {
  account.accrued += accrual * (COUNTS[more] ?? BigInt(more));
  account.earned = accrual;
  if (!stateAfter) return;
  try {
    account.state = keptBy(productOf(rulebook, account), stateAfter(total));
  } catch (error) {
    throw faultOf(account, error);
  }
}

/** Making a bigint from a number costs more than multiplying by it. */
const COUNTS = Array.from({ length: 367 }, (_, count) => BigInt(count));

function faultOf({ name, rules }: Account, error: unknown): Fault {
  return new Fault(name, `${rules} quiet: ${reasonOf(error)}`);
}
