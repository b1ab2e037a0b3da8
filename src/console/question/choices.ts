/** What the what-if form offers to change in a bank. Each choice is a key of a variant, in words. */

import type { RecordedRulebook } from '../../core/bank.js';
import { words } from '../../operations/wording/figures.js';
import { kindsFor } from '../../rules/kinds.js';
import { endOf } from '../../rules/parameters/history.js';
import { isTracking } from '../../rules/parameters/values.js';
import { roleOf } from '../../scenario/generator/plan.js';
import type { Instant } from '../../values/calendar/day.js';
import type { Values } from '../../values/json.js';

export interface Choice {
  /** Its path, with dots. */
  readonly value: string;
  readonly label: string;
  readonly path: readonly string[];
  /** What stands around it today, for one part of a rate that tracks. */
  readonly around?: Values | undefined;
}

export interface Offer {
  readonly series: readonly string[];
  readonly changes: readonly Choice[];
  /** Those of the changes that can be sought. */
  readonly rates: readonly Choice[];
}

const LENGTHS = { fixed_months: 'months of a new fix', term_months: 'months of a new term' };

function choice(subject: string, label: string, path: readonly string[], around?: Values): Choice {
  return { value: path.join('.'), label: `${subject}: ${label}`, path, around };
}

export function offerOf(
  { parameters, catalogue, currency, publications }: RecordedRulebook,
  now: Instant,
): Offer {
  const series = [...new Set(publications.map((each) => each.series))];
  const hasSeveral = series.length > 1;
  const rates: Choice[] = [];
  const ofProducts = parameters.products(endOf(now)).flatMap((name) => {
    const version = parameters.rulesOf(name, endOf(now), null) ?? '';
    const rules = catalogue.product(version);
    const keys = Object.keys(rules?.parameters(kindsFor(currency)) ?? {});
    const own = ratesOf(name, keys, parameters.valuesOf('product', name, endOf(now)));
    rates.push(...own);
    if (roleOf(version) === 'swap') return own;
    const under = (section: string, labels: Readonly<Record<string, string | false>>): Choice[] =>
      Object.entries(labels).flatMap(([key, label]) =>
        label ? choice(name, label, [section, name, key]) : [],
      );
    const isLoan = roleOf(version) === 'loan';
    return [
      ...own,
      ...under('products', Object.fromEntries(Object.entries(LENGTHS).filter(([key]) => keys.includes(key)))),
      ...(series.length === 0
        ? []
        : under('pass_through', {
            up: 'pass-through, % of each move',
            down: 'pass-through of a fall, if it differs, %',
            floor: 'floor of its pass-through, %',
            series: hasSeveral && 'series that it passes through',
          })),
      ...under('behaviour', {
        prepayment: isLoan && 'prepayment, % a year',
        attrition: !isLoan && 'attrition, % a year',
        retention: rules?.dealEnds !== undefined && 'retention when a deal ends, %',
      }),
      choice(name, 'growth, % a year', ['balance_sheet', name]),
    ];
  });
  // A case has boxes of its own for one shift.
  const ofSeries = (hasSeveral ? series : []).flatMap((name) => [
    choice(name, 'shift, in points', ['market', name, 'shift']),
    choice(name, 'months of its ramp', ['market', name, 'over']),
  ]);
  return { series, changes: [...ofProducts, ...ofSeries], rates };
}

function ratesOf(product: string, keys: readonly string[], standing: Values): Choice[] {
  return keys
    .filter((key) => /(^|_)rate$/.test(key))
    .flatMap((key) => {
      const [value, path, name] = [standing[key], ['products', product, key], words(key)];
      const whole = choice(product, `${name}, %`, path);
      if (!isTracking(value)) return whole;
      const followed = value.tracks as string;
      return [
        whole,
        choice(product, `${name}'s spread over ${followed}, in points`, [...path, 'spread'], value),
        choice(product, `${name}'s share of ${followed}, %`, [...path, 'share'], value),
      ];
    });
}
