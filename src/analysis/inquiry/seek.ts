/** A variant's `seek`: the value of one of a product's keys that gives a difference in income from the first variant. */

import { z } from 'zod';
import { endOf } from '../../rules/parameters/history.js';
import type { Parameters } from '../../rules/parameters/parameters.js';
import { isTracking } from '../../rules/parameters/values.js';
import { section, type Document } from '../../scenario/document.js';
import { Findings } from '../../scenario/files/findings.js';
import type { Instant } from '../../values/calendar/day.js';
import { anyText, readWith } from '../../values/fields.js';
import { isValues, type Json, type Values } from '../../values/json.js';
import { formatAmount, parseAmount, type Amount, type Currency } from '../../values/money/amount.js';
import { abs, divideHalfEven, formatDecimal, max, min, parseDecimal } from '../../values/money/decimal.js';
import type { Changes } from '../fork/changes.js';
import { isPassThroughPolicy } from '../fork/pass-through.js';
import type { SeekAnswer } from './answers.js';

export interface Seek {
  readonly product: string;
  readonly key: string;
  /** For a key such as `rate.spread`: the tracking rate that it is part of, and which part. */
  readonly within: { readonly values: Values; readonly key: string } | null;
  /** Values are whole numbers of the finest step that the key takes, which has this many decimals. */
  readonly decimals: number;
  readonly low: bigint;
  readonly high: bigint;
  readonly wanted: Amount;
}

export interface Trial {
  readonly value: bigint;
  readonly difference: Amount;
}

const RATE_DECIMALS = 6;
/** After so many trials it only halves the range, which must end. */
const MOST_GUESSES = 10;

/** `document` is the variant's. Throws InvalidInput. */
export function readSeek(document: Document, currency: Currency, parameters: Parameters, now: Instant): Seek {
  const findings = new Findings();
  const refusal = (key: string, cause: string): Error => {
    findings.error(document.placeOf(['seek', key]), cause);
    return findings.failure();
  };
  const schema = z.strictObject({
    product: anyText,
    key: anyText,
    between: z
      .array(readWith((text) => parseDecimal(text, RATE_DECIMALS)))
      .length(2, 'must be two values, such as [0, 5]'),
    income_difference: readWith((text) => parseAmount(text, currency)),
  });
  const given = section({ document, findings }, ['seek'], schema);
  if (!given) throw findings.failure();
  const { product, between, income_difference: wanted } = given;
  const [point, products] = [endOf(now), parameters.products(endOf(now))];
  if (!products.includes(product))
    throw refusal('product', `there is no such product; there are ${products.join(', ')}`);

  const [key = '', ...parts] = given.key.split('.');
  const standing = givenFor(document, product)[key] ?? parameters.valuesOf('product', product, point)[key];
  if (parts.length > 0 && !isTracking(standing))
    throw refusal('key', `the ${key} of ${product} tracks nothing`);
  const within = parts.length > 0 ? { values: standing as Values, key: parts.join('.') } : null;
  const problemWith = (text: string): string | undefined =>
    parameters
      .ownProblems(product, point, { [key]: valueOf({ within }, text) })
      .find(({ path }) => path[0] === key)?.message;
  const ends = between.toSorted((a, b) => Number(a - b)) as [bigint, bigint];
  const problem = ends.map((each) => problemWith(textOf(each, RATE_DECIMALS))).find(Boolean);
  if (problem) throw refusal('key', `${given.key}: ${problem}`);
  if (ends[0] === ends[1]) throw refusal('between', 'must be two different values');

  const stepOf = (places: number): bigint => 10n ** BigInt(RATE_DECIMALS - places);
  const takes = (places: number): boolean => !problemWith(textOf(ends[0] + stepOf(places), RATE_DECIMALS));
  const decimals = [RATE_DECIMALS, currency.decimals].find(takes) ?? 0;
  const [low, high] = [ends[0] / stepOf(decimals), ends[1] / stepOf(decimals)];
  return { product, key, within, decimals, low, high, wanted };
}

