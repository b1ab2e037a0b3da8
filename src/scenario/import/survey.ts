/** What a file holds, found with no scenario to go by: its header, each column's likely field, and its values. */

import { currencyOf, type Currency } from '../../values/money/amount.js';
import type { Catalogue } from '../../rules/catalogue.js';
import { InvalidInput } from '../../values/errors.js';
import { Table } from '../files/file-row.js';
import { asYaml, Findings } from '../files/findings.js';
import { checkWidth, readHeads, withNumberedHeader, type Head } from '../files/grids.js';
import { claims, suspectedField, type ClaimOf } from '../files/header.js';
import { MAX_COLUMNS, type CsvRecord } from '../files/records.js';
import type { FileSource, Layout } from '../files/rows.js';
import { isTotals } from '../files/totals.js';
import { keyOf, SUFFIX_HEADER } from '../files/vocabulary.js';
import { accountsLayout } from '../accounts-layout.js';
import { kindsOfParameters } from '../parameters.js';
import { FILE_LAYOUT as STATEMENT_LAYOUT } from '../payments.js';

/** As many as a scenario may have products. */
export const MAX_VALUES = 2000;

/** Stands in until the file's own is known. It bears only on which cells need to be told their decimal mark. */
export const ANY_CURRENCY: Currency = currencyOf('GBP');

/** Fields that change no figure, so that a likely header, by its key, is enough to take a column. The likeliest come first. */
const LABELS: readonly (readonly [field: string, header: RegExp])[] = [
  [
    'name',
    /^(?:customer|holder|accountholder|borrower|member|client)name$|^(?:accountholder|holder|borrower)$/,
  ],
  ['customer', /^(?:customer|cust|member|client|borrower)(?:id|no|number|ref)$|^cif(?:no|number)?$/],
  ['reference', /^(?:transaction)?(?:description|narrative|verwendungszweck|libelle)$/],
  ['reference', /^(?:transaction)?(?:memo|details)$/],
];

export type FileKind = 'accounts' | 'statement';

export interface ImportOptions {
  readonly as?: FileKind | undefined;
  readonly sheet?: string | undefined;
  readonly encoding?: string | undefined;
  /** From a field to its header. */
  readonly columns?: Readonly<Record<string, string>> | undefined;
}

export interface Column {
  readonly index: number;
  readonly name: string;
  /** The field that it gives, or may give. */
  readonly field: string | undefined;
  /** Whether its name leaves no doubt of that. */
  readonly certain: boolean;
  /** How many rows have each value, in the file's order. It stops taking new ones just past `MAX_VALUES`. */
  readonly values: Map<string, number>;
  /** The values that a workbook stores as numbers. */
  readonly numbers: Set<string>;
  last: string;
  /** How many of its figures are negative, and how many cells it has. */
  negatives: number;
  filled: number;
}

export interface Survey {
  readonly kind: FileKind;
  readonly table: Table;
  /** What stands above the header. */
  readonly titles: readonly string[];
  readonly otherSheets: readonly string[];
  readonly columns: readonly Column[];
  readonly rows: number;
  /** For each product's code, the first few of its accounts' rates. */
  readonly rates: ReadonlyMap<string, ReadonlySet<string>>;
}

