/** The parameters that a scenario's accounts give for themselves, in their rows and in dated settings. */

import type { OpeningRow } from '../core/blueprint.js';
import { endOf } from '../rules/parameters/history.js';
import type { Parameters } from '../rules/parameters/parameters.js';
import type { Instant } from '../values/calendar/day.js';
import { listOf } from '../values/collections.js';
import { wordProblem, type Problem } from '../values/errors.js';
import type { Json, Values } from '../values/json.js';
import { Memo } from '../values/memo.js';
import { FIELDS } from './accounts-layout.js';
import { FileRow } from './files/file-row.js';
import type { CellKind, Row } from './files/rows.js';
import { DERIVED } from './own-terms.js';
import { kindsOfParameters, parameterIn } from './parameters.js';
import type { Reading } from './sources.js';
import type { DatedSetting, GivenTerms } from './terms.js';

const ZERO = /^-?0+(?:\.0+)?$/;

export class OwnValues {
  readonly kinds: readonly (readonly [string, CellKind])[];
  /** By account, until that is admitted. */
  readonly settings = new Map<string, DatedSetting[]>();
  readonly #reading: Reading;
  readonly #terms: GivenTerms;
  /** Absent where the products are in error, which would only be repeated for each account. */
  readonly #parameters: Parameters | undefined;
  readonly #leaving = new Memo<string, boolean>();
  readonly #foreignKeys = new Memo<string, boolean>();
  #ownColumns: readonly (readonly [string, CellKind])[] | undefined;

  constructor(reading: Reading, terms: GivenTerms, parameters: Parameters | undefined) {
    this.#reading = reading;
    this.#terms = terms;
    this.#parameters = parameters;
    const { catalogue, currency } = reading;
    const named = [
      ...Object.values(terms.definitions.products).map(({ rules }) => rules),
      ...terms.settings.flatMap(({ key, value }) => (key === 'rules' ? [value] : [])),
    ];
    const versions = parameters
      ? named.map((name) => typeof name === 'string' && catalogue.pin(name))
      : catalogue.names('product');
    const products = [...new Set(versions)].flatMap((name) => (name && catalogue.product(name)) || []);
    this.kinds = [...kindsOfParameters(products, currency)].filter(([key]) => !FIELDS.has(key));
    for (const setting of terms.settings)
      if (setting.scope === 'account') listOf(this.settings, setting.subject).push(setting);
  }

  /** Given the first row of each file or list. Every row of a file has the same columns, and most files have few of these. */
  begin(row: Row): void {
    this.#ownColumns = row instanceof FileRow ? this.kinds.filter(([key]) => row.has(key)) : undefined;
  }

  /** Checks the account's dated settings. */
  admit({ account, product, at, own }: OpeningRow): void {
    const settings = this.settings.size > 0 ? this.settings.get(account) : undefined;
    if (!settings) return;
    this.settings.delete(account);
    let values = own ?? {};
    // Settings of one instant are taken together, since one may rest on another.
    const byInstant = new Map<Instant, [string, Json][]>();
    for (const each of settings) listOf(byInstant, each.at).push([each.key, each.value]);
    for (const { at: effective, key, value, row } of settings) {
      const next = { ...values, ...Object.fromEntries(listOf(byInstant, effective)), [key]: value };
      const [problem] =
        effective > at
          ? (this.#parameters?.settingProblems(product, endOf(effective), next, key) ?? [])
          : this.#problems(product, at, next);
      if (problem) this.#reading.findings.error(row.placeOf('value'), wordProblem(problem));
      else values = next;
    }
  }

  read(row: Row, product: string | undefined): Record<string, Json> | null {
    let own: Record<string, Json> | null = null;
    for (const [key, kind] of this.#ownColumns ?? this.kinds) {
      const value = parameterIn(row, key, kind) ?? null;
      if (value === null) continue;
      // An extract of several products fills the columns that do not apply with zeros.
      if (
        row instanceof FileRow &&
        typeof value === 'string' &&
        ZERO.test(value) &&
        this.#lacks(product, key)
      )
        continue;
      (own ??= {})[key] = value;
    }
    return own;
  }

  #lacks(product: string | undefined, key: string): boolean {
    if (product === undefined) return false;
    return this.#foreignKeys.get(`${key} ${product}`, () =>
      this.#problems(product, this.#terms.start, { [key]: '0' }).some(
        ({ path, message }) => path[0] === key && message.startsWith('is not a parameter'),
      ),
    );
  }

  check(row: Row, product: string, at: Instant, own: Values | null): void {
    if (!own && !this.#leavesValues(product)) return;
    const wasBad = row.bad;
    for (const problem of this.#problems(product, at, own ?? {})) {
      const [first = '', ...within] = problem.path;
      const key = String(first);
      if (!row.has(key)) {
        // The cell that would have given the term has been reported.
        if (wasBad && key === 'term_months' && DERIVED.some((field) => row.has(field))) continue;
        row.reject(key === 'term_months' && row.has('matures') ? 'matures' : 'product', wordProblem(problem));
        continue;
      }
      const isCode = this.kinds.some(([each, kind]) => each === key && kind === 'word');
      row.reject(key, wordProblem({ ...problem, path: within }) + (isCode ? codeHint(row, key) : ''));
    }
  }

  /** Whether each of a product's accounts must give some value of its own. Asked once, since most do not. */
  #leavesValues(product: string): boolean {
    return this.#leaving.get(product, () => this.#problems(product, this.#terms.start, {}).length > 0);
  }

  #problems(product: string, at: Instant, own: Values): readonly Problem[] {
    return this.#parameters?.ownProblems(product, endOf(at), own) ?? [];
  }
}

export function codeHint(row: Row, field: string): string {
  const code = row instanceof FileRow ? row.cell(field) : '';
  return code && `; if "${code}" is a code, give values: { ${field}: { CODE: VALUE } }`;
}
