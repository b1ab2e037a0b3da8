import { BusinessDays } from '../../values/calendar/business-days.js';
import { parseDay, type Day } from '../../values/calendar/day.js';
import type { Problem } from '../../values/errors.js';
import { Memo } from '../../values/memo.js';
import { readWith } from '../../values/fields.js';
import type { Values } from '../../values/json.js';
import { parseStoredRate, type Rate } from '../../values/money/rate.js';
import { kindsFor, type ProductKinds } from '../kinds.js';
import type { Terms } from '../product.js';
import { Derivation, type ParametersInput } from './derivation.js';
import { epochAt, NO_VALUES, ownRulesAt, rulesIn, type Epoch } from './epochs.js';
import { explain, type Link } from './explain.js';
import type { OwnHistory, Point, RecordedScope } from './history.js';
import { Lags } from './lags.js';
import { Checks } from './problems.js';
import { RateLimit } from './rate-limit.js';
import type { TermsHistory } from './terms.js';
import { Cursor, indexAt, stepAt } from './timeline.js';

export type { Link };

/** A product's epochs, and the last of its histories to be asked for. Nearly every look-up is like the one before. */
interface ProductEpochs {
  readonly product: string;
  readonly epochs: readonly Epoch[];
  readonly cursor: Cursor;
  read: { readonly epoch: Epoch; readonly rules: string; readonly history: TermsHistory } | undefined;
}

const knownKinds = new Memo<string, Record<'stored' | 'proposed', ProductKinds>>();

/** Every parameter's value at any point, derived from the settings and publications at or before it. */
export class Parameters {
  readonly #derivation: Derivation;
  readonly #checks: Checks;
  readonly #rateLimit: RateLimit;
  #lags: Lags | undefined;
  #businessDays: BusinessDays | undefined;
  readonly #products = new Map<string, ProductEpochs>();
  #latest: ProductEpochs | undefined;

  constructor(input: ParametersInput) {
    const { currency, bank } = input;
    const { stored, proposed } = knownKinds.get(`${currency.code} ${currency.decimals} ${bank}`, () => {
      const kinds = kindsFor(currency, bank);
      // The limit on rates is for what is being proposed. What a bank has already accepted must go on running.
      return { proposed: kinds, stored: { ...kinds, rate: readWith(parseStoredRate) } };
    });
    this.#derivation = new Derivation(input, stored);
    this.#checks = new Checks(new Derivation(input, proposed));
    this.#rateLimit = new RateLimit(this.#derivation);
  }

