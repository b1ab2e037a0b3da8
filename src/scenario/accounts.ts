import type { OpeningRow } from '../core/blueprint.js';
import { parseAccountId, parseShortText } from '../values/names.js';
import type { Instant } from '../values/calendar/day.js';
import { parseAccrual } from '../values/money/accrual.js';
import { parseAmount } from '../values/money/amount.js';
import { parseRate } from '../values/money/rate.js';
import { Memo } from '../values/memo.js';
import type { Parameters } from '../rules/parameters/parameters.js';
import { FileRow, type Table } from './files/file-row.js';
import type { Row } from './files/rows.js';
import { asYaml } from './files/findings.js';
import { keyOf, SUFFIX_HEADER } from './files/vocabulary.js';
import { accountsLayout } from './accounts-layout.js';
import { Links } from './links.js';
import { through, type Stream } from './eager.js';
import { Extract } from './extract.js';
import { accruedSinceInstalment, derive, DERIVED, offerOf, type Draft, type Offer } from './own-terms.js';
import { codeHint, OwnValues } from './own-values.js';
import { checkCurrency, instantParser, readRows, type Reading, type Source } from './sources.js';
import type { GivenTerms } from './terms.js';

export const MAX_ACCOUNTS = 10_000_000;

/** In place of a figure for `accrued`. */
export const WORKED_OUT = 'worked_out';

/** One reading of a scenario's accounts, with what can be checked only across them. */
export class Accounts {
  readonly #reading: Reading;
  readonly #terms: GivenTerms;
  readonly #own: OwnValues;
  readonly #links: Links;
  /** Each id's line or index, counted on through any earlier files. */
  readonly #seen = new Map<string, number>();
  /** What says how each product stands. In a fork, it is the bank's terms before the fork's changes. */
  readonly #standing: Parameters | undefined;
  readonly #offers = new Memo<string, Offer | null>(10_000);
  readonly #parseInstant: (text: string) => Instant;
  /** The first row of each file or list, and the count that its lines go on from. */
  readonly #firstRows: { readonly row: Row; readonly base: number }[] = [];
  #position = 0;
  #base = 0;
  #table: Table | undefined;
  /** Which of the rarer fields its rows may have. */
  #has = { suffix: true, customer: true, accrued: true, derived: true };
  #extract: Extract | undefined;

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
    this.#own = new OwnValues(reading, terms, parameters);
    this.#links = new Links(reading, parameters, (position) => this.#placeOf('linked_account', position));
  }

  read(source: Source): Stream<OpeningRow[]> {
    const chunks = readRows(this.#reading, source, accountsLayout(this.#own.kinds), (row) =>
      this.#opening(row),
    );
    const finish = (): [] => {
      this.#extract?.finish();
      return [];
    };
    return through(chunks, (chunk) => [chunk], finish);
  }

  /** Checks what waited on an account, whether a row or the generator made it. */
  admit(opening: OpeningRow): void {
    this.#links.admit(opening);
    this.#own.admit(opening);
  }

  /** Whether a link or a setting still waits on an account whose id begins so. */
  awaits(prefix: string): boolean {
    return [...this.#links.awaited.keys(), ...this.#own.settings.keys()].some((id) => id.startsWith(prefix));
  }

  /** After the last account: reports links and settings that name none. */
  finish(): void {
    const { findings } = this.#reading;
    // A file that could not be read at all may well hold them.
    if (findings.failed && this.#seen.size === 0) return;
    const report = (place: string | undefined, account: string): void => {
      if (!this.#seen.has(account)) findings.error(place ?? '', `there is no account "${account}"`);
    };
    for (const [account, [first]] of this.#links.awaited)
      report(this.#placeOf('linked_account', first?.position ?? 0), account);
    for (const [account, [first]] of this.#own.settings) report(first?.row.placeOf('account'), account);
  }

  #begin(row: Row): void {
    this.#extract?.finish();
    this.#base = this.#position + 1;
    this.#firstRows.push({ row, base: this.#base });
    this.#table = row instanceof FileRow ? row.table : undefined;
    this.#extract = this.#table && new Extract(this.#table);
    this.#own.begin(row);
    this.#has = {
      suffix: !this.#table || row.has('account_suffix'),
      customer: !this.#table || row.has('customer'),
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
    const linkedAccount = row.optional('linked_account', parseAccountId) ?? null;
    if (linkedAccount === account) row.reject('linked_account', 'is the account itself');
    const name = row.optional('name', parseShortText) ?? null;
    const customer = this.#has.customer ? row.optional('customer', parseAccountId) : undefined;
    let own = this.#own.read(row, product);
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
    this.#own.check(row, product, at, own);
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
    if (customer !== undefined) Object.assign(opening, { customer });
    const isLinkAhead = linkedAccount !== null && !this.#seen.has(linkedAccount);
    if (!row.bad) {
      this.#links.add(opening, this.#position, !isLinkAhead);
      this.admit(opening);
    }
    return isLinkAhead && at > start ? { ...opening, awaitsLink: true } : opening;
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
    return account;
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

  #refuseDerived(row: Row): void {
    const field = DERIVED.find((each) => row.value(each) !== undefined);
    if (field && this.#standing) row.reject(field, 'needs a product that the bank already has');
  }
}
