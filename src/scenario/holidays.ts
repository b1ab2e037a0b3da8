/** The `holidays` section: a list of dates, a table of them, or a division of the JSON that GOV.UK publishes. */

import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import type { Definitions } from '../rules/parameters/history.js';
import { MAX_HOLIDAYS } from '../values/calendar/business-days.js';
import { formatDay, parseDay, type Day } from '../values/calendar/day.js';
import { anyText, readWith } from '../values/fields.js';
import { isValues, type Json } from '../values/json.js';
import { causeOf, faultOfFile, locateIn, section } from './document.js';
import { andThen, type Eager } from './eager.js';
import { looksLikeDate } from './files/dates.js';
import { readHeads } from './files/grids.js';
import type { FileSource, Layout } from './files/rows.js';
import { keyOf } from './files/vocabulary.js';
import { needs, readAllRows, sourceAt, type Reading, type Source } from './sources.js';

const PATH = ['holidays'];
const MAX_JSON_BYTES = 2 ** 20;

const date = readWith(parseDay);
const LIST = z.array(date).max(MAX_HOLIDAYS, `has more than the limit of ${MAX_HOLIDAYS}`);

const LAYOUT: Layout = {
  fields: new Map([['date', 'day']]),
  headers: { usual: { date: ['holidaydate', 'bankholidaydate', 'datum'] }, hints: {} },
  lacks: needs('date'),
};

const JSON_FILE = z.strictObject({ file: anyText, division: anyText.optional() });

/** GOV.UK has a file for each division, and one with them all. */
const Division = z.object({ division: z.string(), events: z.array(z.object({ date })).max(MAX_HOLIDAYS) });
const Divisions = z.union([
  Division.transform((one) => [one]),
  z.record(z.string(), Division).transform((all) => Object.values(all)),
]);

/** Adds the document's holidays, in order, if it has any. */
export function withHolidays(reading: Reading, definitions: Definitions): Eager<Definitions> {
  return andThen(readDays(reading, reading.document.values.holidays ?? []), (days) =>
    days.length === 0
      ? definitions
      : { ...definitions, holidays: [...new Set(days)].sort((a, b) => a - b).map(formatDay) },
  );
}

function readDays(reading: Reading, given: Json): Eager<Day[]> {
  const { document, findings } = reading;
  if (Array.isArray(given)) return section(reading, PATH, LIST.default([])) ?? [];
  const options = isValues(given) ? given : { file: given };
  const isJson = 'division' in options || (typeof options.file === 'string' && /\.json$/i.test(options.file));
  const errorsBefore = findings.errors;
  const read =
    isJson && document.folder !== null
      ? readDivision(reading, isValues(given) ? section(reading, PATH, JSON_FILE) : JSON_FILE.parse(options))
      : readTable(reading, given);
  return andThen(read, (days) => {
    if (days.length === 0 && findings.errors === errorsBefore)
      findings.error(document.placeOf(PATH), 'has no dates');
    return days;
  });
}

function readTable(reading: Reading, given: Json): Eager<Day[]> {
  const source = andThen(sourceAt(reading, PATH, given), (found) =>
    'file' in found ? withoutHeader(found.file) : found,
  );
  return readAllRows(reading, source, LAYOUT, MAX_HOLIDAYS, (row) => row.required('date', parseDay));
}

/** A file that begins with a date has its dates in its first column. One that cannot be read is reported later. */
async function withoutHeader(file: FileSource): Promise<Source> {
  const heads = await readHeads(file).catch(() => []);
  const isBare = heads.some(({ records }) => looksLikeDate(records[0]?.cells[0] ?? ''));
  return { file: isBare ? { ...file, columns: { date: 'column 1', ...file.columns } } : file };
}

async function readDivision(
  { document, findings }: Reading,
  options: z.infer<typeof JSON_FILE> | undefined,
): Promise<Day[]> {
  if (!options) return [];
  const refuse = (cause: string): Day[] => {
    findings.error(document.placeOf(PATH), cause);
    return [];
  };
  const path = locateIn(document, options.file);
  const fault = await faultOfFile(path, MAX_JSON_BYTES);
  if (fault) return refuse(`${path} ${fault}`);
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    return refuse(`${path} ${error instanceof SyntaxError ? 'is not JSON in UTF-8' : causeOf(error)}`);
  }
  const divisions = Divisions.safeParse(json).data;
  if (!divisions?.length)
    return refuse(`${path} is not as GOV.UK publishes it: divisions, each with events that have a date`);
  const wanted = options.division ?? (divisions.length === 1 ? divisions[0]?.division : '');
  const found = divisions.find(({ division }) => keyOf(division) === keyOf(wanted ?? ''));
  const names = divisions.map(({ division }) => division).join(', ');
  return found ? found.events.map((event) => event.date) : refuse(`needs a division of ${path}: ${names}`);
}
