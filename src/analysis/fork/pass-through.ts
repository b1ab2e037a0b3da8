/** A variant's `pass_through`. Each rate that it moves comes to track a policy of its own, which `why` then shows. */

import { hash } from 'node:crypto';
import { z } from 'zod';
import { endOf, type Definitions } from '../../rules/parameters/history.js';
import type { Parameters } from '../../rules/parameters/parameters.js';
import { isTracking } from '../../rules/parameters/values.js';
import { passThrough as policy, type Passing } from '../../rules/policies/pass-through.js';
import type { Instant } from '../../values/calendar/day.js';
import { anyText } from '../../values/fields.js';
import { isValues, type Json, type Values } from '../../values/json.js';
import { formatRate, parseRate, type Rate } from '../../values/money/rate.js';
import { percentFrom } from './behaviour.js';

export interface PassThrough extends Passing {
  readonly series?: string | undefined;
}

const percent = percentFrom(0n, 200n);

const IN_FULL = z.strictObject({
  up: percent,
  down: percent,
  floor: percentFrom(-100n, 100n).default(0n),
  series: anyText.optional(),
});

/** By product. A bare percent is for rises and falls alike. */
export const PASS_THROUGH: z.ZodType<Record<string, PassThrough>> = z
  .record(
    z.string(),
    z.preprocess((given) => (isValues(given as Json) ? given : { up: given, down: given }), IN_FULL),
  )
  .default({});

const PREFIX = 'pass_through.';
/** Leaves room in a policy's name for the rest. */
const PRODUCT_CHARACTERS = 60;

export function isPassThroughPolicy(name: unknown): boolean {
  return typeof name === 'string' && name.startsWith(PREFIX);
}

/** A bank's present terms, with what a variant has changed of them so far. */
export interface TermsNow {
  readonly parameters: Parameters;
  readonly definitions: Definitions;
  readonly now: Instant;
}

/**
 * A product's values with each of its rates replaced: that of its new fixes if it has those, and otherwise its `rate`
 * and its tiers'. Throws a RangeError.
 */
export function withRates(
  { parameters, definitions, now }: TermsNow,
  product: string,
  replace: (rate: Rate, label: string) => Json,
): Values {
  const given = definitions.products[product] ?? {};
  const exists = parameters.rulesOf(product, endOf(now), null) !== undefined;
  const values = { ...parameters.valuesOf('product', product, endOf(now)), ...given };
  const terms = exists ? parameters.productTerms(product, endOf(now)) : {};
  const key = (values.fixed_rate ?? null) === null ? 'rate' : 'fixed_rate';
  const literal = (value: Json | undefined): Rate => {
    if (typeof value === 'string' || typeof value === 'number') return parseRate(String(value));
    throw new RangeError(
      `cannot go with a rate of ${product} that tracks, in the same variant. Give one of them`,
    );
  };
  const rate = given[key] === undefined ? terms[key] : literal(given[key]);
  if (typeof rate !== 'bigint')
    throw new RangeError(`${product} has no rate of its own to start from. Give one under products`);
  const standing = [terms.tiers].flat() as ({ rate?: unknown } | undefined)[];
  // Terms have the tiers highest first.
  const tiers = (Array.isArray(values.tiers) ? values.tiers.filter(isValues) : [])
    .toSorted((a, b) => Number(b.from) - Number(a.from))
    .map((tier, index) => {
      const tracked = isTracking(tier.rate) && given.tiers === undefined ? standing[index]?.rate : undefined;
      return {
        ...tier,
        rate: replace(typeof tracked === 'bigint' ? tracked : literal(tier.rate), `.tier-${index + 1}`),
      };
    });
  return { [key]: replace(rate, ''), ...(tiers.length > 0 && { tiers }) };
}

/** The one that is named; or the one that the product follows today; or the bank's only one. Throws a RangeError. */
export function seriesFor(
  { parameters, now }: TermsNow,
  product: string,
  named: string | undefined,
  known: readonly string[],
): string {
  const rules = parameters.rulesOf(product, endOf(now), null);
  const followedBy = (key: string): string[] =>
    (rules === undefined ? [] : parameters.explain(product, rules, endOf(now), null, key)).flatMap(
      ({ kind, name }) => (kind === 'publication' ? name : []),
    );
  const choices = named === undefined ? [followedBy('fixed_rate'), followedBy('rate'), known] : [[named]];
  const [series] = choices.find((names) => new Set(names).size === 1) ?? [];
  if (series !== undefined && known.includes(series)) return series;
  if (known.length === 0)
    throw new RangeError('needs a series to follow, and the bank has none. Give one under market');
  const lead =
    named === undefined ? 'needs a series, as { up, down, series }' : `there is no series "${named}"`;
  throw new RangeError(`${lead}. The bank's series are: ${known.join(', ')}`);
}

/** `from` is where the series stands before the variant moves it. Throws a RangeError. */
export function definedWith(
  terms: TermsNow,
  product: string,
  { up, down, floor }: Passing,
  series: string,
  from: Rate,
): Definitions {
  const { definitions } = terms;
  const policies: Record<string, Values> = {};
  const label = product.length > PRODUCT_CHARACTERS ? hash('sha256', product).slice(0, 16) : product;
  const values = withRates(terms, product, (rate, suffix) => {
    const rates = Object.entries({ rate, from, up, down, floor }).map(
      ([key, each]) => [key, formatRate(each)] as const,
    );
    policies[PREFIX + label + suffix] = { rules: policy.name, tracks: series, ...Object.fromEntries(rates) };
    return { tracks: PREFIX + label + suffix };
  });
  return {
    ...definitions,
    policy: { ...definitions.policy, ...policies },
    products: { ...definitions.products, [product]: { ...definitions.products[product], ...values } },
  };
}

export function wordPassThrough(passThrough: Readonly<Record<string, PassThrough>>): string[] {
  return Object.entries(passThrough).map(([product, { up, down, floor, series }]) => {
    const shares = up === down ? `${formatRate(up)}%` : `${formatRate(up)}% up and ${formatRate(down)}% down`;
    return `pass-through ${product}: ${shares} of ${series}${floor === 0n ? '' : `, floor ${formatRate(floor)}%`}`;
  });
}
