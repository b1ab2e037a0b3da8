/** A market series names its columns as it likes, so they are found by what they hold. */

import { looksLikeDate } from './dates.js';
import { placeIn, Unreadable } from './findings.js';
import { checkWidth, keyOf, readHeads, type Head, type Header } from './header.js';
import { looksLikeRate } from './numbers.js';
import { MAX_COLUMNS, type CsvRecord } from './records.js';
import type { FileSource } from './rows.js';

const USUAL_NAMES = { date: /date|period|^at$/, rate: /rate|value|percent/ };

/** How statistics offices and spreadsheets write that there is no value. */
export const MISSING = /^(?:|[.:–-]|\.\.|#?n\/?a|nan|nd|null|none)$/i;

function indexesOf(cells: readonly string[], test: (cell: string) => boolean): number[] {
  return cells.slice(0, MAX_COLUMNS).flatMap((cell, index) => (test(cell) ? [index] : []));
}

function isObservation({ cells }: CsvRecord): boolean {
  const dates = indexesOf(cells, looksLikeDate);
  return dates.length > 0 && indexesOf(cells, looksLikeRate).some((index) => !dates.includes(index));
}

/** Missing values may come first, and for longer than the head is. */
function isGap({ cells }: CsvRecord): boolean {
  return cells.length > 1 && looksLikeDate(cells[0] ?? '') && MISSING.test(cells[1] ?? '');
}

export async function findSeriesHeader(source: FileSource): Promise<Header> {
  const heads = await readHeads(source);
  for (const test of [isObservation, isGap]) {
    for (const head of heads) {
      const index = head.records.findIndex(test);
      if (index >= 0) return headerAbove(source, head, index);
    }
  }
  throw (
    heads[0]?.fault ??
    new Unreadable(placeIn(source.name, 1), 'found no row with a date and a rate, such as 2026-01-31,4.25')
  );
}

function headerAbove(source: FileSource, { delimiter, records }: Head, sampleIndex: number): Header {
  const sample = records[sampleIndex] as CsvRecord;
  checkWidth(source, sample);
  const dates = indexesOf(sample.cells, looksLikeDate);
  const numbers = indexesOf(sample.cells, looksLikeRate).filter((index) => !dates.includes(index));
  // A row with either half of an observation is a row in error, and must not pass for a title.
  const isRow = ({ cells }: CsvRecord): boolean =>
    dates.some((index) => looksLikeDate(cells[index] ?? '')) ||
    numbers.some((index) => looksLikeRate(cells[index] ?? ''));
  const above = records.slice(0, sampleIndex).findLast((record) => !isRow(record));
  const named = above && above.cells.filter((cell) => cell !== '').length > 1;
  const names = named ? above.cells : sample.cells.map((_, index) => `column ${index + 1}`);
  const place = placeIn(source.name, named ? above.line : sample.line);

  const choose = (field: 'date' | 'rate', candidates: readonly number[]): number => {
    const given = source.columns[field];
    const usual = candidates.filter((index) => USUAL_NAMES[field].test(keyOf(names[index] ?? '')));
    const likely = candidates.length > 1 ? usual : candidates;
    const [found, another] =
      given === undefined ? likely : indexesOf(names, (name) => keyOf(name) === keyOf(given));
    if (found !== undefined && another === undefined) return found;
    if (given !== undefined) throw new Unreadable(place, `the header has no one column "${given}"`);
    throw new Unreadable(
      place,
      `cannot tell which column is the ${field}; give columns: { ${field}: HEADER }`,
    );
  };
  const date = choose('date', dates);
  const others = indexesOf(names, (name) => name !== '').filter((index) => index !== date);
  const mayBeRates = others.filter(
    (index) => numbers.includes(index) || MISSING.test(sample.cells[index] ?? ''),
  );
  const rate = choose('rate', mayBeRates);
  return { delimiter, line: above?.line ?? 0, names, columns: new Map(Object.entries({ date, rate })) };
}
