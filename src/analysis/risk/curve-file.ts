/**
 * A curve in a CSV file or a workbook. Its tenors run down, beside their rates; or they run across, over a row for
 * each day, as the Bank of England publishes them.
 */

import { fractionOrPercent, LEAST_PERCENT } from '../../scenario/extract.js';
import { cleanDate, looksLikeDate, orderShownIn } from '../../scenario/files/dates.js';
import { placeIn, Unreadable } from '../../scenario/files/findings.js';
import { isSplitWrongly, onlyFit, readHeads, type Grid, type Head } from '../../scenario/files/grids.js';
import { cleanRate, looksLikeRate, percentOf } from '../../scenario/files/numbers.js';
import type { CsvRecord } from '../../scenario/files/records.js';
import type { FileSource } from '../../scenario/files/rows.js';
import { MISSING } from '../../scenario/files/series-header.js';
import { conversionFor } from '../../scenario/files/units.js';
import { wordsOf } from '../../scenario/files/vocabulary.js';
import { formatDay, parseDay, type Day } from '../../values/calendar/day.js';
import { parseRate } from '../../values/money/rate.js';
import { pointsOf, readAt, type WrittenPoint } from './curve-points.js';
import { looksLikeTenor, parseTenor, perYear, type Curve } from './curve.js';

const MAX_ROWS = 20_000;

const TENOR_HEADER = /\b(?:tenors?|terms?|maturity|maturities|laufzeit)\b/;
const RATE_HEADER = /\b(?:rates?|zero|spot|yields?|percent|zins|zinssatz|taux)\b/;
const NOT_ZERO_RATES = /\b(?:forwards?|fwds?|par|discount factors?|df)\b/;
const ZERO_RATES = /\b(?:zero|spot)\b/;
const SHORT_END = /\bshort end\b/;

interface Shape {
  readonly grid: Grid;
  readonly runs: 'down' | 'across';
  /** The rows above the first that has rates. */
  readonly above: readonly CsvRecord[];
  readonly first: CsvRecord;
}

/** Tenors and rates as a file has them, and the headers that may give their units. */
interface Written {
  readonly points: readonly WrittenPoint[];
  readonly tenorHeader: string;
  readonly rateHeader: string;
  readonly day?: Day;
}

/** Throws `Unreadable`. */
export async function curveInFile(source: FileSource, day: Day): Promise<Curve> {
  const shape = chooseShape(source, await readHeads(source));
  const rows = await rowsOf(shape);
  const written = shape.runs === 'down' ? readDown(shape, rows) : readAcross(shape, rows, source, day);
  const points = pointsOf(written.points, tenorReader(written), rateReader(written, source));
  checkForFractions(written, source);
  return { points, source: shape.grid.name, ...(written.day !== undefined && { day: written.day }) };
}

const says = (words: RegExp, text: string): boolean => words.test(wordsOf(text).join(' '));
const filled = (cells: readonly string[]): number[] => [...cells.keys()].filter((index) => cells[index]);
const isDated = ({ cells }: CsvRecord): boolean =>
  cells.some(looksLikeDate) && cells.some((cell) => looksLikeRate(cell) && !looksLikeDate(cell));
const isTenors = ({ cells }: CsvRecord): boolean => cells.filter(looksLikeTenor).length > 1;
const unitOf = (header: string): number | undefined => wordsOf(header).map(perYear).find(Boolean);

function isPoint({ cells }: CsvRecord): boolean {
  const figures = cells.filter((cell) => looksLikeTenor(cell) || looksLikeRate(cell));
  return figures.length > 1 && figures.some(looksLikeTenor) && figures.some(looksLikeRate);
}

function shapeOf({ grid, records }: Head): Shape[] {
  const dated = records.findIndex(
    (record, index) => isDated(record) && records.slice(0, index).some(isTenors),
  );
  // A date beside one tenor and its rate says only when the curve was taken.
  const across = dated >= 0 && !records.slice(0, dated).some((record) => isTenors(record) && isDated(record));
  const at = across ? dated : records.findIndex(isPoint);
  const first = records[at];
  if (!first || isSplitWrongly(grid, first)) return [];
  return [{ grid, runs: across ? 'across' : 'down', above: records.slice(0, at), first }];
}

