/** What the reader of a comparison must know of a variant's terms, and from which day it matters. */

import type { RecordedRulebook } from '../../core/bank.js';
import type { SettingRow } from '../../core/blueprint.js';
import { endOf } from '../../rules/parameters/history.js';
import { problemsFrom } from '../../rules/parameters/values.js';
import { formatDay, type Instant } from '../../values/calendar/day.js';
import { isValues } from '../../values/json.js';
import { formatRate, type Rate } from '../../values/money/rate.js';
import type { Caution } from './origin.js';
import type { Cohort, Outlook } from './outlook.js';
import type { Changed } from './reach.js';
import { wordChanged } from './wording.js';

type Dated = Changed & { readonly at: Instant };

/** The source's decisions still come when they are due, and each ends a change of the variant's to the same thing. */
export function overwritten(outlook: Outlook, changed: readonly Dated[]): Caution[] {
  const { bank, now, settings, ownSettings, commands } = outlook;
  const placeOf = ({ scope, subject, key }: Changed): string => JSON.stringify([scope, subject, key]);
  const places = new Set(changed.map(placeOf));
  const isAhead = (each: Dated): boolean => each.at > now && places.has(placeOf(each));
  const decided = [...settings, ...ownSettings].filter(isAhead);
  const commanded = commands.flatMap(changedBy).filter(isAhead);
  const cautions = changed.flatMap((mine): Caution[] => {
    const later = (each: Dated): boolean => each.at > mine.at && placeOf(each) === placeOf(mine);
    const firstOf = (some: readonly Dated[]): Instant =>
      some.filter(later).reduce((least, { at }) => Math.min(least, at), Infinity);
    // At one instant, the variant's setting comes after the source's, and a scenario's command after both.
    const again = firstOf(changed);
    const ends = Math.min(...[firstOf(decided)].filter((at) => at < again), firstOf(commanded));
    if (ends > again || ends === Infinity) return [];
    const day = bank.calendar.dayOf(ends);
    const text = `${wordChanged(mine)} is as given only until ${formatDay(day)}, when the source's own decision replaces it`;
    return [{ day, text }];
  });
  return [...new Map(cautions.map((each) => [each.text, each])).values()];
}

function changedBy({ at, command, input }: Outlook['commands'][number]): Dated[] {
  const keysIn = (scope: SettingRow['scope'], subject: string, values: unknown): Dated[] =>
    Object.keys(values ?? {}).map((key) => ({ at, scope, subject, key }));
  const named = (scope: SettingRow['scope'], subjects: unknown): Dated[] =>
    Object.entries(subjects ?? {}).flatMap(([subject, values]) => keysIn(scope, subject, values));
  const settings = command === 'setting' ? [input] : command === 'apply' ? [input.settings ?? []].flat() : [];
  return [
    ...(command === 'apply'
      ? [
          ...named('product', input.products),
          ...named('policy', input.policy),
          ...keysIn('treasury', '', input.treasury),
        ]
      : []),
    ...settings.filter(isValues).flatMap(({ key, ...setting }): Dated[] => {
      const scope = (['product', 'policy', 'account'] as const).find((each) => each in setting);
      const subject = scope ? setting[scope] : '';
      return typeof key === 'string' && typeof subject === 'string'
        ? [{ at, scope: scope ?? 'treasury', subject, key }]
        : [];
    }),
  ];
}

/** The first day on which each product has a rate below zero, for any of its accounts. */
export function belowZero(
  rulebook: RecordedRulebook,
  cohorts: readonly Cohort[],
  now: Instant,
  until: Instant,
): Caution[] {
  const { parameters, calendar, settings, publications } = rulebook;
  const lags = new Set([0, ...cohorts.flatMap(({ own }) => parameters.lagDays(own))]);
  const decided = [...new Set([...settings, ...publications].map(({ at }) => at))];
  const moves = [...lags].flatMap((days) =>
    decided.map((at) => (days === 0 ? at : calendar.addDays(at, days))),
  );
  const found = new Map<string, Caution>();
  for (const at of new Set([
    now,
    ...moves.filter((each) => each > now && each < until).sort((a, b) => a - b),
  ])) {
    const point = endOf(at);
    for (const { product, own } of cohorts) {
      if (found.has(product)) continue;
      const history = { opening: JSON.stringify(own), settings: [] };
      const rules = parameters.rulesOf(product, point, history) ?? '';
      let rate: Rate | undefined;
      // Terms that cannot be read stop the run, which then says why.
      problemsFrom(() => (rate = negativeIn(parameters.terms(product, rules, point, history))));
      if (rate === undefined) continue;
      const day = calendar.dayOf(at);
      const text = `a rate of ${product} goes below zero, to ${formatRate(rate)}% on ${formatDay(day)}, so that interest runs the other way. A floor would stop it`;
      found.set(product, { day, text });
    }
  }
  return [...found.values()];
}

function negativeIn(terms: unknown, key = ''): Rate | undefined {
  if (typeof terms === 'bigint') return terms < 0n && key.endsWith('rate') ? terms : undefined;
  if (typeof terms !== 'object' || terms === null) return undefined;
  return Object.entries(terms)
    .map(([each, value]) => negativeIn(value, each))
    .find((rate) => rate !== undefined);
}
