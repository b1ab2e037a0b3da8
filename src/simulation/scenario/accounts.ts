import type { OpeningRow } from '../../bank/blueprint.js';
import { parseAccountId, parseShortText } from '../../bank/names.js';
import type { Instant } from '../../calendar/day.js';
import { parseAccrual } from '../../money/accrual.js';
import { parseAmount } from '../../money/amount.js';
import { wordProblem, type Problem } from '../../rules/errors.js';
import type { Json, Values } from '../../rules/json.js';
import { Memo } from '../../rules/memo.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Parameters } from '../../rules/parameters/parameters.js';
import type { CellKind, Layout, Row } from '../files/rows.js';
import { kindsOfParameters, parameterIn } from './parameters.js';
import { checkCurrency, needs, readRows, type Reading, type Source } from './sources.js';
import type { DatedSetting, GivenTerms } from './terms.js';

export const MAX_ACCOUNTS = 10_000_000;

const FIELDS: ReadonlyMap<string, CellKind> = new Map([
  ['account', 'text'],
  ['product', 'text'],
  ['opened', 'date'],
  ['balance', 'amount'],
  ['accrued', 'accrual'],
  ['linked_account', 'text'],
  ['name', 'text'],
  ['currency', 'text'],
]);

/** One reading of a scenario's accounts, with what can be checked only across them. */
export class Accounts {
  readonly #reading: Reading;
  readonly #terms: GivenTerms;
  /** Absent where the products are in error, which would only be repeated for each account. */
  readonly #parameters: Parameters | undefined;
  readonly #ownKinds: readonly (readonly [string, CellKind])[];
  /** Each id's line or index. */
  readonly #seen = new Map<string, number>();
  /** The first line or index that links to each account not yet seen. */
  readonly #awaited = new Map<string, number>();
  readonly #settings = new Map<string, DatedSetting[]>();
  readonly #leaving = new Memo<string, boolean>();
  #anyRow: Row | undefined;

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
    this.#ownKinds = [...kindsOfParameters(products, currency)].filter(([key]) => !FIELDS.has(key));
    for (const setting of terms.settings) {
      if (setting.scope !== 'account') continue;
      if (!this.#settings.get(setting.subject)?.push(setting)) this.#settings.set(setting.subject, [setting]);
    }
  }

  read(source: Source): AsyncGenerator<OpeningRow[]> {
    const layout: Layout = {
      fields: new Map([...FIELDS, ...this.#ownKinds]),
      lacks: needs('account', 'product'),
      expects: needs('balance'),
    };
    return readRows(this.#reading, source, layout, (row) => this.#opening(row, 'file' in source));
  }

  /** Checks what waited on an account, whether a row or the generator made it. */
  admit({ account, product, at, own }: OpeningRow): void {
    if (this.#awaited.size > 0) this.#awaited.delete(account);
    const settings = this.#settings.size > 0 ? this.#settings.get(account) : undefined;
    if (!settings) return;
    this.#settings.delete(account);
    let values = own ?? {};
    for (const { at: effective, key, value, row } of settings) {
      const next = { ...values, [key]: value };
      const [problem] = this.#problems(product, Math.max(at, effective), next);
      if (problem) this.#reading.findings.error(row.placeOf('value'), wordProblem(problem));
      else values = next;
    }
  }

  /** After the last account: reports links and settings that name none. */
  finish(): void {
    const { findings } = this.#reading;
    // A file that could not be read at all may well hold them.
    if (findings.failed && this.#seen.size === 0) return;
    const report = (place: string | undefined, account: string): void => {
      if (!this.#seen.has(account)) findings.error(place ?? '', `there is no account "${account}"`);
    };
    for (const [account, position] of this.#awaited)
      report(this.#anyRow?.placeOf('linked_account', position), account);
    for (const [account, [first]] of this.#settings) report(first?.row.placeOf('account'), account);
  }

  #opening(row: Row, inFile: boolean): OpeningRow | undefined {
    const { currency, calendar } = this.#reading;
    const { start, definitions } = this.#terms;
    this.#anyRow = row;
    const account = this.#id(row, inFile);
    const product = row.required('product', (name) => {
      if (Object.hasOwn(definitions.products, name)) return name;
      throw new RangeError(
        `there is no product "${name}"; there are ${Object.keys(definitions.products).join(', ')}`,
      );
    });
    const opened = row.optional('opened', (text) => calendar.parseInstant(text)) ?? start;
    const balance = row.optional('balance', (text) => parseAmount(text, currency)) ?? 0n;
    const accrued = row.optional('accrued', (text) => parseAccrual(text, currency)) ?? 0n;
    const linkedAccount = this.#link(row, account);
    const name = row.optional('name', parseShortText) ?? null;
    const own = this.#own(row);
    checkCurrency(row, currency);
    if (account === undefined || product === undefined) return undefined;
    const at = Math.max(opened, start);
    for (const problem of own || this.#leavesValues(product) ? this.#problems(product, at, own ?? {}) : []) {
      const [key = '', ...within] = problem.path;
      const ownsIt = (own && Object.hasOwn(own, key)) || row.has(String(key));
      row.reject(
        ownsIt ? String(key) : 'product',
        wordProblem(ownsIt ? { ...problem, path: within } : problem),
      );
    }
    const opening: OpeningRow = {
      at,
      account,
      product,
      opened: calendar.dayOf(opened),
      balance,
      accrued,
      linkedAccount,
      name,
      own,
    };
    if (!row.bad) this.admit(opening);
    const awaitsLink = at > start && linkedAccount !== null && !this.#seen.has(linkedAccount);
    return awaitsLink ? { ...opening, awaitsLink } : opening;
  }

  #id(row: Row, inFile: boolean): string | undefined {
    const account = row.required('account', parseAccountId);
    if (account === undefined) return undefined;
    if (inFile && /^(?:grand |sub-?)?totals?:?$/i.test(account)) {
      return row.reject('account', 'looks like a row of totals; remove it');
    }
    const earlier = this.#seen.get(account);
    if (earlier !== undefined) {
      return row.reject('account', `"${account}" is repeated from ${row.placeOf('account', earlier)}`);
    }
    if (this.#seen.size === MAX_ACCOUNTS) {
      row.reject('account', `is past the limit of ${MAX_ACCOUNTS} accounts`);
      throw this.#reading.findings.failure();
    }
    this.#seen.set(account, row.position);
    if (this.#awaited.size > 0) this.#awaited.delete(account);
    return account;
  }

  #link(row: Row, account: string | undefined): string | null {
    const linked = row.optional('linked_account', parseAccountId);
    if (linked === undefined) return null;
    if (linked === account) row.reject('linked_account', 'is the account itself');
    else if (!this.#seen.has(linked) && !this.#awaited.has(linked)) this.#awaited.set(linked, row.position);
    return linked;
  }

  #own(row: Row): Values | null {
    let own: Record<string, Json> | null = null;
    for (const [key, kind] of this.#ownKinds) {
      if (!row.has(key)) continue;
      const value = parameterIn(row, key, kind) ?? null;
      if (value !== null) (own ??= {})[key] = value;
    }
    return own;
  }

  /** Whether each of a product's accounts must give some value of its own. Asked once, since most do not. */
  #leavesValues(product: string): boolean {
    return this.#leaving.get(product, () => this.#problems(product, this.#terms.start, {}).length > 0);
  }

  #problems(product: string, at: Instant, own: Values): readonly Problem[] {
    return this.#parameters?.ownProblems(product, endOf(at), own) ?? [];
  }
}