/** Of a workbook's sheets, those of forward rates are passed over, and so is a short end where there is a whole curve. */
function chooseShape(source: FileSource, heads: readonly Head[]): Shape {
  const titleOf = ({ grid, runs, above }: Shape): string =>
    [grid.sheet?.name, ...(runs === 'across' ? above.flatMap(({ cells }) => cells) : [])].join(' ');
  const shapes = heads.flatMap(shapeOf);
  const zero = shapes.filter((shape) => !isOtherThanZero(titleOf(shape)));
  const whole = zero.filter((shape) => !says(SHORT_END, titleOf(shape)));
  const chosen = onlyFit(source, whole.length > 0 ? whole : zero);
  if (chosen) return chosen;
  if (shapes[0]) throw notZeroRates(shapes[0].grid.name);
  const cause = 'found no row with a tenor and a rate, such as 5y,4.25';
  throw heads[0]?.fault ?? new Unreadable(placeIn(source.name, 1), cause);
}

function isOtherThanZero(name: string): boolean {
  return says(NOT_ZERO_RATES, name) && !says(ZERO_RATES, name);
}

function notZeroRates(place: string): Unreadable {
  return new Unreadable(
    place,
    'has forward rates, par rates or discount factors; a curve needs zero (spot) rates',
  );
}

async function rowsOf({ grid, first }: Shape): Promise<CsvRecord[]> {
  const rows: CsvRecord[] = [];
  for await (const batch of grid.records()) {
    for (const record of batch) {
      if (record.line >= first.line && rows.push(record) > MAX_ROWS)
        throw new Unreadable(placeIn(grid.name, record.line), `is past the limit of ${MAX_ROWS} rows`);
    }
  }
  return rows;
}

function readDown({ grid, above, first }: Shape, rows: readonly CsvRecord[]): Written {
  // A row with half of a point is a row in error, and must not pass for a title or a footnote.
  const hasFigure = ({ cells }: CsvRecord): boolean =>
    cells.some((cell) => looksLikeTenor(cell) || looksLikeRate(cell));
  const lastTitle = above.findLastIndex((record) => !hasFigure(record));
  const header = above.findLast((record) => !hasFigure(record) && filled(record.cells).length > 1);
  const names = header?.cells ?? [];
  const place = placeIn(grid.name, (header ?? first).line);
  const [tenor, rate] = columnsOf(names, first.cells, place);
  const width = Math.max(names.length, header ? 0 : (filled(first.cells).at(-1) ?? 0) + 1);
  const points = [...above.slice(lastTitle + 1), ...rows].filter(hasFigure).map(({ line, cells }) => {
    const here = placeIn(grid.name, line);
    if (cells.slice(width).some(Boolean)) throw new Unreadable(here, 'has more cells than the rows above it');
    if (!cells[rate]) throw new Unreadable(here, 'has no rate');
    return { tenor: cells[tenor] ?? '', rate: cells[rate], place: here };
  });
  return { points, tenorHeader: names[tenor] ?? '', rateHeader: names[rate] ?? '' };
}

/** By their headers; failing that by what they hold, with the tenor first. */
function columnsOf(names: readonly string[], cells: readonly string[], place: string): [number, number] {
  const named = (columns: number[], test: (name: string) => boolean): number[] => {
    const fits = columns.filter((index) => test(names[index] ?? ''));
    return fits.length > 0 ? fits : columns;
  };
  const tenors = named(
    filled(cells).filter((index) => looksLikeTenor(cells[index] ?? '')),
    (name) => says(TENOR_HEADER, name) || (unitOf(name) !== undefined && !says(RATE_HEADER, name)),
  );
  const tenor = tenors.find((index) => !looksLikeRate(cells[index] ?? '')) ?? tenors[0] ?? 0;

  const numbers = filled(cells).filter((index) => index !== tenor && looksLikeRate(cells[index] ?? ''));
  const zero = numbers.filter((index) => !isOtherThanZero(names[index] ?? ''));
  const [rate, another] = named(
    named(zero, (name) => says(RATE_HEADER, name)),
    (name) => says(ZERO_RATES, name),
  );
  if (rate === undefined && numbers.length > 0) throw notZeroRates(place);
  if (rate === undefined || another !== undefined)
    throw new Unreadable(place, 'cannot tell which columns to read; head them tenor and zero rate');
  return [tenor, rate];
}

