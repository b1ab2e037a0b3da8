/** Rate paths in a CSV file or a workbook: a column of dates, and after it a column of percents for each path. */

import { PUBLISHED_AT } from '../../core/blueprint.js';
import { fractionOrPercent, LEAST_PERCENT } from '../../scenario/extract.js';
import { cleanDate, looksLikeDate, orderShownIn } from '../../scenario/files/dates.js';
import { placeIn, Unreadable } from '../../scenario/files/findings.js';
import { isSplitWrongly, onlyFit, readHeads, type Grid, type Head } from '../../scenario/files/grids.js';
import { cleanRate, looksLikeRate, percentOf } from '../../scenario/files/numbers.js';
import type { CsvRecord } from '../../scenario/files/records.js';
import type { FileSource } from '../../scenario/files/rows.js';
import { MISSING } from '../../scenario/files/series-header.js';
import type { Calendar } from '../../values/calendar/calendar.js';
import type { Instant } from '../../values/calendar/day.js';
import { abs, max } from '../../values/money/decimal.js';
import { parseRate, type Rate } from '../../values/money/rate.js';
import { readAt } from '../risk/curve-points.js';

export const MAX_PATHS = 10_000;
const MAX_CELLS = 500_000;

export interface GivenPath {
  readonly name: string;
  /** In order. */
  readonly rows: readonly { readonly at: Instant; readonly rate: Rate }[];
}

interface Shape {
  readonly grid: Grid;
  readonly header: readonly string[];
  readonly first: CsvRecord;
  /** The column of dates. */
  readonly dates: number;
}

/** An empty cell leaves its path where it was. Throws `Unreadable`. */
export async function pathsInFile(
  source: FileSource,
  calendar: Calendar,
  now: Instant,
  until: Instant,
): Promise<GivenPath[]> {
  const heads = await readHeads(source);
  const shape = onlyFit(source, heads.flatMap(shapeOf));
  const cause = 'found no row with a date and then a rate for each path, such as 2026-02-01,4.25,3.75';
  if (!shape) throw heads[0]?.fault ?? new Unreadable(placeIn(source.name, 1), cause);
  const { grid, header, first, dates } = shape;
  const records = await recordsOf(shape);
  const order = source.dateOrder ?? orderShownIn(records.map(({ cells }) => cells[dates] ?? ''));
  const rows = records
    .map(({ line, cells }) => {
      const read = (): Instant => calendar.parseInstant(cleanDate(cells[dates] ?? '', order), PUBLISHED_AT);
      return { line, cells, at: readAt(placeIn(grid.name, line, dates + 1), read) };
    })
    .sort((a, b) => a.at - b.at);
  const width = widthOf(header.length > 0 ? header : first.cells);
  if (width - dates - 1 > MAX_PATHS)
    throw new Unreadable(grid.name, `has more than the limit of ${MAX_PATHS} paths`);
  for (const [index, { line, cells, at }] of rows.entries()) {
    if (at === rows[index - 1]?.at)
      throw new Unreadable(placeIn(grid.name, line), 'has the date of an earlier row');
    if (widthOf(cells) > width)
      throw new Unreadable(placeIn(grid.name, line), 'has more cells than the rows above it');
  }
  if (!rows.some(({ at }) => at >= calendar.startOf(calendar.dayOf(now)) && at < until))
    throw new Unreadable(grid.name, 'has no date within the days that the what-if runs for');

  const clean = source.rateUnit === 'fraction' ? percentOf : cleanRate;
  const paths = Array.from({ length: width - dates - 1 }, (_, index): GivenPath => {
    const column = dates + 1 + index;
    const name = header[column] || `path ${index + 1}`;
    const given = rows.flatMap(({ line, cells: { [column]: cell = '' }, at }) =>
      cell === '' || MISSING.test(cell)
        ? []
        : {
            at,
            rate: readAt(placeIn(grid.name, line, column + 1), () => parseRate(toSixDecimals(clean(cell)))),
          },
    );
    if (given.length === 0)
      throw new Unreadable(placeIn(grid.name, first.line, column + 1), `${name} has no rates`);
    return { name, rows: given };
  });
  const largest = paths.flatMap((path) => path.rows).reduce((most, { rate }) => max(most, abs(rate)), 0n);
  const saysUnit = source.rateUnit ?? [...header, ...first.cells].join().includes('%');
  if (!saysUnit && largest > 0n && largest < LEAST_PERCENT)
    throw new Unreadable(grid.name, fractionOrPercent(largest));
  return paths;
}

/** A program that draws paths writes every digit of a float. */
function toSixDecimals(text: string): string {
  return /^-?\d*\.\d{7,}$/.test(text) ? Number(text).toFixed(6) : text;
}

function widthOf(cells: readonly string[]): number {
  return cells.findLastIndex(Boolean) + 1;
}

function shapeOf({ grid, records }: Head): Shape[] {
  const hasRates = ({ cells }: CsvRecord): boolean =>
    cells.some(looksLikeDate) && cells.slice(cells.findIndex(looksLikeDate) + 1).some(looksLikeRate);
  const at = records.findIndex(hasRates);
  const first = records[at];
  if (!first || isSplitWrongly(grid, first)) return [];
  const dates = first.cells.findIndex(looksLikeDate);
  const above = records.slice(0, at).filter(({ cells }) => widthOf(cells) > dates + 1);
  // A row of figures between the header and the first that was recognised is a row in error.
  const headings = above.filter(({ cells }) => !/\d/.test(cells[dates] ?? ''));
  // Under the names there may be a row of units, which repeats itself.
  const header =
    headings.findLast(({ cells }) => new Set(cells.slice(dates + 1, widthOf(cells))).size > 1) ??
    headings.at(-1);
  const next = above.find(({ line }) => header !== undefined && line > header.line);
  return [{ grid, header: header?.cells ?? [], first: next ?? first, dates }];
}

/** A row with no rate is a footnote. */
async function recordsOf({ grid, first, dates }: Shape): Promise<CsvRecord[]> {
  const records: CsvRecord[] = [];
  let cells = 0;
  for await (const batch of grid.records()) {
    for (const record of batch) {
      const isRow =
        looksLikeDate(record.cells[dates] ?? '') || record.cells.slice(dates + 1).some(looksLikeRate);
      if (record.line < first.line || !isRow) continue;
      if ((cells += record.cells.length) > MAX_CELLS)
        throw new Unreadable(placeIn(grid.name, record.line), `is past the limit of ${MAX_CELLS} cells`);
      records.push(record);
    }
  }
  return records;
}