/** Throws `InvalidInput` or `Unreadable`. */
export async function surveyFile(
  path: string,
  options: ImportOptions,
  catalogue: Catalogue,
): Promise<Survey> {
  const source = sourceOf(path, options);
  const products = catalogue.names('product').flatMap((name) => catalogue.product(name) ?? []);
  const layouts = {
    accounts: accountsLayout(kindsOfParameters(products, ANY_CURRENCY)),
    statement: STATEMENT_LAYOUT,
  };
  const heads = await readHeads(source);
  const named = findCandidate(source, heads, layouts, options.as);
  // A file with no header is taken for a statement, since its rows have dates and amounts.
  const numbered = named?.complete
    ? []
    : heads.map(withNumberedHeader).filter(({ records }) => records[0]?.line === 0);
  const bare = numbered.map((each) => ({ ...each, records: each.records.slice(0, 2) }));
  const best =
    (!named?.fields.size || Object.keys(source.columns).length > 0) && bare.length > 0
      ? findCandidate(source, bare, layouts, options.as ?? 'statement')
      : named;
  if (!best) throw heads[0]?.fault ?? new InvalidInput(`${source.name}: found no header with rows below it`);
  const { kind, head, header } = best;
  if (!options.as && isSeries(best)) {
    throw new InvalidInput(
      `${path}: is a history of rates; name it in a scenario with market: { base: ${asYaml(path)} }, and give each product that follows it rate: { tracks: base }`,
    );
  }
  const [{ grid }, layout] = [head, layouts[kind]];
  checkWidth(grid, header);
  const columns = columnsOf(source, layout, header.cells);
  const given = new Map(columns.toReversed().flatMap(({ field, index }) => (field ? [[field, index]] : [])));
  const above = head.records.filter(({ line }) => line < header.line);
  const found = { grid, line: header.line, titles: above, names: header.cells, columns: given, unread: [] };
  const table = new Table(source, layout, found, ANY_CURRENCY, new Findings());
  return {
    kind,
    table,
    titles: above.map(({ cells }) => cells.filter((cell) => cell !== '').join(' ')),
    otherSheets: heads.flatMap((each) => (each.grid === grid ? [] : (each.grid.sheet?.name ?? []))),
    columns,
    ...(await tally(table, columns)),
  };
}

function sourceOf(path: string, { sheet, encoding, columns = {} }: ImportOptions): FileSource {
  const none = {
    defaults: {},
    ignore: [],
    values: {},
    where: {},
    dateOrder: undefined,
    decimalMark: undefined,
  };
  return { ...none, path, name: path, sheet, encoding, columns, placeOf: () => path };
}

interface Candidate {
  readonly kind: FileKind;
  readonly head: Head;
  readonly header: CsvRecord;
  /** Whether it names the columns without which a file of its kind says nothing. */
  readonly complete: boolean;
  readonly fields: ReadonlySet<string>;
  readonly words: number;
}

/** The row that names the most fields, or failing that has the most words. */
function findCandidate(
  source: FileSource,
  heads: readonly Head[],
  layouts: Readonly<Record<FileKind, Layout>>,
  wanted: FileKind | undefined,
): Candidate | undefined {
  const byMerit = (a: Candidate, b: Candidate): number =>
    +b.complete - +a.complete ||
    Number(a.head.grid.sheet?.hidden) - Number(b.head.grid.sheet?.hidden) ||
    b.fields.size - a.fields.size ||
    b.words - a.words;
  const kinds: FileKind[] = wanted ? [wanted] : ['accounts', 'statement'];
  const [best, next] = heads
    .flatMap((head) =>
      kinds
        .flatMap((kind) => candidatesIn(head, kind, claims(source, layouts[kind])))
        .sort(byMerit)
        .slice(0, 1),
    )
    .sort(byMerit);
  if (!best) return undefined;
  if (next?.complete && next.head.grid.sheet?.hidden === false) {
    const names = [best, next].map(({ head }) => `"${head.grid.sheet?.name}"`);
    throw new InvalidInput(
      `${source.name}: the sheets ${names.join(' and ')} could each be read; choose with --sheet, or repeat it to read several sheets of accounts`,
    );
  }
  if (best.fields.has('from') || best.fields.has('to')) {
    throw new InvalidInput(
      `${source.name}: lists payments between accounts; name it under payments in their scenario`,
    );
  }
  return best;
}

function isSeries({ header, fields }: Candidate): boolean {
  const keys = header.cells.map(keyOf).filter((key) => key !== '');
  if (
    keys.length > 3 ||
    ['account', 'balance', 'amount', 'debit', 'credit'].some((field) => fields.has(field))
  )
    return false;
  return keys.some((key) => /date|period/.test(key)) && keys.some((key) => /rate|percent|yield/.test(key));
}