/** The latest row on or before the day that has any rate. A holiday's row has none. */
function readAcross(
  { grid, above, first }: Shape,
  rows: readonly CsvRecord[],
  source: FileSource,
  day: Day,
): Written {
  const dates = first.cells.findIndex(looksLikeDate);
  const { cells: tenors } = above.findLast(isTenors) as CsvRecord;
  // A column is passed over if its header is words alone, such as Remarks.
  const holdsRates = (index: number, header = tenors[index] ?? ''): boolean =>
    index !== dates && (looksLikeTenor(header) || !/^\D+$/.test(header));
  const ratesIn = ({ cells }: CsvRecord): number[] =>
    filled(cells).filter((index) => holdsRates(index) && !MISSING.test(cells[index] ?? ''));
  const order = source.dateOrder ?? orderShownIn(rows.map(({ cells }) => cells[dates] ?? ''));
  const days = rows
    .filter((row) => ratesIn(row).some((index) => looksLikeRate(row.cells[index] ?? '')))
    .map((row) => ({
      row,
      day: readAt(placeIn(grid.name, row.line, dates + 1), () =>
        parseDay(cleanDate(row.cells[dates] ?? '', order).slice(0, 'YYYY-MM-DD'.length)),
      ),
    }))
    .sort((a, b) => a.day - b.day);
  const latest = days.findLast((each) => each.day <= day);
  if (!latest) {
    const earliest = days[0] ? `; its first is for ${formatDay(days[0].day)}` : '';
    throw new Unreadable(grid.name, `has no curve on or before the bank's day, ${formatDay(day)}${earliest}`);
  }
  const points = days
    .filter((each) => each.day === latest.day)
    .flatMap(({ row }) =>
      ratesIn(row).map((index) => ({
        tenor: tenors[index] ?? '',
        rate: row.cells[index] ?? '',
        place: placeIn(grid.name, row.line, index + 1),
      })),
    );
  return { points, tenorHeader: tenors[dates] ?? '', rateHeader: '', day: latest.day };
}

/** Plain numbers are in their header's unit. With none, 1, 3, 6 and 12 may be months or years, but 0.5 is years. */
function tenorReader({ points, tenorHeader }: Written): (tenor: string) => number {
  const unit =
    unitOf(tenorHeader) ?? (points.some(({ tenor }) => /^0[.,]\d*[1-9]\d*$/.test(tenor)) ? 1 : undefined);
  return (tenor) => {
    if (unit === undefined && /^[\d.,]+$/.test(tenor))
      throw new RangeError(
        `the tenor "${tenor}" has no unit; write ${tenor}y or ${tenor}m, or head the tenors years or months`,
      );
    return parseTenor(tenor, unit);
  };
}

function rateReader({ rateHeader }: Written, source: FileSource): (rate: string) => string {
  if (source.rateUnit === 'fraction') return percentOf;
  const convert = conversionFor('rate', 'rate', rateHeader, source);
  return (rate) => convert?.(cleanRate(rate), rate) ?? cleanRate(rate);
}

/** Plain figures that are all under 0.3 are as likely to be fractions as percents. */
function checkForFractions({ points, rateHeader }: Written, source: FileSource): void {
  if (source.rateUnit || rateHeader.includes('%') || conversionFor('rate', 'rate', rateHeader, source))
    return;
  const [largest] = points
    .filter(({ rate }) => !rate.includes('%'))
    .map(({ rate, place }) => ({ place, size: parseRate(Math.abs(Number(cleanRate(rate))).toFixed(6)) }))
    .sort((a, b) => Number(b.size - a.size));
  if (largest && largest.size > 0n && largest.size < LEAST_PERCENT)
    throw new Unreadable(largest.place, fractionOrPercent(largest.size));
}
