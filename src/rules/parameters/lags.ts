import type { Values } from '../../values/json.js';
import { Memo } from '../../values/memo.js';
import type { Derivation } from './derivation.js';
import type { Formula } from './rates.js';
import { problemsFrom, trackingIn } from './values.js';

type OfSource = (name: string) => readonly number[];

/** The days after a publication or setting at which a derived rate may move: the sums along chains of lags. */
export class Lags {
  readonly #derivation: Derivation;
  readonly #byName = new Memo<string, readonly number[]>();
  readonly #visiting = new Set<string>();
  readonly #shared: readonly number[];

  constructor(derivation: Derivation) {
    this.#derivation = derivation;
    const { policy, product, treasury } = derivation.subjects;
    const epochs = [...product.values(), ...treasury.values()].flat();
    this.#shared = distinct([
      ...[...policy.keys()].flatMap((name) => this.#ofName(name)),
      ...epochs.flatMap(({ values }) => this.#ofValues(values)),
    ]);
  }

  days(own: Values = {}): number[] {
    return distinct([...this.#shared, ...this.#ofValues(own)]).filter((days) => days > 0);
  }

  /** The lags written in an account's own values, without those of the policies that they track. */
  written(own: Values): number[] {
    return distinct(this.#ofValues(own, () => [0])).filter((days) => days > 0);
  }

  #ofValues(values: Values, ofSource?: OfSource): number[] {
    const trackers = Object.values(values).flatMap(trackingIn);
    return trackers.flatMap((each) => this.#ofFormula(() => this.#derivation.rates.tracker(each), ofSource));
  }

  #ofName(name: string): readonly number[] {
    if (this.#visiting.has(name)) return [0];
    return this.#byName.get(name, () => {
      const { subjects, rates } = this.#derivation;
      this.#visiting.add(name);
      const epochs = subjects.policy.get(name) ?? [];
      const days = epochs.flatMap((epoch) => this.#ofFormula(() => rates.formula(epoch)));
      this.#visiting.delete(name);
      return distinct([0, ...days]);
    });
  }

  /** A formula that cannot be read has no lags: whatever uses it is blocked, and says why. */
  #ofFormula(read: () => Formula, ofSource: OfSource = (name) => this.#ofName(name)): number[] {
    let sources: Formula['sources'] = [];
    problemsFrom(() => ({ sources } = read()));
    return sources.flatMap(({ source: { name, risesAfterDays = 0, cutsAfterDays = 0, daysAgo = 0 } }) =>
      ofSource(name).flatMap((before) =>
        [0, risesAfterDays, cutsAfterDays].map((lag) => before + lag + daysAgo),
      ),
    );
  }
}

function distinct(days: readonly number[]): number[] {
  return [...new Set(days)].sort((a, b) => a - b);
}