  /** The version that an account should be on. Undefined where there is no such product yet. */
  rulesOf(product: string, point: Point, own: OwnHistory | null): string | undefined {
    const epoch = epochIn(this.#epochsOf(product), point);
    return epoch && ((own && ownRulesAt(own, point)) ?? epoch.rules);
  }

  /**
   * The terms as one version reads them. With no own values, it is the same frozen object until something
   * changes. Throws where this build lacks the rules or the values do not parse. Tracking rates are looked up at `ratesAt`.
   */
  terms(product: string, rules: string, point: Point, own: OwnHistory | null, ratesAt = point): Terms {
    const history = this.#history(product, rules, point);
    if (!own) return history.at(ratesAt, null);
    const terms = history.forAccount(own, point, ratesAt);
    // Freezing them would cost more than this copy, and only a plugin might change them.
    return this.#derivation.input.catalogue.hasPlugins ? { ...terms } : terms;
  }

  /** A product's own terms, without any that it leaves to its accounts. */
  productTerms(product: string, point: Point): Terms {
    return this.#history(product, this.rulesOf(product, point, null) ?? '', point).given(point);
  }

  /** What the bank's own net cash earns or costs. */
  treasuryRate(point: Point): Rate {
    const epoch = epochAt(this.#derivation.subjects.treasury.get(''), point);
    return epoch ? (this.#derivation.treasuryTerms(epoch).at(point, null).cash_rate as Rate) : 0n;
  }

  /** The kind of each ledger account that has been declared. A kind never changes, so this needs no point. */
  chart(): Values {
    return this.#derivation.subjects.ledger.get('')?.at(-1)?.values ?? NO_VALUES;
  }

  /** They are only ever added, for days that are still to come, so these need no point. */
  holidays(): Day[] {
    const dates = this.#derivation.subjects.calendar.get('')?.at(-1)?.values.holidays ?? [];
    return (dates as readonly string[]).map(parseDay);
  }

  businessDays(): BusinessDays {
    return (this.#businessDays ??= new BusinessDays(this.holidays()));
  }

  /** Of a market series or a policy. */
  rateOf(name: string, point: Point): Rate {
    return stepAt(this.#derivation.rates.timeline(name), point).rate;
  }

  /** Each market series that has a rate by a point, with that rate. */
  series(point: Point): [name: string, rate: Rate][] {
    const begun = [...this.#derivation.series].filter(
      ([, publications]) => indexAt(publications, point) >= 0,
    );
    return begun.map(([name]) => [name, this.rateOf(name, point)]);
  }

  products(point: Point): string[] {
    const names = [...this.#derivation.subjects.product.keys()];
    return names.filter((name) => this.rulesOf(name, point, null) !== undefined).sort();
  }

  /** As they were written. */
  valuesOf(scope: RecordedScope, subject: string, point: Point): Values {
    return epochAt(this.#derivation.subjects[scope].get(subject), point)?.values ?? NO_VALUES;
  }

  /** Every number of days after a publication or setting at which a rate may move, with any that `own` adds. */
  lagDays(own?: Values): number[] {
    return (this.#lags ??= new Lags(this.#derivation)).days(own);
  }

  /** The lags that an account's own values add to whatever they track. */
  ownLagDays(own: Values): number[] {
    return (this.#lags ??= new Lags(this.#derivation)).written(own);
  }

  /** The chain from a rate in force back to what decided it. Empty where the terms have no such rate. */
  explain(product: string, rules: string, point: Point, own: OwnHistory | null, key = 'rate'): Link[] {
    const rate = (
      own ? this.terms(product, rules, point, own) : this.#history(product, rules, point).given(point)
    )[key];
    return typeof rate === 'bigint' ? explain(this.#derivation, { product, point, own, key, rate }) : [];
  }

  /** What is wrong at any point where settings change. */
  problems(): Problem[] {
    return [...this.#checks.all(), ...this.#rateLimit.all()];
  }

  /** What is wrong with an account's own values, over its product's at that point. */
  ownProblems(product: string, point: Point, own: Values): Problem[] {
    return [...this.#checks.own(product, point, own), ...this.#rateLimit.of(own, point)];
  }

  /** Where the tracking rates among an account's own values pass the limit, after that point. */
  ownRateProblems(point: Point, own: Values): Problem[] {
    return this.#rateLimit.of(own, point);
  }

  /** As `ownProblems`, for an account that is already open and has just had `key` set, which must also be able to take effect. */
  settingProblems(product: string, point: Point, own: Values, key: string, moreMayFollow = false): Problem[] {
    const problems = this.ownProblems(product, point, own);
    if (problems.length > 0) return problems;
    const rules = rulesIn(own.rules) ?? this.rulesOf(product, point, null) ?? '';
    const terms = this.#history(product, rules, point).at(point, own);
    const { catalogue, calendar } = this.#derivation.input;
    const day = moreMayFollow ? undefined : calendar.dayOf(point.at);
    const message = catalogue.product(rules)?.checkSetting?.(key, terms, day);
    return message ? [{ path: [key], message }] : [];
  }

  #history(product: string, rules: string, point: Point): TermsHistory {
    const known = this.#epochsOf(product);
    const epoch = epochIn(known, point);
    if (!epoch) throw new Error(`there is no product "${product}"`);
    if (known.read?.epoch !== epoch || known.read.rules !== rules)
      known.read = { epoch, rules, history: this.#derivation.productTerms(epoch, rules) };
    return known.read.history;
  }

  #epochsOf(product: string): ProductEpochs {
    if (this.#latest?.product === product) return this.#latest;
    let known = this.#products.get(product);
    if (!known) {
      const epochs = this.#derivation.subjects.product.get(product) ?? [];
      known = { product, epochs, cursor: new Cursor(epochs), read: undefined };
      if (epochs.length > 0) this.#products.set(product, known);
    }
    return (this.#latest = known);
  }
}

function epochIn({ epochs, cursor }: ProductEpochs, point: Point): Epoch | undefined {
  const index = cursor.indexAt(point);
  return index < 0 ? undefined : epochs[index];
}
