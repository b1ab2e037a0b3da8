/** From a rate that a posting used, back to the terms, policies and publications that made it. */

import type { Instant } from '../../values/calendar/day.js';
import { formatRate, type Rate } from '../../values/money/rate.js';
import { comparePoints, endOf, type Point } from '../../rules/parameters/history.js';
import type { Link } from '../../rules/parameters/parameters.js';
import { RATE_KEY } from '../parameters/product-views.js';
import { termsAt, type Explained } from './subject.js';

/**
 * The rate is looked for among the terms in force at `at`. Failing that, the rules fixed it earlier, as a
 * term deposit's do, so it is looked for at each of the account's milestones.
 */
export function chainOf(subject: Explained, rules: string, rate: Rate, at: Instant): Link[] {
  const now = termsAt(subject, rules, endOf(at));
  const isTiered = Array.isArray(now.tiers) && now.tiers.length > 0;
  const earlier = isTiered ? [] : subject.milestones.filter((each) => each < at);
  for (const point of [at, ...earlier].map(endOf)) {
    const chain = keysGiving(subject, rules, rate, point).flatMap((key) =>
      subject.rulebook.parameters.explain(subject.product, rules, point, subject.own, key),
    );
    if (chain.length > 0) return chain;
  }
  return isTiered ? [tiersLink(subject, rate, endOf(at))] : [];
}

/** A swap's two rates, one parameter that has this value, or else `rate` and another that add up to it. */
function keysGiving(subject: Explained, rules: string, rate: Rate, point: Point): string[] {
  const terms = termsAt(subject, rules, point);
  const { pays, receives } = terms;
  if (typeof pays === 'bigint' && receives === pays - rate) return ['pays', 'receives'];
  const keys = Object.keys(terms).filter((key) => RATE_KEY.test(key));
  const alone = keys.find((key) => terms[key] === rate);
  if (alone) return [alone];
  const base = terms.rate;
  const added = typeof base === 'bigint' && keys.find((key) => key !== 'rate' && terms[key] === rate - base);
  return added ? ['rate', added] : [];
}

function tiersLink({ rulebook, product, own }: Explained, rate: Rate, point: Point): Link {
  const shared = rulebook.settings.filter(({ scope, subject }) => scope === 'product' && subject === product);
  const setting = [...shared, ...(own?.settings ?? [])].findLast(
    (each) => each.key === 'tiers' && comparePoints(each, point) <= 0,
  );
  const arithmetic = `its tiers come to ${formatRate(rate)}% on this balance`;
  return {
    kind: 'product',
    name: product,
    rate,
    arithmetic,
    at: setting?.at ?? null,
    cause: setting?.cause ?? null,
  };
}