function givenFor({ values: { products } }: Document, product: string): Values {
  return isValues(products) && isValues(products[product]) ? products[product] : {};
}

function textOf(value: bigint, decimals: number): string {
  const text = formatDecimal(value, decimals);
  return decimals > 0 ? text.replace(/\.?0+$/, '') : text;
}

function valueOf({ within }: Pick<Seek, 'within'>, text: string): Json {
  return within ? { ...within.values, [within.key]: text } : text;
}

/** A variant's values with the key at the top of its range, which is the first to be tried. */
export function atFirstTrial(document: Document, seek: Seek): Values {
  const { products } = document.values;
  const values = {
    ...givenFor(document, seek.product),
    [seek.key]: valueOf(seek, textOf(seek.high, seek.decimals)),
  };
  return { ...document.values, products: { ...(isValues(products) && products), [seek.product]: values } };
}

/** A rate that has a pass-through is sought as the rate at which that starts. */
export function withValue(changes: Changes, seek: Seek, value: bigint): Changes {
  const { definitions } = changes;
  const { product, key, decimals } = seek;
  const [values, text] = [definitions.products[product] ?? {}, textOf(value, decimals)];
  const policy = isTracking(values[key]) ? values[key].tracks : undefined;
  const changed =
    typeof policy === 'string' && isPassThroughPolicy(policy) && !seek.within
      ? { policy: { ...definitions.policy, [policy]: { ...definitions.policy[policy], rate: text } } }
      : { products: { ...definitions.products, [product]: { ...values, [key]: valueOf(seek, text) } } };
  return { ...changes, definitions: { ...definitions, ...changed } };
}

/**
 * The value to try next, or nothing once the last trial is the answer. Income is nearly a straight line in a rate, so
 * it draws one through the last two trials, and keeps within the two nearest that lie on either side of the answer.
 */
export function nextValue({ low: least, wanted }: Seek, trials: readonly Trial[]): bigint | undefined {
  const missBy = ({ difference }: Trial): bigint => difference - wanted;
  const [first, second] = trials as [Trial, Trial?];
  if (!second) return least;
  let [low, high] = [second, first];
  for (const trial of trials.slice(2)) {
    if (trial.value <= low.value || trial.value >= high.value) continue;
    if (missBy(trial) > 0n === missBy(low) > 0n) low = trial;
    else high = trial;
  }
  const [before, last] = trials.slice(-2) as [Trial, Trial];
  const best = abs(missBy(low)) <= abs(missBy(high)) ? low : high;
  if (!isBetween(wanted, low, high) || abs(missBy(best)) <= 1n || high.value - low.value <= 1n)
    return best.value === last.value ? undefined : best.value;
  const rise = last.difference - before.difference;
  const guess =
    rise === 0n ? undefined : last.value - divideHalfEven(missBy(last) * (last.value - before.value), rise);
  const isSound =
    guess !== undefined && guess >= low.value && guess <= high.value && trials.length < MOST_GUESSES;
  return min(max(isSound ? guess : (low.value + high.value) / 2n, low.value + 1n), high.value - 1n);
}

function isBetween(wanted: Amount, a: Trial, b: Trial): boolean {
  return (a.difference - wanted) * (b.difference - wanted) <= 0n;
}

export function seekAnswer(seek: Seek, trials: readonly Trial[], currency: Currency): SeekAnswer {
  const { product, key, within, decimals, low, high, wanted } = seek;
  const [top, bottom] = trials as [Trial, Trial];
  const last = trials.at(-1) as Trial;
  const isFound = isBetween(wanted, bottom, top) || abs(last.difference - wanted) <= 1n;
  return {
    product,
    key: within ? `${key}.${within.key}` : key,
    between: [low, high].map((each) => textOf(each, decimals)),
    income_difference: formatAmount(wanted, currency),
    value: isFound ? textOf(last.value, decimals) : null,
    shown: textOf(last.value, decimals),
    difference: formatAmount(last.difference, currency),
    at_ends: [bottom, top].map(({ difference }) => formatAmount(difference, currency)),
    runs: trials.length,
  };
}