function candidatesIn(head: Head, kind: FileKind, claimOf: ClaimOf): Candidate[] {
  // The last row has no rows below it.
  return head.records.slice(0, -1).flatMap((header) => {
    const names = header.cells.slice(0, MAX_COLUMNS).filter((name) => /\p{L}/u.test(name));
    const fields = new Set(names.flatMap((name) => claimOf(name)?.field ?? []));
    const moves = ['amount', 'debit', 'credit'].some((field) => fields.has(field));
    const complete =
      kind === 'statement' ? moves && fields.has('at') : fields.has('account') && fields.has('balance');
    return names.length < 2 ? [] : [{ kind, head, header, complete, fields, words: names.length }];
  });
}

function columnsOf(source: FileSource, layout: Layout, names: readonly string[]): Column[] {
  for (const [field, name] of Object.entries(source.columns)) {
    if (!layout.fields.has(field))
      throw new InvalidInput(
        `--column: ${field} is not one of the fields: ${[...layout.fields.keys()].join(', ')}`,
      );
    if (!names.some((each) => keyOf(each) === keyOf(name)))
      throw new InvalidInput(`--column: the header has no column "${name}"`);
  }
  const claimOf = claims(source, layout);
  const claimed = names.map((name) => (name === '' ? undefined : claimOf(name)));
  const rivals = (field: string, rank: number): number =>
    claimed.filter((each) => each?.field === field && each.rank <= rank).length;
  const has = (field: string): boolean => claimed.some((each) => each?.field === field);
  const labelled = (field: string): string | undefined =>
    LABELS.flatMap(([each, header]) =>
      each === field ? names.filter((name) => header.test(keyOf(name))) : [],
    )[0];
  // Beside the end of a fix, a lone rate is the one that the account is on, and not the one that it reverts to.
  const rateIsCurrent =
    has('fixed_until') && !has('fixed_rate') && !has('current_rate') && !source.columns.rate;
  return names.flatMap((name, index) => {
    if (name === '') return [];
    const claim = claimed[index];
    const outranked = claim && rivals(claim.field, claim.rank - 1) > 0;
    const label = LABELS.find(
      ([each]) => layout.fields.has(each) && !has(each) && labelled(each) === name,
    )?.[0];
    const suffix =
      layout.fields.has('account_suffix') && SUFFIX_HEADER.test(keyOf(name)) ? 'account_suffix' : undefined;
    const likely = outranked
      ? undefined
      : (claim?.field ?? label ?? suffix ?? suspectedField(layout, name, has));
    const field = likely === 'rate' && rateIsCurrent ? 'current_rate' : likely;
    const certain = claim ? rivals(claim.field, claim.rank) === 1 : label !== undefined;
    return {
      index,
      name,
      field,
      certain,
      values: new Map(),
      numbers: new Set(),
      last: '',
      negatives: 0,
      filled: 0,
    };
  });
}

async function tally(table: Table, columns: readonly Column[]): Promise<Pick<Survey, 'rows' | 'rates'>> {
  const product = table.columns.get('product')?.index ?? -1;
  const rate = (table.columns.get('current_rate') ?? table.columns.get('rate'))?.index ?? -1;
  const rates = new Map<string, Set<string>>();
  let rows = 0;
  for await (const records of table.records()) {
    table.notation.learn(records);
    for (const record of records) {
      if (isTotals(table, record)) continue;
      rows += 1;
      for (const column of columns) count(column, record);
      const [code = '', text] = [record.cells[product], record.cells[rate]];
      if (!rates.has(code) && rates.size <= MAX_VALUES) rates.set(code, new Set());
      if (text && (rates.get(code)?.size ?? Infinity) < 5) rates.get(code)?.add(text);
    }
  }
  return { rows, rates };
}

function count(column: Column, { cells, numbers }: CsvRecord): void {
  const { index, values } = column;
  const text = cells[index] ?? '';
  if (text === '') return;
  const before = values.get(text);
  if (before !== undefined || values.size <= MAX_VALUES) {
    values.set(text, (before ?? 0) + 1);
    if (numbers?.includes(index)) column.numbers.add(text);
  }
  column.last = text;
  column.filled += 1;
  if (/[-−(]|dr/i.test(text) && /\d/.test(text)) column.negatives += 1;
}
