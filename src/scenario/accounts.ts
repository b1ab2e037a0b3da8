import type { OpeningRow } from '../core/blueprint.js';
import { parseAccountId, parseShortText } from '../values/names.js';
import type { Instant } from '../values/calendar/day.js';
import { parseAccrual } from '../values/money/accrual.js';
import { parseAmount } from '../values/money/amount.js';
import { parseRate } from '../values/money/rate.js';
import { wordProblem, type Problem } from '../values/errors.js';
import type { Json, Values } from '../values/json.js';
import { Memo } from '../values/memo.js';
import { endOf } from '../rules/parameters/history.js';
import type { Parameters } from '../rules/parameters/parameters.js';
import { FileRow, type Table } from './files/file-row.js';
import type { CellKind, Layout, Row } from './files/rows.js';
import { asYaml } from './files/findings.js';
import { ACCOUNT_HEADERS, keyOf, SUFFIX_HEADER } from './files/vocabulary.js';
import { through, type Stream } from './eager.js';
import { Extract } from './extract.js';
import { accruedSinceInstalment, derive, DERIVED, offerOf, type Draft, type Offer } from './own-terms.js';
import { kindsOfParameters, parameterIn } from './parameters.js';
import { checkCurrency, instantParser, needs, readRows, type Reading, type Source } from './sources.js';
import type { DatedSetting, GivenTerms } from './terms.js';

export const MAX_ACCOUNTS = 10_000_000;

const FIELDS: ReadonlyMap<string, CellKind> = new Map([
  ['account', 'text'],
  ['account_suffix', 'text'],
  ['product', 'text'],
  ['opened', 'date'],
  ['balance', 'amount'],
  ['accrued', 'accrual'],
  ['linked_account', 'text'],
  ['name', 'text'],
  ['currency', 'text'],
  ['matures', 'day'],
  ['months_left', 'months'],
  ['current_rate', 'rate'],
]);

const LAYOUT: Omit<Layout, 'fields'> = {
  headers: ACCOUNT_HEADERS,
  // A column called Suffix may as well be part of a name.
  onlyIfMapped: ['account_suffix'],
  totals: { key: 'account', summed: ['balance'] },
  lacks: needs('account', 'product'),
  expects: needs('balance'),
  spares: (has) => [
    ...(has('rate') || has('current_rate') ? ['rate', 'current_rate'] : []),
    ...(has('matures') || has('months_left') ? ['term_months', 'months_left'] : []),
    ...(has('term_months') && has('opened') ? ['months_left'] : []),
  ],
  direction: (has) => has('balance'),
};

/** For accounts whose products have these parameters. */
export function accountsLayout(parameters: Iterable<readonly [string, CellKind]>): Layout {
  return { ...LAYOUT, fields: new Map([...FIELDS, ...[...parameters].filter(([key]) => !FIELDS.has(key))]) };
}

const ZERO = /^-?0+(?:\.0+)?$/;

/** In place of a figure for `accrued`. */
export const WORKED_OUT = 'worked_out';

/** One reading of a scenario's accounts, with what can be checked only across them. */
export class Accounts {
  readonly #reading: Reading;
  readonly #terms: GivenTerms;
  /** Absent where the products are in error, which would only be repeated for each account. */
  readonly #parameters: Parameters | undefined;
  readonly #ownKinds: readonly (readonly [string, CellKind])[];
  /** Each id's line or index, counted on through any earlier files. */
  readonly #seen = new Map<string, number>();
  /** The first line or index that links to each account not yet seen. */
  readonly #awaited = new Map<string, number>();
  readonly #settings = new Map<string, DatedSetting[]>();
  readonly #leaving = new Memo<string, boolean>();
  /** What says how each product stands. In a fork, it is the bank's terms before the fork's changes. */
  readonly #standing: Parameters | undefined;
  readonly #offers = new Memo<string, Offer | null>(10_000);
  readonly #foreignKeys = new Memo<string, boolean>();
  readonly #parseInstant: (text: string) => Instant;
  /** The first row of each file or list, and the count that its lines go on from. */
  readonly #firstRows: { readonly row: Row; readonly base: number }[] = [];
  #position = 0;
  #base = 0;
  #table: Table | undefined;
  /** Which of the rarer fields its rows may have. */
  #has = { suffix: true, accrued: true, derived: true };
  #extract: Extract | undefined;
  #ownColumns: readonly (readonly [string, CellKind])[] | undefined;

