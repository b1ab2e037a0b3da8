import { PUBLISHED_AT, type PublicationRow } from '../core/blueprint.js';
import { subjectName } from '../values/names.js';
import { formatInstant } from '../values/calendar/day.js';
import { formatRate, parseRate } from '../values/money/rate.js';
import { abs } from '../values/money/decimal.js';
import { isValues, type Json } from '../values/json.js';
import { z } from 'zod';
import { FileRow } from './files/file-row.js';
import type { Layout, Row } from './files/rows.js';
import { MISSING } from './files/series-header.js';
import { section } from './document.js';
import { andThen, ready, type Eager, type Steps } from './eager.js';
import { fractionOrPercent, LEAST_PERCENT } from './extract.js';
import { ListRow, needs, readAllRows, sourceAt, type Reading } from './sources.js';

const MAX_SERIES = 100;
const MAX_SERIES_ROWS = 100_000;

const LAYOUT: Layout = {
  fields: new Map([
    ['date', 'date'],
    ['rate', 'rate'],
  ]),
  byContent: true,
  lacks: needs('date', 'rate'),
};

export const MARKET = z
  .record(subjectName as z.ZodType<string, string>, z.custom<Json>())
  .refine(
    (market) => Object.keys(market).length <= MAX_SERIES,
    `has more than the limit of ${MAX_SERIES} series`,
  )
  .default({});

type Observation = PublicationRow & { readonly row: Row };

/** Every series' publications in order of time; those at one instant, by their series' names. */
export function* readMarket(reading: Reading): Steps<PublicationRow[]> {
  const market = section(reading, ['market'], MARKET) ?? {};
  const all: PublicationRow[][] = [];
  for (const series of Object.keys(market).sort())
    all.push(yield* ready(readSeries(reading, series, market[series])));
  return all.flat().sort((a, b) => a.at - b.at);
}

/** One series, from its file or its map of date to percent. */
export function readSeries(
  reading: Reading,
  series: string,
  given: Json | undefined,
): Eager<PublicationRow[]> {
  const { document, findings, calendar } = reading;
  const path = ['market', series];
  const observe = (row: Row): Observation | undefined => {
    const written = row.value('rate', 'verbatim') ?? '';
    if (row.bad || (typeof written === 'string' && MISSING.test(written))) return undefined;
    const at = row.required('date', (text) => calendar.parseInstant(text, PUBLISHED_AT));
    const rate = row.required('rate', parseRate);
    return at === undefined || rate === undefined ? undefined : { at, series, rate, row };
  };
  const errorsBefore = findings.errors;
  const observed =
    isValues(given) && !Object.hasOwn(given, 'file')
      ? Object.entries(given).flatMap(([date, rate], index) => {
          const placeOf = (): string => document.placeOf([...path, date]);
          return observe(new ListRow(findings, { date, rate }, index, placeOf)) ?? [];
        })
      : readAllRows(reading, sourceAt(reading, path, given), LAYOUT, MAX_SERIES_ROWS, observe);
  return andThen(observed, (observations) => {
    if (observations.length === 0 && findings.errors === errorsBefore) {
      findings.error(document.placeOf(path), 'has no rates');
    }
    checkForFractions(observations);
    return changesIn(observations.sort((a, b) => a.at - b.at));
  });
}

/** A file whose rates all lie between 0 and 0.3 is as likely to hold fractions as percents. */
function checkForFractions(observations: readonly Observation[]): void {
  const mayBeFraction = ({ row, rate }: Observation): boolean =>
    row instanceof FileRow &&
    !row.table.source.rateUnit &&
    !row.table.columns.get('rate')?.convert &&
    !`${row.cell('rate')}${row.table.headerOf('rate')}`.includes('%') &&
    abs(rate) < LEAST_PERCENT;
  if (!observations.every(mayBeFraction)) return;
  const [largest] = observations.toSorted((a, b) => Number(b.rate - a.rate));
  if (largest && largest.rate > 0n) largest.row.reject('rate', fractionOrPercent(largest.rate));
}

function changesIn(observations: readonly Observation[]): PublicationRow[] {
  return observations.flatMap(({ row, ...publication }, index) => {
    const previous = observations[index - 1];
    if (previous?.rate === publication.rate) return [];
    if (previous?.at === publication.at) {
      row.reject('rate', `${formatInstant(previous.at)} already has the rate ${formatRate(previous.rate)}`);
    }
    return [publication];
  });
}
