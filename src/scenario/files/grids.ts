/** The ways that a file may be rows of cells: text under each delimiter, or each sheet of a workbook. */

import { open } from 'node:fs/promises';
import { looksLikeDate } from './dates.js';
import { asYaml, placeIn, Unreadable } from './findings.js';
import { MAX_COLUMNS, readRecords, type CsvRecord } from './records.js';
import type { FileSource } from './rows.js';
import { keyOf } from './vocabulary.js';

/** The header must be among this many rows. */
const MAX_TITLE_ROWS = 50;

const DELIMITERS = [',', ';', '\t', '|'];

/** In hexadecimal, how an `.xlsx` file begins, and how an `.xls` or one with a password does. */
const [ZIP, COMPOUND] = ['504b0304', 'd0cf11e0'];

export interface Grid {
  /** As messages name it. */
  readonly name: string;
  readonly delimiter?: string;
  readonly sheet?: { readonly name: string; readonly hidden: boolean };
  /** Batches of the rows that are not blank. Throws `Unreadable`. */
  records(headerLine?: number): AsyncIterable<readonly CsvRecord[]>;
}

/** A grid's first records. */
export interface Head {
  readonly grid: Grid;
  readonly records: readonly CsvRecord[];
  /** What ended the records early, if anything. */
  readonly fault?: Unreadable;
}

type Named = Pick<FileSource, 'path' | 'name' | 'encoding' | 'sheet'>;

export async function readHeads(source: Named): Promise<Head[]> {
  const heads: Head[] = [];
  for (const grid of await gridsOf(source)) heads.push(await readHead(grid));
  if (heads[0]?.grid.delimiter && heads[0].records[0]?.cells[0]?.includes('\0')) {
    throw new Unreadable(source.name, 'is not UTF-8 text; give its encoding, such as encoding: utf-16be');
  }
  return heads;
}

async function gridsOf(source: Named): Promise<Grid[]> {
  const { name, sheet: wanted } = source;
  const signature = await signatureOf(source);
  if (signature === COMPOUND) {
    throw new Unreadable(
      name,
      'is an .xls workbook, or has a password; save it as .xlsx with none, or as CSV',
    );
  }
  if (signature !== ZIP) {
    if (wanted !== undefined) throw new Unreadable(name, `is not a workbook, so it has no sheet "${wanted}"`);
    return DELIMITERS.map((delimiter) => ({
      name,
      delimiter,
      records: () => readRecords(source, delimiter),
    }));
  }
  const sheets = await (await import('./workbook.js')).openWorkbook(source);
  const chosen = wanted === undefined ? sheets : bestNamed(sheets, wanted, (sheet) => sheet.name);
  if (chosen.length === 0) {
    throw new Unreadable(
      name,
      `has no sheet "${wanted}"; it has ${sheets.map((each) => each.name).join(', ')}`,
    );
  }
  return chosen.map((sheet) => ({
    name: `${name}, sheet ${sheet.name}`,
    sheet,
    records: (headerLine) => sheet.records(headerLine),
  }));
}

async function signatureOf({ path, name }: Named): Promise<string> {
  try {
    const file = await open(path);
    const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 0).finally(() => file.close());
    return buffer.toString('hex');
  } catch (error) {
    throw new Unreadable(name, `cannot be read: ${(error as Error).message}`);
  }
}

async function readHead(grid: Grid): Promise<Head> {
  const records: CsvRecord[] = [];
  try {
    for await (const batch of grid.records()) {
      records.push(...batch.slice(0, MAX_TITLE_ROWS - records.length));
      if (records.length === MAX_TITLE_ROWS) break;
    }
    return { grid, records };
  } catch (fault) {
    if (!(fault instanceof Unreadable)) throw fault;
    return { grid, records, fault };
  }
}

/** No header has both a date and an amount among its names. */
export function looksLikeRow({ cells }: CsvRecord): boolean {
  const isAmount = (cell: string): boolean =>
    /^[^\p{L}\d]{0,3}\d[\d.,' ]{0,30}\)?$/u.test(cell) && !looksLikeDate(cell);
  return cells.length <= MAX_COLUMNS && cells.some(looksLikeDate) && cells.some(isAmount);
}

/** Where a file starts with no header, its columns are called `column 1`, `column 2` and so on. */
export function withNumberedHeader(head: Head): Head {
  const [first] = head.records;
  if (!first || !(looksLikeRow(first) || looksLikeDate(first.cells[0] ?? ''))) return head;
  const cells = first.cells.map((_, index) => `column ${index + 1}`);
  return { ...head, records: [{ line: 0, cells }, ...head.records] };
}

/** Those with exactly this name; failing that, those whose name differs only in case or punctuation. */
export function bestNamed<T>(items: readonly T[], wanted: string, nameOf: (item: T) => string): T[] {
  const exact = items.filter((item) => nameOf(item) === wanted);
  return exact.length > 0 ? exact : items.filter((item) => keyOf(nameOf(item)) === keyOf(wanted));
}

/** Of the grids that have the needed columns, the first; of sheets, the only one, with hidden ones as a last resort. */
export function onlyFit<T extends { readonly grid: Grid }>(source: Named, fits: readonly T[]): T | undefined {
  const visible = fits.filter(({ grid }) => !grid.sheet?.hidden);
  const likely = visible.length > 0 ? visible : fits;
  const names = likely.flatMap(({ grid }) => grid.sheet?.name ?? []);
  if (names.length <= 1) return likely[0];
  throw new Unreadable(
    source.name,
    `several sheets have the needed columns (${names.join(', ')}); give one, such as sheet: ${asYaml(names[0])}`,
  );
}

export function checkWidth(grid: Grid, { line, cells }: CsvRecord): void {
  if (cells.length <= MAX_COLUMNS) return;
  throw new Unreadable(placeIn(grid.name, line), `has more than the limit of ${MAX_COLUMNS} columns`);
}

/** Split at its decimal commas, a row with another delimiter can pass for figures. */
export function isSplitWrongly(grid: Grid, { cells }: CsvRecord): boolean {
  return grid.delimiter === ',' && cells.some((cell) => /[;\t|]/.test(cell));
}
