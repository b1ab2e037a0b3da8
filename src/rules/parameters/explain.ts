import type { Instant } from '../../values/calendar/day.js';
import { formatRate, type Rate } from '../../values/money/rate.js';
import { versionName } from '../product.js';
import type { Derivation } from './derivation.js';
import { epochAt, ownValuesAt } from './epochs.js';
import { comparePoints, type TermsChange, type OwnHistory, type Point } from './history.js';
import { sourceRates, type Formula } from './rates.js';
import { stepAt } from './timeline.js';
import { isTracking, marginIn } from './values.js';

/** One rate in the chain from an account's terms back to the market. */
export interface Link {
  readonly kind: 'account' | 'product' | 'policy' | 'publication';
  /** The product's, the policy's or the series'; for an account's own value, the parameter's. */
  readonly name: string;
  readonly rate: Rate;
  readonly arithmetic: string;
  /** When its terms were set, or it was published. Null for a value that the account was opened with. */
  readonly at: Instant | null;
  /** The root of that setting or publication, if it has one. */
  readonly cause: number | null;
}

export interface RateSought {
  readonly product: string;
  readonly point: Point;
  readonly own: OwnHistory | null;
  readonly key: string;
  /** The value in force. */
  readonly rate: Rate;
}

export function explain(derivation: Derivation, { product, point, own, key, rate }: RateSought): Link[] {
  const ownValue = own ? (ownValuesAt(own, point)[key] ?? null) : null;
  const value = ownValue ?? epochAt(derivation.subjects.product.get(product), point)?.values[key];
  const settings =
    own && ownValue !== null
      ? own.settings
      : derivation.input.settings.filter(({ scope, subject }) => scope === 'product' && subject === product);
  const setting = settings.findLast((each) => each.key === key && comparePoints(each, point) <= 0);
  const place =
    ownValue === null
      ? ({ kind: 'product', name: product } as const)
      : ({ kind: 'account', name: key } as const);
  const link = { ...place, rate, ...decision(setting) };
  const epoch = epochAt(derivation.subjects.product.get(product), point);
  if (marginIn(ownValue) !== undefined && epoch?.rules !== undefined) {
    const usual = derivation.productTerms(epoch, epoch.rules).given(point)[key] as Rate;
    const margin = rate < usual ? `less ${formatRate(usual - rate)}` : `plus ${formatRate(rate - usual)}`;
    return [
      { ...link, arithmetic: `${product} at ${formatRate(usual)}% ${margin}` },
      ...explain(derivation, { product, point, own: null, key, rate: usual }),
    ];
  }
  if (!isTracking(value))
    return [{ ...link, arithmetic: value === undefined ? 'the default' : `set to ${formatRate(rate)}%` }];
  return through(derivation, derivation.rates.tracker(value), point, link, new Set());
}

function through(
  derivation: Derivation,
  formula: Formula,
  point: Point,
  link: Omit<Link, 'arithmetic'>,
  seen: Set<string>,
): Link[] {
  const { policy, terms, sources } = formula;
  const arithmetic = policy.describe?.(terms, sourceRates(formula, point)) ?? `by ${versionName(policy)}`;
  const behind = sources.flatMap(({ source, timeline }) =>
    named(derivation, source.name, stepAt(timeline, point).origin ?? point, seen),
  );
  return [{ ...link, arithmetic }, ...behind];
}

function named(derivation: Derivation, name: string, point: Point, seen: Set<string>): Link[] {
  const step = stepAt(derivation.rates.timeline(name), point);
  // Two sources may lead to the same place.
  const place = `${step.at} ${step.ordinal} ${name}`;
  if (seen.has(place)) return [];
  seen.add(place);
  const epochs = derivation.subjects.policy.get(name);
  const epoch = epochAt(epochs, point) ?? epochs?.[0];
  const { rate } = step;
  if (!epoch)
    return [
      { kind: 'publication', name, rate, arithmetic: `published at ${formatRate(rate)}%`, ...decision(step) },
    ];
  return through(
    derivation,
    derivation.rates.formula(epoch),
    point,
    { kind: 'policy', name, rate, ...decision(epoch) },
    seen,
  );
}

function decision(change: TermsChange | undefined): Pick<Link, 'at' | 'cause'> {
  return { at: change?.at ?? null, cause: change?.cause ?? null };
}
