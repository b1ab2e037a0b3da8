/** A section whose rows are listed in the scenario, or kept in a CSV file or a workbook that it names. */

import iconv from 'iconv-lite';
import { z } from 'zod';
import type { Catalogue } from '../rules/catalogue.js';
import type { Calendar } from '../values/calendar/calendar.js';
import type { Instant } from '../values/calendar/day.js';
import { anyText, readWith } from '../values/fields.js';
import { isValues, type Json, type Values } from '../values/json.js';
import { Memo } from '../values/memo.js';
import type { Currency } from '../values/money/amount.js';
import { faultOfFile, locateIn, section, unknownKey, type Document } from './document.js';
import { andThen, through, visitWhile, type Eager, type Stream } from './eager.js';
import { parseDateFormat } from './files/dates.js';
import type { Findings } from './files/findings.js';
import { givenValue, Row, type FileSource, type Layout } from './files/rows.js';
import { readTable } from './files/table.js';
import { wordKey } from './files/vocabulary.js';
import type { Path } from './yaml.js';

/** What every section is read with. */
export interface Reading {
  readonly document: Document;
  readonly findings: Findings;
  readonly currency: Currency;
  readonly calendar: Calendar;
  readonly catalogue: Catalogue;
}

export type Source =
  | { readonly file: FileSource }
  | { readonly files: readonly FileSource[] }
  | { readonly list: readonly Json[]; readonly path: Path };

const CHUNK_ROWS = 5000;
const MAX_FILES = 100;

export const values = z.custom<Values>(isValues, 'must be a map of keys');

/** A list of words, or one alone. YAML reads some words as null, true or false. */
const words = z.preprocess(
  (given) =>
    given === undefined
      ? given
      : [given].flat().map((word) => (typeof word === 'boolean' ? String(word) : (word ?? ''))),
  z.array(anyText).min(1, 'must list at least one'),
);

const wordKeys = words.transform((all) => all.map(wordKey));

export const FILE = z.strictObject({
  file: anyText,
  sheet: anyText.optional(),
  columns: z.record(z.string(), anyText).default({}),
  defaults: values.default({}),
  ignore: z.array(anyText).default([]),
  values: z.record(z.string(), values).default({}),
  where: z.record(z.string(), words).default({}),
  sign: z.strictObject({ column: anyText, debit: wordKeys, credit: wordKeys.optional() }).optional(),
  rates: z.literal('own').optional(),
  rate_unit: z.enum(['percent', 'fraction']).optional(),
  amount_unit: z.enum(['ones', 'thousands', 'millions', 'billions']).optional(),
  positive: z.enum(['in', 'out']).optional(),
  date_format: readWith(parseDateFormat).optional(),
  decimal_mark: z.enum(['.', ',']).optional(),
  encoding: anyText
    .refine((name) => iconv.encodingExists(name), 'is not a known encoding, such as windows-1252 or utf-16')
    .optional(),
});

/** An absent section has no rows; nor has one in error, which is reported. */
export function sourceAt(
  reading: Pick<Reading, 'document' | 'findings'>,
  path: Path,
  value: Json | undefined,
): Eager<Source> {
  const { document, findings } = reading;
  const refuse = (cause?: string): Source => {
    if (cause) findings.error(document.placeOf(path), cause);
    return { list: [], path };
  };
  if (value === undefined || value === null) return { list: [], path };
  if (Array.isArray(value)) {
    const [first] = value as readonly Json[];
    const namesFiles =
      path[0] === 'accounts' && path.length === 1 && isValues(first) && Object.hasOwn(first, 'file');
    if (!namesFiles) return { list: value, path };
    if (value.length > MAX_FILES) return refuse(`has more than the limit of ${MAX_FILES} files`);
    if (!value.every(isValues)) return refuse('must give each of its files as { file: NAME }');
    const each = value.map(async (item, index) => sourceAt(reading, [...path, index], item));
    return Promise.all(each).then((all) => ({
      files: all.flatMap((one) => ('file' in one ? one.file : [])),
    }));
  }
  if (typeof value !== 'string' && !isValues(value)) return refuse("must be a file's name or a list");
  if (document.folder === null) return refuse('must be given in full here, since no file may be named');
  const options = isValues(value) ? section(reading, path, FILE) : FILE.parse({ file: value });
  if (!options) return refuse();
  const {
    file,
    date_format: dateOrder,
    decimal_mark: decimalMark,
    rate_unit: rateUnit,
    amount_unit: amountUnit,
    ...rest
  } = options;
  const located = locateIn(document, file);
  const placeOf = (...within: string[]): string => document.placeOf([...path, ...within]);
  const source = {
    file: { ...rest, path: located, name: located, dateOrder, decimalMark, rateUnit, amountUnit, placeOf },
  };
  return faultOfFile(located).then((fault) => (fault ? refuse(`${located} ${fault}`) : source));
}

