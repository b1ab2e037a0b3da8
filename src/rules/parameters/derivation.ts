/** A bank's settings and publications, indexed for the look-ups, checks and explanations built on them. */

import type { Calendar } from '../../values/calendar/calendar.js';
import { listOf } from '../../values/collections.js';
import type { Currency } from '../../values/money/amount.js';
import type { Catalogue } from '../catalogue.js';
import type { BankKind, ProductKinds } from '../kinds.js';
import { Memo } from '../../values/memo.js';
import type { Product } from '../product.js';
import { epochsOf, type Epoch } from './epochs.js';
import type { Publication, RecordedScope, Setting } from './history.js';
import { Rates } from './rates.js';
import { Declared, Readers, TermsHistory } from './terms.js';

export interface ParametersInput {
  readonly currency: Currency;
  readonly calendar: Calendar;
  readonly catalogue: Catalogue;
  /** Default: a simulation. */
  readonly bank?: BankKind;
  /** Of treasury, policy and product scope, in point order. */
  readonly settings: readonly Setting[];
  /** In point order. */
  readonly publications: readonly Publication[];
}

export class Derivation {
  readonly input: ParametersInput;
  readonly series: ReadonlyMap<string, readonly Publication[]>;
  readonly subjects: Readonly<Record<RecordedScope, ReadonlyMap<string, readonly Epoch[]>>>;
  readonly rates: Rates;
  readonly #kinds: ProductKinds;
  readonly #declared = new Memo<string, Declared>();
  readonly #histories = new Memo<Epoch, Memo<string, TermsHistory>>();
  readonly #treasury = new Memo<Epoch, TermsHistory>();

  constructor(input: ParametersInput, kinds: ProductKinds) {
    const epochsIn = (scope: RecordedScope): Map<string, Epoch[]> => {
      const settings = input.settings.filter((setting) => setting.scope === scope);
      return new Map([...groupBy(settings, 'subject')].map(([subject, each]) => [subject, epochsOf(each)]));
    };
    this.input = input;
    this.#kinds = kinds;
    this.series = groupBy(input.publications, 'series');
    this.subjects = {
      treasury: epochsIn('treasury'),
      policy: epochsIn('policy'),
      product: epochsIn('product'),
      ledger: epochsIn('ledger'),
      calendar: epochsIn('calendar'),
      bank: epochsIn('bank'),
      account: new Map(),
    };
    this.rates = new Rates({
      ...input,
      kinds: this.#kinds,
      series: this.series,
      policies: this.subjects.policy,
    });
  }

  declared(rules: string): Declared {
    return this.#declared.get(rules, () => {
      const product = this.input.catalogue.product(rules);
      if (!product) throw new Error(`this build has no rules "${rules}"`);
      return new Declared(readersOf(product, this.#kinds), this.rates, product.inPlaceOf);
    });
  }

  productTerms(epoch: Epoch, rules: string): TermsHistory {
    return this.#histories
      .get(epoch, () => new Memo())
      .get(rules, () => new TermsHistory(this.declared(rules), epoch.values));
  }

  treasuryTerms(epoch: Epoch): TermsHistory {
    return this.#treasury.get(epoch, ({ values }) => {
      return new TermsHistory(new Declared(readersOf(TREASURY, this.#kinds), this.rates), values);
    });
  }
}

type Declaring = Pick<Product, 'parameters'>;

const TREASURY: Declaring = { parameters: (kinds) => ({ cash_rate: kinds.rate.default(0n) }) };

/** Each publication makes a new rulebook, and building its schemas afresh would cost more than a small cascade. */
const knownReaders = new WeakMap<Declaring, Memo<ProductKinds, Readers>>();

function readersOf(rules: Declaring, kinds: ProductKinds): Readers {
  const byKinds = knownReaders.get(rules) ?? new Memo<ProductKinds, Readers>();
  knownReaders.set(rules, byKinds);
  return byKinds.get(kinds, () => new Readers(rules.parameters(kinds)));
}

function groupBy<Key extends string, T extends Record<Key, string>>(
  items: readonly T[],
  key: Key,
): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) listOf(groups, item[key]).push(item);
  return groups;
}
