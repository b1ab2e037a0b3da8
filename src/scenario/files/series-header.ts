/** A market series names its columns as it likes, so they are found by what they hold. */

import { looksLikeDate } from './dates.js';
import { placeIn, Unreadable } from './findings.js';
import { bestNamed, checkWidth, onlyFit, readHeads, type Head } from './grids.js';
import type { Header } from './header.js';
import { looksLikeRate } from './numbers.js';
import { MAX_COLUMNS, type CsvRecord } from './records.js';
import type { FileSource } from './rows.js';
import { keyOf } from './vocabulary.js';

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
    const fits = heads.filter(({ records }) => records.some(test));
    const head = onlyFit(source, fits);
    if (head) return headerAbove(source, head, head.records.findIndex(test));
  }
  throw (
    heads[0]?.fault ??
    new Unreadable(placeIn(source.name, 1), 'found no row with a date and a rate, such as 2026-01-31,4.25')
  );
}

function headerAbove(source: FileSource, { grid, records }: Head, sampleIndex: number): Header {
  const sample = records[sampleIndex] as CsvRecord;
  checkWidth(grid, sample);
  const dates = indexesOf(sample.cells, looksLikeDate);
  const numbers = indexesOf(sample.cells, looksLikeRate).filter((index) => !dates.includes(index));
  // A row with either half of an observation is a row in error, and must not pass for a title.
  const isRow = ({ cells }: CsvRecord): boolean =>
    dates.some((index) => looksLikeDate(cells[index] ?? '')) ||
    numbers.some((index) => looksLikeRate(cells[index] ?? ''));
  const earlier = records.slice(0, sampleIndex);
  // A curve's headers are numbers, its tenors, so the row that has the one asked for is the header.
  const wanted = source.columns.rate;
  const namesRate = ({ cells }: CsvRecord): boolean => wanted !== undefined && cells.includes(wanted);
  const above = earlier.findLast(namesRate) ?? earlier.findLast((record) => !isRow(record));
  const named = above && above.cells.filter((cell) => cell !== '').length > 1;
  const names = named ? above.cells : sample.cells.map((_, index) => `column ${index + 1}`);
  const place = placeIn(grid.name, named ? above.line : sample.line);

  const choose = (field: 'date' | 'rate', candidates: readonly number[]): number => {
    const given = source.columns[field];
    const usual = candidates.filter((index) => USUAL_NAMES[field].test(keyOf(names[index] ?? '')));
    const likely = candidates.length > 1 ? usual : candidates;
    const [found, another] =
      given === undefined ? likely : bestNamed([...names.keys()], given, (index) => names[index] ?? '');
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
  const lacking = Object.keys(source.where).find((name) => bestNamed(names, name, String).length === 0);
  if (lacking !== undefined) throw new Unreadable(place, `the header has no column "${lacking}"`);
  return {
    grid,
    line: above?.line ?? 0,
    names,
    columns: new Map(Object.entries({ date, rate })),
    unread: [],
  };
}
