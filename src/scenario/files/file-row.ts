/** A file whose header has been found, and one of its rows. */

import type { Currency } from '../../values/money/amount.js';
import type { Json } from '../../values/json.js';
import { asYaml, placeIn, type Findings } from './findings.js';
import type { Header } from './header.js';
import { Notation } from './notation.js';
import type { CsvRecord } from './records.js';
import { DIRECTION, givenValue, Row, type CellKind, type FileSource, type Layout } from './rows.js';
import { conversionFor, type Conversion } from './units.js';
import {
  CREDIT_WORDS,
  DEBIT_WORDS,
  DESCRIPTIVE_HEADER,
  FOOTER_LABEL,
  isAmong,
  keyOf,
  NEVER_DATE,
  NO_DATE,
  USUAL_CODES,
  wordKey,
} from './vocabulary.js';

/** A column with more different values than this is not one of codes, and is watched no further. */
export const MAX_CODES = 30;

/** A column that gives no field, with its values, in case that changes what the rows mean. */
export interface UnreadColumn {
  readonly index: number;
  readonly name: string;
  /** Its first different values, each with its first line. */
  readonly values: Map<string, number>;
}

interface Column {
  readonly index: number;
  readonly kind: CellKind;
  /** What the scenario's `values` gives for each code, in lower case. */
  readonly codes: ReadonlyMap<string, Json> | undefined;
  readonly usualCodes: Readonly<Record<string, string>> | undefined;
  readonly convert: Conversion | undefined;
}

/** What a workbook has in place of a formula's result. It must not pass for a name or an id. */
const FORMULA_ERROR = /^#(?:formula |N\/A$|NAME\?$|[A-Z/0]+!$)/;

const folded = (text: string): string => text.trim().toLowerCase();

function isFooter({ cells }: CsvRecord): boolean {
  if (cells[1] && cells[0]) return false;
  const [only, another] = cells.filter((cell) => cell !== '');
  return another === undefined && FOOTER_LABEL.test(only ?? '');
}

export class Table {
  readonly source: FileSource;
  readonly layout: Layout;
  readonly header: Header;
  readonly currency: Currency;
  readonly findings: Findings;
  readonly notation: Notation;
  readonly columns = new Map<string, Column>();
  /** All but those that are plainly descriptive. Complete once the last row is read. */
  readonly unread: readonly UnreadColumn[];
  readonly #filters: readonly (readonly [index: number, taken: ReadonlySet<string>])[];

  constructor(source: FileSource, layout: Layout, header: Header, currency: Currency, findings: Findings) {
    this.source = source;
    this.layout = layout;
    this.header = header;
    this.currency = currency;
    this.findings = findings;
    for (const [field, index] of header.columns) {
      const given = Object.hasOwn(source.values, field) ? source.values[field] : undefined;
      const codes = given && new Map(Object.entries(given).map(([code, value]) => [folded(code), value]));
      const usualCodes = Object.hasOwn(USUAL_CODES, field) ? USUAL_CODES[field] : undefined;
      const kind = layout.fields.get(field) ?? 'text';
      const convert = conversionFor(field, kind, header.names[index] ?? '', source);
      this.columns.set(field, { index, kind, codes, usualCodes, convert });
    }
    this.notation = new Notation([...this.columns.values()], source, header.grid.delimiter, currency);
    this.unread = header.unread
      .map((index) => ({ index, name: header.names[index] ?? '', values: new Map<string, number>() }))
      .filter(({ name }) => name !== '' && !DESCRIPTIVE_HEADER.test(keyOf(name)));
    this.#filters = Object.entries(source.where).map(([name, values]) => [
      header.names.findIndex((each) => keyOf(each) === keyOf(name)),
      new Set(values.map(folded)),
    ]);
  }

  /** Batches of the records below the header. */
  async *records(): AsyncGenerator<readonly CsvRecord[]> {
    const { grid, line: headerLine } = this.header;
    for await (const records of grid.records(headerLine))
      yield records.filter((record) => record.line > headerLine && !isFooter(record));
  }

  /** Whether a column or a default gives the field. */
  has(field: string): boolean {
    return this.columns.has(field) || Object.hasOwn(this.source.defaults, field);
  }

  takes({ cells }: CsvRecord): boolean {
    for (const [index, taken] of this.#filters) if (!taken.has(folded(cells[index] ?? ''))) return false;
    return true;
  }

  tally({ line, cells }: CsvRecord): void {
    for (const { index, values } of this.unread) {
      const text = cells[index] ?? '';
      if (values.size <= MAX_CODES && !values.has(text)) values.set(text, line);
    }
  }

  placeOf(index: number, line = this.header.line): string {
    return placeIn(this.header.grid.name, line, index + 1, this.header.names[index]);
  }

  /** In the first column, where the field has none. */
  placeOfField(field: string, line: number): string {
    return this.placeOf(this.columns.get(field)?.index ?? 0, line);
  }

  /** The header of a field's column, ready to be written in a scenario. */
  headerOf(field: string): string {
    return asYaml(this.header.names[this.columns.get(field)?.index ?? -1] ?? field);
  }

  /** What to write so that a field's column is not read. `ignore` alone does not undo `columns`. */
  toIgnore(field: string): string {
    const { columns, sign } = this.source;
    const ignore = `give ignore: [${this.headerOf(field)}]`;
    if (field === DIRECTION && sign) return `delete sign and ${ignore}`;
    return Object.hasOwn(columns, field) ? `delete ${field} from columns and ${ignore}` : ignore;
  }

  /** The columns of sums of money. */
  get amounts(): number[] {
    return [...this.columns.values()].flatMap(({ index, kind }) =>
      kind === 'amount' || kind === 'accrual' ? index : [],
    );
  }
}