export class ListRow extends Row {
  readonly position: number;
  readonly #values: Values;
  readonly #placeOf: (field: string, position: number) => string;

  constructor(
    findings: Findings,
    fields: Values,
    position: number,
    placeOf: (field: string, position: number) => string,
  ) {
    super(findings);
    this.position = position;
    this.#values = fields;
    this.#placeOf = placeOf;
  }

  has(field: string): boolean {
    return Object.hasOwn(this.#values, field);
  }

  placeOf(field: string, position = this.position): string {
    return this.#placeOf(field, position);
  }

  protected valueOf(field: string): Json | undefined {
    return givenValue(this.#values, field);
  }
}

function listRows(reading: Reading, list: readonly Json[], path: Path, layout: Layout): Row[] {
  const { document, findings } = reading;
  const placeOf = (field: string, index: number): string => document.placeOf([...path, index, field]);
  return list.flatMap((item, index) => {
    if (!isValues(item)) {
      findings.error(document.placeOf([...path, index]), 'must be a map of keys');
      return [];
    }
    const row = new ListRow(findings, item, index, placeOf);
    for (const key of Object.keys(item)) {
      if (!layout.fields.has(key)) row.reject(key, unknownKey(layout.fields.keys()));
    }
    return [row];
  });
}

/** A source's rows, in batches. */
export function rowsIn(reading: Reading, source: Source, layout: Layout): Stream<Iterable<Row>> {
  if ('files' in source) {
    return (async function* () {
      for (const file of source.files) yield* readTable(file, layout, reading);
    })();
  }
  return 'file' in source
    ? readTable(source.file, layout, reading)
    : [listRows(reading, source.list, source.path, layout)];
}

/** What `read` makes of each row, in chunks. A row that it rejects, or makes nothing of, is left out. */
export function readRows<T>(
  reading: Reading,
  source: Source,
  layout: Layout,
  read: (row: Row) => T | undefined,
): Stream<T[]> {
  const chunk: T[] = [];
  function* chunksOf(rows: Iterable<Row>): Generator<T[]> {
    for (const row of rows) {
      const made = read(row);
      if (made !== undefined && !row.bad && chunk.push(made) === CHUNK_ROWS) yield chunk.splice(0);
    }
  }
  return through(rowsIn(reading, source, layout), chunksOf, () => (chunk.length > 0 ? [chunk] : []));
}

/** For a section that is held whole in memory, and so has a limit. */
export function readAllRows<T>(
  reading: Reading,
  source: Eager<Source>,
  layout: Layout,
  limit: number,
  read: (row: Row) => T | undefined,
): Eager<T[]> {
  let count = 0;
  const counted = (row: Row): T | undefined => {
    if (++count <= limit) return read(row);
    row.reject([...layout.fields.keys()][0] ?? '', `is past the limit of ${limit} rows`);
    throw reading.findings.failure();
  };
  const chunks: T[][] = [];
  const done = andThen(source, (found) =>
    visitWhile(readRows(reading, found, layout, counted), (chunk) => chunks.push(chunk) > 0),
  );
  return andThen(done, () => chunks.flat());
}

/** A layout's `lacks`, where these fields are always needed. */
export function needs(...fields: string[]): Layout['lacks'] {
  return (has) => fields.filter((field) => !has(field));
}

export function* inChunks<T>(rows: Iterable<T>): Generator<T[]> {
  const chunk: T[] = [];
  for (const row of rows) if (chunk.push(row) === CHUNK_ROWS) yield chunk.splice(0);
  if (chunk.length > 0) yield chunk;
}

/** A file may say which currency each row is in, and then it must be the bank's. */
export function checkCurrency(row: Row, { code }: Currency): void {
  const given = row.optional('currency', (each) => each.toUpperCase());
  if (given !== undefined && given !== code)
    row.reject('currency', `"${given}" is not the bank's currency, ${code}`);
}

/** A long file has few different dates, so each is parsed once. */
export function instantParser({ calendar }: Reading): (text: string) => Instant {
  const known = new Memo<string, Instant>(50_000);
  const parse = (text: string): Instant => calendar.parseInstant(text);
  return (text) => (text.length > 'YYYY-MM-DD'.length ? parse(text) : known.get(text, parse));
}