  constructor(
    reading: Reading,
    terms: GivenTerms,
    parameters: Parameters | undefined,
    standing = parameters,
  ) {
    this.#standing = standing;
    this.#reading = reading;
    this.#parseInstant = instantParser(reading);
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

  read(source: Source): Stream<OpeningRow[]> {
    const chunks = readRows(this.#reading, source, accountsLayout(this.#ownKinds), (row) =>
      this.#opening(row),
    );
    const finish = (): [] => {
      this.#extract?.finish();
      return [];
    };
    return through(chunks, (chunk) => [chunk], finish);
  }

  /** Checks what waited on an account, whether a row or the generator made it. */
  admit({ account, product, at, own }: OpeningRow): void {
    if (this.#awaited.size > 0) this.#awaited.delete(account);
    const settings = this.#settings.size > 0 ? this.#settings.get(account) : undefined;
    if (!settings) return;
    this.#settings.delete(account);
    let values = own ?? {};
    for (const { at: effective, key, value, row } of settings) {
      // Settings of one instant are taken together, since one may rest on another.
      const together = settings.filter((each) => each.at === effective).map((each) => [each.key, each.value]);
      const next = { ...values, ...(Object.fromEntries(together) as Values), [key]: value };
      const [problem] =
        effective > at
          ? (this.#parameters?.settingProblems(product, endOf(effective), next, key) ?? [])
          : this.#problems(product, at, next);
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
      report(this.#placeOf('linked_account', position), account);
    for (const [account, [first]] of this.#settings) report(first?.row.placeOf('account'), account);
  }

  #begin(row: Row): void {
    this.#extract?.finish();
    this.#base = this.#position + 1;
    this.#firstRows.push({ row, base: this.#base });
    this.#table = row instanceof FileRow ? row.table : undefined;
    this.#extract = this.#table && new Extract(this.#table);
    // Every row of a file has the same columns, and most files have few of these.
    this.#ownColumns = this.#table && this.#ownKinds.filter(([key]) => row.has(key));
    this.#has = {
      suffix: !this.#table || row.has('account_suffix'),
      accrued: !this.#table || row.has('accrued'),
      derived: !this.#table || DERIVED.some((field) => row.has(field)),
    };
  }

  #placeOf(field: string, position: number): string | undefined {
    const first = this.#firstRows.findLast(({ base }) => base <= position);
    return first?.row.placeOf(field, position - first.base);
  }

  #opening(row: Row): OpeningRow | undefined {
    const { currency, calendar } = this.#reading;
    const { start } = this.#terms;
    if (row instanceof FileRow ? row.table !== this.#table : this.#firstRows.length === 0) this.#begin(row);
    this.#position = this.#base + row.position;
    const account = this.#id(row);
    const product = this.#product(row);
    const given = row.optional('opened', this.#parseInstant);
    let opened = given === undefined ? undefined : calendar.dayOf(given);
    let balance = row.optional('balance', (text) => parseAmount(text, currency)) ?? 0n;
    const worksOut = this.#has.accrued && row.value('accrued', 'verbatim') === WORKED_OUT;
    let accrued =
      (this.#has.accrued && !worksOut && row.optional('accrued', (text) => parseAccrual(text, currency))) ||
      0n;
    const linkedAccount = this.#link(row, account);
    const name = row.optional('name', parseShortText) ?? null;
    let own = this.#own(row, product);
    checkCurrency(row, currency);
    if (account === undefined || product === undefined) return undefined;
    const at = Math.max(given ?? start, start);
    const offer = this.#offer(product, at);
    const extract = this.#extract;
    if (extract && row instanceof FileRow) {
      balance = extract.signed(row, balance, offer);
      if (offer) extract.checkRates(row, offer);
    }
    let draft: Draft | undefined;
    if (!row.bad && !offer) this.#refuseDerived(row);
    else if (!row.bad && offer && (this.#has.derived || offer.role === 'loan')) {
      draft = { row, offer, today: calendar.dayOf(at), balance, own: own ?? {}, opened };
      if (this.#has.derived) derive(draft);
      if (offer.role === 'loan') extract?.checkLoan(draft);
      opened = draft.opened;
      own ??= Object.keys(draft.own).length === 0 ? null : draft.own;
    }
    this.#checkOwn(row, product, at, own);
    if (worksOut && !row.bad && draft?.offer.role === 'loan')
      accrued = accruedSinceInstalment(draft, row.optional('current_rate', parseRate));
    const opening: OpeningRow = {
      at,
      account,
      product,
      opened: opened ?? calendar.dayOf(start),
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

  #id(row: Row): string | undefined {
    const suffix = this.#has.suffix ? row.optional('account_suffix', String) : undefined;
    const account = row.required(
      'account',
      suffix === undefined ? parseAccountId : (text) => parseAccountId(`${text}-${suffix}`),
    );
    if (account === undefined) return undefined;
    const earlier = this.#seen.get(account);
    if (earlier !== undefined) {
      const header = this.#table?.header.names.find((name) => SUFFIX_HEADER.test(keyOf(name)));
      const fix =
        header && !this.#has.suffix
          ? `; if an id has two parts, give columns: { account_suffix: ${asYaml(header)} }`
          : '';
      return row.reject(
        'account',
        `"${account}" is repeated from ${this.#placeOf('account', earlier)}${fix}`,
      );
    }
    if (this.#seen.size === MAX_ACCOUNTS) {
      row.reject('account', `is past the limit of ${MAX_ACCOUNTS} accounts`);
      throw this.#reading.findings.failure();
    }
    this.#seen.set(account, this.#position);
    if (this.#awaited.size > 0) this.#awaited.delete(account);
    return account;
  }

  #link(row: Row, account: string | undefined): string | null {
    const linked = row.optional('linked_account', parseAccountId);
    if (linked === undefined) return null;
    if (linked === account) row.reject('linked_account', 'is the account itself');
    else if (!this.#seen.has(linked) && !this.#awaited.has(linked)) this.#awaited.set(linked, this.#position);
    return linked;
  }

  #product(row: Row): string | undefined {
    const { products } = this.#terms.definitions;
    const name = row.required('product', String);
    if (name === undefined || Object.hasOwn(products, name)) return name;
    const names = Object.keys(products).join(', ');
    return row.reject(
      'product',
      `there is no product "${name}"; there are ${names}${codeHint(row, 'product')}`,
    );
  }

  #offer(product: string, at: Instant): Offer | undefined {
    const standing = this.#standing;
    const key = at === this.#terms.start ? product : `${at}\n${product}`;
    return standing && (this.#offers.get(key, () => offerOf(standing, product, at) ?? null) ?? undefined);
  }

  #own(row: Row, product: string | undefined): Record<string, Json> | null {
    let own: Record<string, Json> | null = null;
    for (const [key, kind] of this.#ownColumns ?? this.#ownKinds) {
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

  #refuseDerived(row: Row): void {
    const field = DERIVED.find((each) => row.value(each) !== undefined);
    if (field && this.#standing) row.reject(field, 'needs a product that the bank already has');
  }

  #checkOwn(row: Row, product: string, at: Instant, own: Values | null): void {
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
      const isCode = this.#ownKinds.some(([each, kind]) => each === key && kind === 'word');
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

function codeHint(row: Row, field: string): string {
  const code = row instanceof FileRow ? row.cell(field) : '';
  return code && `; if "${code}" is a code, give values: { ${field}: { CODE: VALUE } }`;
}