export class FileRow extends Row {
  readonly position: number;
  readonly table: Table;
  readonly #record: CsvRecord;

  constructor(table: Table, record: CsvRecord) {
    super(table.findings);
    this.position = record.line;
    this.table = table;
    this.#record = record;
  }

  has(field: string): boolean {
    return this.table.has(field);
  }

  placeOf(field: string, line = this.position): string {
    const { source, header, columns } = this.table;
    const column = columns.get(field);
    if (column) return this.table.placeOf(column.index, line);
    if (this.has(field)) return source.placeOf('defaults', field);
    return placeIn(header.grid.name, line, undefined, field);
  }

  /** A field's cell as the file has it. */
  cell(field: string): string {
    const column = this.table.columns.get(field);
    return column ? this.cellAt(column.index) : '';
  }

  cellAt(index: number): string {
    return (this.#record.cells[index] ?? '').trim();
  }

  /** Whether any cell, read or not, has such text. */
  mentions(label: RegExp): boolean {
    return this.#record.cells.some((cell) => label.test(cell));
  }

  /** What the column of directions says. Undefined if there is none, or it has a word that is neither. */
  direction(): 'debit' | 'credit' | undefined {
    const { source, columns } = this.table;
    const column = columns.get(DIRECTION);
    if (!column) return undefined;
    // Where `sign` names the amounts' own column, the word is what stands beside the figure, if anything.
    const beside = column.index === columns.get('amount')?.index;
    const word = beside ? this.cell(DIRECTION).replaceAll(/\P{L}/gu, '') : this.cell(DIRECTION);
    if (isAmong(source.sign?.debit ?? DEBIT_WORDS, word)) return 'debit';
    const credits = source.sign ? source.sign.credit : CREDIT_WORDS;
    return (credits ? isAmong(credits, word) : word !== '') ? 'credit' : undefined;
  }

  protected valueOf(field: string, kind: CellKind | undefined): Json | undefined {
    const { source, columns, notation } = this.table;
    const column = columns.get(field);
    if (!column) return givenValue(source.defaults, field);
    const text = this.cellAt(column.index);
    const coded = column.codes?.get(folded(text));
    if (coded !== undefined) return coded ?? givenValue(source.defaults, field);
    if (text === '') return givenValue(source.defaults, field);
    if (text.includes('\uFFFD')) {
      throw new RangeError(
        `is not ${source.encoding ?? 'UTF-8'} text; give the file's encoding, such as encoding: windows-1252`,
      );
    }
    if (this.#record.numbers && kind !== 'verbatim' && FORMULA_ERROR.test(text))
      throw new RangeError(`has no value: "${text}"`);
    if (column.usualCodes && Object.hasOwn(column.usualCodes, wordKey(text)))
      return column.usualCodes[wordKey(text)];
    const readAs = kind ?? column.kind;
    if ((readAs === 'date' || readAs === 'day') && meansNoDate(text, field, readAs))
      return givenValue(source.defaults, field);
    if (this.#record.units && (readAs === 'amount' || readAs === 'accrual')) this.#checkUnit(column.index);
    const isNumber = this.#record.numbers?.includes(column.index) ?? false;
    const clean = notation.clean(text, column.index, readAs, isNumber);
    if (clean === undefined) return givenValue(source.defaults, field);
    return column.convert && readAs === column.kind ? column.convert(clean, text) : clean;
  }

  /** A stated currency outranks a cell's format, which is often only that of the computer that saved it. */
  #checkUnit(index: number): void {
    const [unit, { notation, currency }] = [this.#record.units?.[index], this.table];
    if (unit === undefined || this.has('currency') || !notation.isForeign(unit)) return;
    throw new RangeError(
      `is formatted as ${unit}, and the bank's currency is ${currency.code}; change the scenario's currency, or give defaults: { currency: ${currency.code} } if the format is wrong`,
    );
  }
}

/** Throws a RangeError where having no date could change a figure: an opening, or a fix that never ends. */
function meansNoDate(text: string, field: string, kind: 'date' | 'day'): boolean {
  const never = NEVER_DATE.test(text);
  if (!never && !NO_DATE.test(text)) return false;
  if (never ? field === 'matures' : kind === 'day') return true;
  throw new RangeError(
    `"${text}" is no real date; give values: { ${field}: { ${asYaml(text)}: null } } if it means none, or a date in place of null`,
  );
}
