/** A CSV file as rows of named fields, streamed. */

import type { Currency } from '../../money/amount.js';
import type { Json } from '../../rules/json.js';
import { placeIn, Unreadable, type Findings } from './findings.js';
import { findHeader, type Header } from './header.js';
import { Notation } from './notation.js';
import { readRecords, type CsvRecord } from './records.js';
import { givenValue, Row, type CellKind, type FileSource, type Layout } from './rows.js';
import { findSeriesHeader } from './series-header.js';

interface Table {
  readonly source: FileSource;
  readonly layout: Layout;
  readonly header: Header;
  readonly notation: Notation;
  readonly findings: Findings;
}

class FileRow extends Row {
  readonly position: number;
  readonly #cells: readonly string[];
  readonly #table: Table;

  constructor(table: Table, { line, cells }: CsvRecord) {
    super(table.findings);
    this.position = line;
    this.#cells = cells;
    this.#table = table;
  }

  has(field: string): boolean {
    return this.#table.header.columns.has(field) || Object.hasOwn(this.#table.source.defaults, field);
  }

  placeOf(field: string, line = this.position): string {
    const { source, header } = this.#table;
    const index = header.columns.get(field);
    if (index !== undefined) return placeIn(source.name, line, index + 1, header.names[index]);
    return this.has(field) ? source.placeOf('defaults', field) : placeIn(source.name, line, undefined, field);
  }

  protected valueOf(field: string, kind: CellKind | undefined): Json | undefined {
    const { source, layout, header, notation } = this.#table;
    const index = header.columns.get(field);
    const text = index === undefined ? '' : (this.#cells[index] ?? '').trim();
    if (index === undefined || text === '') return givenValue(source.defaults, field);
    if (text.includes('\uFFFD')) {
      throw new RangeError(
        `is not ${source.encoding ?? 'UTF-8'} text; give the file's encoding, such as encoding: windows-1252`,
      );
    }
    return notation.clean(text, index, kind ?? layout.fields.get(field) ?? 'text');
  }
}

/** Batches of rows. Those of the wrong width are reported and left out. */
export async function* readTable(
  source: FileSource,
  layout: Layout,
  { currency, findings }: { readonly currency: Currency; readonly findings: Findings },
): AsyncGenerator<Iterable<Row>> {
  try {
    if (!checkOptions(source, [...layout.fields.keys()], findings)) return;
    const header = await (layout.byContent ? findSeriesHeader(source) : findHeader(source, layout, findings));
    if (!header) return;
    const kinds = new Map(
      [...header.columns].map(([field, index]) => [index, layout.fields.get(field) ?? 'text']),
    );
    const notation = new Notation(kinds, source, header.delimiter, currency);
    const table = { source, layout, header, notation, findings };
    let seenAll = false;
    for await (const records of recordsBelow(source, header)) {
      notation.learn(records);
      if (notation.undecided && !seenAll) seenAll = await readAhead(table);
      yield rowsOf(table, records);
    }
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    findings.error(error.place, error.message);
  }
}

/** Reports options that name no field, and says whether all were sound. */
function checkOptions(source: FileSource, fields: readonly string[], findings: Findings): boolean {
  const unknown = (['columns', 'defaults'] as const).flatMap((option) =>
    Object.keys(source[option])
      .filter((field) => !fields.includes(field))
      .map((field) => source.placeOf(option, field)),
  );
  for (const place of unknown) findings.error(place, `is not one of the fields: ${fields.join(', ')}`);
  return unknown.length === 0;
}

async function* recordsBelow(source: FileSource, header: Header): AsyncGenerator<readonly CsvRecord[]> {
  for await (const records of readRecords(source, header.delimiter)) {
    yield records.filter(({ line }) => line > header.line);
  }
}

/** Looks for the cells that settle the file's notation, and says whether that took it to the end. */
async function readAhead({ source, header, notation }: Table): Promise<boolean> {
  for await (const records of recordsBelow(source, header)) {
    notation.learn(records);
    if (!notation.undecided) return false;
  }
  return true;
}

function* rowsOf(table: Table, records: readonly CsvRecord[]): Generator<Row> {
  const { source, header, findings } = table;
  const named = header.names.findLastIndex((name) => name !== '') + 1;
  for (const record of records) {
    const { line, cells } = record;
    if (cells.length === named || (cells.length > named && merelyTrails(header, cells, named))) {
      yield new FileRow(table, record);
      continue;
    }
    const column = Math.min(cells.length, named);
    const cause =
      cells.length < named ? 'it is cut short' : `quote any cell that holds "${header.delimiter}"`;
    findings.error(
      placeIn(source.name, line, column + 1, header.names[column]),
      `the header has ${named} cells and this row ${cells.length}; ${cause}`,
    );
  }
}

/** Whether a row's surplus is only empty cells, and not one that `1,234.50` pushed off its end. */
function merelyTrails({ delimiter, names }: Header, cells: readonly string[], named: number): boolean {
  if (cells.slice(named).some((cell) => cell !== '')) return false;
  const mayBeSplit = (cell: string, index: number): boolean =>
    /^[^\p{L}\d]*\d{1,3}$/u.test(cell) && /^\d{2,3}(?:\.\d+)?\)?$/.test(cells[index + 1] ?? '');
  return cells.length <= names.length || delimiter !== ',' || !cells.some(mayBeSplit);
}
