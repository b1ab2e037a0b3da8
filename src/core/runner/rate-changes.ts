/** Which rates differ between two sets of terms. */

import type { Terms } from '../../rules/product.js';
import type { ChangeData } from '../../values/change-types.js';
import { formatRate, type Rate } from '../../values/money/rate.js';
import { termsOf, type Call } from './call.js';
import type { Draft } from './draft.js';
import type { Rulebook } from './facts.js';

export type RateChange = ChangeData<'rate.changed'>;

/** An amount is a bigint too, so a rate is known by its key. */
const RATE_KEY = /(^|_)rate$/;

function ratesIn(terms: object, path = ''): [string, Rate][] {
  return Object.entries(terms).flatMap(([key, value]: [string, unknown]): [string, Rate][] => {
    if (typeof value === 'bigint') return RATE_KEY.test(key) ? [[path + key, value]] : [];
    return typeof value === 'object' && value !== null ? ratesIn(value, `${path}${key}.`) : [];
  });
}

function shownRate(rate: Rate | undefined): string | null {
  return rate === undefined ? null : formatRate(rate);
}

export function rateChanges(
  scope: RateChange['scope'],
  subject: string,
  before: Terms,
  after: Terms,
): RateChange[] {
  const [was, is] = [new Map(ratesIn(before)), new Map(ratesIn(after))];
  return [...new Set([...is.keys(), ...was.keys()])]
    .filter((key) => was.get(key) !== is.get(key))
    .map((key) => ({ scope, subject, key, before: shownRate(was.get(key)), rate: shownRate(is.get(key)) }));
}

/** For an account that has just been given a value of its own. */
export function announceOwnRates(rulebook: Rulebook, draft: Draft, call: Call, before: Terms): void {
  const { name } = call.account;
  for (const change of rateChanges('account', name, before, termsOf(rulebook, call)))
    draft.announce(call.context, name, 'rate.changed', () => change);
}
