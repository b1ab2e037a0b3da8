import type { Catalogue } from '../rules/catalogue.js';
import { InvalidInput } from '../values/errors.js';
import type { Values } from '../values/json.js';
import { pinned, settingsOf } from '../rules/parameters/definitions.js';
import { comparePoints, endOf, type Change, type Setting } from '../rules/parameters/history.js';
import { Parameters } from '../rules/parameters/parameters.js';
import { under } from '../rules/parameters/values.js';
import { pointAt } from './agenda.js';
import type { Scenario } from './scenario.js';

export interface History {
  readonly parameters: Parameters;
  /** Each point from the start on at which some account's terms may change. */
  readonly changes: readonly Change[];
  readonly accountSettings: readonly Setting[];
}

/** A scenario's publications and settings, placed in order and checked as a bank would check them. */
export function historyOf(scenario: Scenario, catalogue: Catalogue, nextCause: () => number): History {
  const { currency, calendar, openings } = scenario;
  const start = calendar.startOf(scenario.start);
  const publications = scenario.publications
    .map((row, index) => ({ ...row, ...pointAt(row.at, 'publication', index), cause: nextCause() }))
    .sort(comparePoints);
  const dated = scenario.settings
    .map((row, index) => ({
      ...pinned(row, catalogue),
      ...pointAt(row.at, 'setting', index),
      cause: nextCause(),
    }))
    .sort(comparePoints);
  const defined = settingsOf(scenario.definitions, catalogue).map((each) => ({
    ...each,
    ...pointAt(start, 'day'),
    cause: null,
  }));
  const settings = [...defined, ...dated.filter(({ scope }) => scope !== 'account')];
  const accountSettings = dated.filter(({ scope }) => scope === 'account');
  const parameters = new Parameters({ currency, calendar, catalogue, settings, publications });

  const problems = [
    ...parameters.problems(),
    ...[...dated, ...scenario.payments].flatMap(({ at }) =>
      at < start ? [{ path: [], message: 'a setting or payment is before the start' }] : [],
    ),
    ...accountSettings.flatMap(({ subject }) =>
      openings.some(({ account }) => account === subject)
        ? []
        : [{ path: ['settings'], message: `there is no account "${subject}"` }],
    ),
  ];
  const lags = new Set(parameters.lagDays());
  for (const { account, product, at, own } of openings) {
    let values: Values = {};
    const later = accountSettings.filter(({ subject }) => subject === account);
    for (const change of [
      { at, given: own, key: '' },
      ...later.map((each) => ({ at: each.at, given: { [each.key]: each.value }, key: each.key })),
    ]) {
      values = { ...values, ...change.given };
      const point = endOf(change.at);
      const found =
        change.at > at
          ? parameters.settingProblems(product, point, values, change.key)
          : parameters.ownProblems(product, point, values);
      problems.push(...under(['accounts', account], found));
      for (const days of parameters.lagDays(values)) lags.add(days);
    }
  }
  if (problems.length > 0) throw InvalidInput.of(problems);

  const lagEnds = [...publications, ...settings].flatMap(({ at, cause }) =>
    [...lags].map((days) => ({ ...pointAt(calendar.addDays(at, days), 'lag'), cause })),
  );
  const changes = [...publications, ...dated, ...lagEnds].filter(({ at }) => at >= start);
  return { parameters, changes, accountSettings };
}
