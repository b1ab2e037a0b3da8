/** What would go wrong with a bank's settings, found before any account meets it. */

import { formatDay } from '../../values/calendar/day.js';
import type { Kind } from '../catalogue.js';
import type { Problem } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { Memo } from '../../values/memo.js';
import { tracking } from '../policies/tracking.js';
import type { Policy } from '../policy.js';
import type { Derivation } from './derivation.js';
import { epochAt, rulesIn, type Epoch } from './epochs.js';
import type { Point } from './history.js';
import type { Formula } from './rates.js';
import { SERVICE_MAY_SET, serviceLimitProblems } from './service-limits.js';
import { indexAt } from './timeline.js';
import { BadValues, placed, problemsFrom, replaceTracking, under, unknownKeys } from './values.js';

export class Checks {
  readonly #derivation: Derivation;
  readonly #keys = new Memo<string, readonly string[]>();
  readonly #versionsAhead = new Memo<Epoch, readonly Epoch[]>();

  constructor(derivation: Derivation) {
    this.#derivation = derivation;
  }

  all(): Problem[] {
    const { policy, product, treasury } = this.#derivation.subjects;
    return [
      ...[...policy].flatMap(([name, epochs]) => under(['policy', name], this.#policy(name, epochs))),
      ...under(
        ['treasury'],
        this.#across(treasury.get('') ?? [], (epoch) => this.#treasury(epoch)),
      ),
      ...[...product].flatMap(([name, epochs]) => under(['products', name], this.#product(name, epochs))),
    ];
  }

  own(product: string, point: Point, own: Values): Problem[] {
    const { subjects, input } = this.#derivation;
    const epoch = epochAt(subjects.product.get(product), point);
    if (epoch?.rules === undefined)
      return [{ path: ['product'], message: `there is no product "${product}"` }];
    const ownRules = rulesIn(own.rules);
    const rules = ownRules ?? epoch.rules;
    if (!input.catalogue.product(rules)) return [this.#unknownRules(rules, 'product')];
    const keys = this.#keysOf(product);
    const known = ownRules
      ? [...new Set([...keys, ...Object.keys(this.#derivation.declared(rules).shape)])]
      : keys;
    const present = this.#terms(epoch, rules, point, own);
    const values = present.length > 0 || ownRules ? present : this.#underLaterVersions(product, epoch, own);
    return [...this.#move(epoch.rules, rules), ...unknownKeys(own, known), ...values];
  }

  /** An account keeps its own values when its product moves on, so each version ahead must read them too. */
  #underLaterVersions(product: string, from: Epoch, own: Values): Problem[] {
    const ahead = this.#versionsAhead.get(from, () => {
      const epochs = this.#derivation.subjects.product.get(product) ?? [];
      const first = epochs.indexOf(from);
      return epochs.filter(({ rules }, index) => index > first && rules !== epochs[index - 1]?.rules);
    });
    return ahead.flatMap((epoch) =>
      // A version that this build lacks is the product's problem, not each account's.
      epoch.rules !== undefined && this.#derivation.input.catalogue.product(epoch.rules)
        ? this.#terms(epoch, epoch.rules, epoch, own).map(({ path, message }) => ({
            path,
            message: `${message} (from ${this.#dayOf(epoch)})`,
          }))
        : [],
    );
  }

  /** Each problem once, with the day that it begins unless it is there from the first. */
  #across(epochs: readonly Epoch[], check: (epoch: Epoch) => readonly Problem[]): Problem[] {
    const found = new Map<string, Problem>();
    for (const epoch of epochs) {
      for (const { path, message } of check(epoch)) {
        const identity = JSON.stringify([path, message]);
        const since = epoch === epochs[0] ? '' : ` (from ${this.#dayOf(epoch)})`;
        if (!found.has(identity)) found.set(identity, { path, message: message + since });
      }
    }
    return [...found.values()];
  }

  #policy(name: string, epochs: readonly Epoch[]): Problem[] {
    const { input, rates, series } = this.#derivation;
    if (series.has(name)) return [{ path: [], message: 'is also the name of a market series' }];
    const versionOf = ({ rules }: Epoch): Policy | undefined =>
      rules === undefined ? tracking : input.catalogue.policy(rules);
    const keys = epochs
      .flatMap((epoch) => versionOf(epoch) ?? [])
      .flatMap((each) => Object.keys(rates.shape(each)));
    const { failure } = rates.timeline(name);
    const problems = this.#across(epochs, (epoch) => {
      if (!versionOf(epoch)) return [this.#unknownRules(epoch.rules, 'policy')];
      return [
        ...unknownKeys(epoch.values, [...new Set(['rules', ...keys])]),
        ...problemsFrom(() => this.#requireSources(rates.formula(epoch), epoch)),
      ];
    });
    if (problems.length > 0 || !failure) return problems;
    return [{ path: [], message: failure.reason.replace(`policy ${name}: `, '') }];
  }

  #treasury(epoch: Epoch): Problem[] {
    const parsing = problemsFrom(() => this.#derivation.treasuryTerms(epoch).at(epoch, null));
    const values = parsing.length > 0 ? parsing : this.#tracked(epoch.values, epoch);
    return [...unknownKeys(epoch.values, ['cash_rate']), ...values];
  }

  /** A product may leave a value to its accounts only if it always has, since only then must each have its own. */
  #product(name: string, epochs: readonly Epoch[]): Problem[] {
    let left: readonly string[] | undefined;
    return this.#across(epochs, (epoch) => {
      const { rules, values } = epoch;
      if (rules === undefined || !this.#derivation.input.catalogue.product(rules)) {
        return [this.#unknownRules(rules, 'product')];
      }
      const problems = this.#terms(epoch, rules, epoch, null);
      const lacking = problems.flatMap(({ path: [key] }) =>
        typeof key === 'string' && values[key] === undefined ? key : [],
      );
      left = lacking.filter((key) => left?.includes(key) ?? true);
      const wrong = problems.filter(({ path }) => !left?.includes(String(path[0])));
      const terms = wrong.length === 0 && left.length > 0 ? this.#tracked(values, epoch) : wrong;
      return [
        ...this.#move(epochs[indexAt(epochs, epoch) - 1]?.rules ?? rules, rules),
        ...unknownKeys(values, [...this.#keysOf(name), SERVICE_MAY_SET]),
        ...(this.#derivation.input.catalogue.product(rules)?.accountOnly ?? [])
          .filter((key) => values[key] !== undefined)
          .map((key) => ({ path: [key], message: 'is for an account to have, not its product' })),
        ...serviceLimitProblems(values, this.#keysOf(name)),
        ...terms,
      ];
    });
  }

  /** Unrelated rules cannot answer an account's continuations, nor start their own, unless written to. */
  #move(from: string, to: string): Problem[] {
    const { catalogue } = this.#derivation.input;
    const [before, after] = [catalogue.product(from), catalogue.product(to)];
    if (!before || !after || before.name === after.name || 'changeVersion' in after) return [];
    if (!('resume' in before || 'resume' in after)) return [];
    return [{ path: ['rules'], message: `accounts cannot move from ${from} to ${to}` }];
  }

  #terms(epoch: Epoch, rules: string, point: Point, own: Values | null): readonly Problem[] {
    return problemsFrom(() => {
      const terms = this.#derivation.productTerms(epoch, rules).at(point, own);
      const tracked = this.#tracked(own ?? epoch.values, point);
      if (tracked.length > 0) throw new BadValues(tracked);
      const fault = this.#derivation.input.catalogue.product(rules)?.check?.(terms);
      if (fault) throw new Error(fault);
    });
  }

  #tracked(values: Values, point: Point): Problem[] {
    const check = (each: Values, path: Problem['path']): null => {
      placed(path, () => this.#requireSources(this.#derivation.rates.tracker(each), point));
      return null;
    };
    return Object.entries(values).flatMap(([key, value]) =>
      typeof value === 'object' ? problemsFrom(() => replaceTracking(value, check, [key])) : [],
    );
  }

  /** By day, since a series that starts on the bank's first date is published at noon. */
  #requireSources({ sources }: Formula, point: Point): void {
    const { subjects, series, input } = this.#derivation;
    for (const { source } of sources) {
      const [first] = subjects.policy.get(source.name) ?? series.get(source.name) ?? [];
      if (first && first.at > point.at && input.calendar.dayOf(first.at) > input.calendar.dayOf(point.at)) {
        throw new Error(
          `"${source.name}" has no value by ${this.#dayOf(point)}; its first is on ${this.#dayOf(first)}`,
        );
      }
    }
  }

  /** Versions run side by side, so a product may hold the keys of any that it ever uses. */
  #keysOf(product: string): readonly string[] {
    return this.#keys.get(product, () => {
      const { subjects, input } = this.#derivation;
      const versions = (subjects.product.get(product) ?? []).flatMap(({ rules }) =>
        rules !== undefined && input.catalogue.product(rules) ? [this.#derivation.declared(rules)] : [],
      );
      return [...new Set(['rules', ...versions.flatMap(({ shape }) => Object.keys(shape))])];
    });
  }

  #unknownRules(rules: string | undefined, kind: Kind): Problem {
    const names = this.#derivation.input.catalogue.names(kind).join(', ');
    const fault =
      rules === undefined ? 'is required' : `"${rules}" is not a version in this build or its plugins`;
    return { path: ['rules'], message: `${fault}; there are ${names}` };
  }

  #dayOf({ at }: Point): string {
    return formatDay(this.#derivation.input.calendar.dayOf(at));
  }
}
