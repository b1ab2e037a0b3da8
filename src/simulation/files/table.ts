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

/** Batches of rows, each good until the next is asked for. Rows of the wrong width are reported and left out. */
export async function* readTable(
  source: FileSource,
  layout: Layout,
  { currency, findings }: { readonly currency: Currency; readonly findings: Findings },
): AsyncGenerator<readonly Row[]> {
  try {
    const header = await (layout.byContent ? findSeriesHeader : findHeader)(source, layout, findings);
    if (!header) return;
    const kinds = new Map(
      [...header.columns].map(([field, index]) => [index, layout.fields.get(field) ?? 'text']),
    );
    const notation = new Notation(kinds, source, header.delimiter, currency);
    const table = { source, layout, header, notation, findings };
    const fits = widthCheck(table);
    let surveyed = false;
    for await (const records of recordsBelow(source, header)) {
      notation.learn(records);
      if (notation.undecided && !surveyed) {
        await survey(table);
        surveyed = true;
      }
      yield records.filter(fits).map((record) => new FileRow(table, record));
    }
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    findings.error(error.place, error.message);
  }
}

async function* recordsBelow(source: FileSource, header: Header): AsyncGenerator<readonly CsvRecord[]> {
  for await (const records of readRecords(source, header.delimiter)) {
    yield records.filter(({ line }) => line > header.line);
  }
}

/** Reads ahead for the cells that settle the file's notation. Most files never need it. */
async function survey({ source, header, notation }: Table): Promise<void> {
  for await (const records of recordsBelow(source, header)) notation.learn(records);
}

/**
 * Empty cells may trail, but then on every row: one row that is wider than the rest has most likely had a
 * number split at its comma.
 */
function widthCheck({ source, header, findings }: Table): (record: CsvRecord) => boolean {
  const named = header.names.findLastIndex((name) => name !== '') + 1;
  let width: number | undefined;
  return ({ line, cells }) => {
    const spills = cells.length > named && cells.slice(named).some((cell) => cell !== '');
    if (!spills && cells.length >= named) width ??= cells.length;
    if (!spills && cells.length === width) return true;
    const expected = spills ? named : (width ?? named);
    const column = Math.min(cells.length, expected);
    const cause =
      cells.length < named ? 'the row is cut short' : `quote any cell that holds "${header.delimiter}"`;
    findings.error(
      placeIn(source.name, line, column + 1, header.names[column]),
      `has ${cells.length} cells where ${expected} are expected; ${cause}`,
    );
    return false;
  };
}
