/** Finds a file's delimiter and header, and the column that holds each field. */

import { distance } from 'fastest-levenshtein';
import { placeIn, Unreadable, type Findings } from './findings.js';
import { MAX_COLUMNS, readRecords, type CsvRecord } from './records.js';
import type { FileSource, Layout } from './rows.js';

/** The header must be among this many rows. */
const MAX_TITLE_ROWS = 50;

const DELIMITERS = [',', ';', '\t', '|'];

/** Losing one of these changes no figure, so a column that merely mentions one is left alone. */
const DESCRIPTIVE = new Set(['name', 'reference', 'currency']);

/** Columns that people keep beside the figures, and that never hold a balance or a side of a payment. */
const REMARK =
  /^(?:(?:memo|note|comment|remark|detail)s?|description|narrative|category|type|status|branch|region|email|phone|sortcode|(?:payment|transaction)?id)$/;

export interface Header {
  readonly delimiter: string;
  /** Rows are the records after this line. */
  readonly line: number;
  readonly names: readonly string[];
  readonly columns: ReadonlyMap<string, number>;
}

export interface Head {
  readonly delimiter: string;
  readonly records: readonly CsvRecord[];
  /** What ended the records early, if anything. */
  readonly fault?: Unreadable;
}

/** The file's first records, under each delimiter that it may have. */
export async function readHeads(source: FileSource): Promise<Head[]> {
  const heads = await Promise.all(DELIMITERS.map((delimiter) => readHead(source, delimiter)));
  const first = heads[0]?.records[0]?.cells[0] ?? '';
  if (first.startsWith('PK\x03\x04'))
    throw new Unreadable(source.name, 'is a workbook or an archive; save it as CSV');
  if (first.includes('\0')) {
    throw new Unreadable(source.name, 'is not UTF-8 text; give its encoding, such as encoding: utf-16be');
  }
  return heads;
}

async function readHead(source: FileSource, delimiter: string): Promise<Head> {
  const records: CsvRecord[] = [];
  try {
    for await (const batch of readRecords(source, delimiter)) {
      records.push(...batch.slice(0, MAX_TITLE_ROWS - records.length));
      if (records.length === MAX_TITLE_ROWS) break;
    }
    return { delimiter, records };
  } catch (fault) {
    if (!(fault instanceof Unreadable)) throw fault;
    return { delimiter, records, fault };
  }
}

/** A header without its case, spacing or punctuation: `Linked Account` is `linked_account`. */
export function keyOf(name: string): string {
  return wordsOf(name).join('');
}

function wordsOf(name: string): string[] {
  return (
    name
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

export function checkWidth(source: FileSource, { line, cells }: CsvRecord): void {
  if (cells.length <= MAX_COLUMNS) return;
  throw new Unreadable(placeIn(source.name, line), `has more than the limit of ${MAX_COLUMNS} columns`);
}

/** The header is the first row that names the most fields. Undefined once its errors are reported. */
export async function findHeader(
  source: FileSource,
  layout: Layout,
  findings: Findings,
): Promise<Header | undefined> {
  const fieldOf = fieldFinder(source, layout);
  const heads = await readHeads(source);
  let best: { delimiter: string; record: CsvRecord; score: number } | undefined;
  for (const { delimiter, records } of heads) {
    for (const record of records) {
      const found = new Set(record.cells.slice(0, MAX_COLUMNS).flatMap((name) => fieldOf(name) ?? []));
      const complete = layout.lacks((field) => found.has(field) || field in source.defaults).length === 0;
      const score = found.size + (complete ? MAX_COLUMNS : 0);
      if (!best || score > best.score) best = { delimiter, record, score };
    }
  }
  const fault = heads[0]?.fault;
  if (fault && !best?.score) throw fault;
  if (!best) throw new Unreadable(placeIn(source.name, 1), 'the file is empty; it needs a header');
  checkWidth(source, best.record);
  const columns = bindColumns(source, layout, best.record, findings);
  return columns && { delimiter: best.delimiter, line: best.record.line, names: best.record.cells, columns };
}

function fieldFinder(source: FileSource, layout: Layout): (name: string) => string | undefined {
  const unmapped = [...layout.fields.keys()].filter((field) => !Object.hasOwn(source.columns, field));
  const fields = new Map(unmapped.map((field) => [keyOf(field), field]));
  for (const name of source.ignore) fields.delete(keyOf(name));
  for (const [field, name] of Object.entries(source.columns)) fields.set(keyOf(name), field);
  // A unit may follow, as in `Balance (£)` or `Rate (%)`; one with digits would scale the column.
  return (name) => fields.get(keyOf(name)) ?? fields.get(keyOf(name.replace(/\([A-Z]{3}\)$/, '')));
}

function bindColumns(
  source: FileSource,
  layout: Layout,
  { line, cells }: CsvRecord,
  findings: Findings,
): Map<string, number> | undefined {
  const fieldOf = fieldFinder(source, layout);
  const columns = new Map<string, number>();
  const errors: [place: string, cause: string][] = [];
  const ignored = new Set(source.ignore.map(keyOf));
  const unknown: [place: string, name: string][] = [];
  for (const [index, name] of cells.entries()) {
    const [field, place] = [fieldOf(name), placeIn(source.name, line, index + 1, name)];
    if (field === undefined) {
      if (name !== '' && !ignored.has(keyOf(name))) unknown.push([place, name]);
    } else if (columns.has(field)) errors.push([place, `is a second column for ${field}`]);
    else columns.set(field, index);
  }

  const has = (field: string): boolean => columns.has(field) || Object.hasOwn(source.defaults, field);
  const lacking = new Set([
    ...layout.lacks(has),
    ...Object.keys(source.columns).filter((field) => !columns.has(field)),
  ]);
  for (const field of lacking) {
    const cause = Object.hasOwn(source.columns, field)
      ? `has no column "${source.columns[field]}"`
      : `has no column for ${field}; add one, or name it with columns: { ${field}: HEADER }`;
    errors.push([placeIn(source.name, line), `the header ${cause}`]);
  }

  const absent = [...layout.fields.keys()].filter((field) => !columns.has(field));
  for (const [place, name] of lacking.size > 0 ? [] : unknown) {
    const expected = REMARK.test(keyOf(name)) ? undefined : layout.expects?.(has)[0];
    const meant = absent.find((field) => resembles(name, field)) ?? expected;
    const fixes = `give columns: { ${meant}: ${name} } if so, or ignore: [${name}] if not`;
    if (meant === undefined) findings.note(place, 'is not a known column, and is ignored');
    else errors.push([place, `is not a known column, and may be meant as ${meant}; ${fixes}`]);
  }
  for (const [place, cause] of errors) findings.error(place, cause);
  return errors.length === 0 ? columns : undefined;
}

/** A slip of the keys, an abbreviation, or the field's name among other words. */
function resembles(name: string, field: string): boolean {
  const [written, wanted] = [keyOf(name), keyOf(field)];
  const slips = wanted.length > 5 ? 2 : 1;
  if (written[0] === wanted[0] && distance(written, wanted) <= slips) return true;
  if (written.split('').sort().join() === wanted.split('').sort().join()) return true;
  if (DESCRIPTIVE.has(field)) return false;
  const words = wordsOf(name.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' '));
  return `_${words.join('_')}_`.includes(`_${field}_`) || (written.length >= 3 && wanted.startsWith(written));
}
