/** Whom each of a variant's changes reaches: the accounts whose terms follow what it changes, and the treasury. */

import type { RecordedRulebook } from '../../core/bank.js';
import { kindsFor } from '../../rules/kinds.js';
import type { UndatedSetting } from '../../rules/parameters/definitions.js';
import { Derivation } from '../../rules/parameters/derivation.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Formula } from '../../rules/parameters/rates.js';
import { marginIn, problemsFrom, trackingIn } from '../../rules/parameters/values.js';
import type { Instant } from '../../values/calendar/day.js';
import { entryOf } from '../../values/collections.js';
import type { Json } from '../../values/json.js';
import type { Cohort } from './outlook.js';

/** A setting; or with the scope `market`, a series. */
export type Changed = Pick<UndatedSetting, 'subject' | 'key'> & {
  readonly scope: UndatedSetting['scope'] | 'market';
};

export class Reach {
  readonly #rulebook: RecordedRulebook;
  readonly #derivation: Derivation;
  readonly #now: Instant;
  readonly #followed = new Map<Cohort | 'treasury', Set<string>>();

  /** The rulebook is the variant's, with its changes made. */
  constructor(rulebook: RecordedRulebook, now: Instant) {
    this.#rulebook = rulebook;
    this.#derivation = new Derivation(rulebook, kindsFor(rulebook.currency, 'fork'));
    this.#now = now;
  }

  toTreasury({ scope, subject }: Changed): boolean {
    if (scope !== 'market' && scope !== 'policy') return scope === 'treasury';
    return this.#follows('treasury', subject, () => this.#valuesOf('treasury', '').map(([, value]) => value));
  }

  toCohort({ scope, subject, key }: Changed, cohort: Cohort): boolean {
    if (scope === 'treasury') return false;
    if (scope === 'account') return subject === cohort.account;
    if (scope === 'product') return subject === cohort.product && takesProducts(cohort, key);
    return this.#follows(cohort, subject, () => [
      cohort.own,
      ...this.#valuesOf('product', cohort.product).flatMap(([each, value]) =>
        takesProducts(cohort, each) ? [value] : [],
      ),
    ]);
  }

  #follows(who: Cohort | 'treasury', name: string, values: () => Json[]): boolean {
    return entryOf(this.#followed, who, () => this.#followedBy(values())).has(name);
  }

  /** The series and policies that the tracking rates in `values` follow at any time, directly or through others. */
  #followedBy(values: Json): Set<string> {
    const { rates, subjects } = this.#derivation;
    const names = new Set<string>();
    const add = (read: () => Formula): unknown =>
      problemsFrom(() => read().sources.forEach(({ source }) => names.add(source.name)));
    for (const each of trackingIn(values)) add(() => rates.tracker(each));
    for (const name of names)
      for (const epoch of subjects.policy.get(name) ?? []) add(() => rates.formula(epoch));
    return names;
  }

  /** Each value that it has now, or will have. */
  #valuesOf(scope: 'product' | 'treasury', subject: string): [key: string, value: Json][] {
    const { parameters, settings } = this.#rulebook;
    const ahead = settings.filter(
      (each) => each.at > this.#now && each.scope === scope && each.subject === subject,
    );
    return [
      ...Object.entries(parameters.valuesOf(scope, subject, endOf(this.#now))),
      ...ahead.map(({ key, value }): [string, Json] => [key, value]),
    ];
  }
}

/** An own `rate: { margin }` is added to the product's rate, and so follows it. */
function takesProducts({ own }: Cohort, key: string): boolean {
  const value = Object.hasOwn(own, key) ? (own[key] ?? null) : null;
  return value === null || (key === 'rate' && marginIn(value) !== undefined);
}
