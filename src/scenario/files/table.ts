/** A CSV file or a sheet as rows of named fields, streamed. */

import type { Currency } from '../../values/money/amount.js';
import { FileRow, Table } from './file-row.js';
import { placeIn, Unreadable, type Findings } from './findings.js';
import { findHeader, unitIn, type Header } from './header.js';
import { isCurrencyOtherThan } from './numbers.js';
import type { CsvRecord } from './records.js';
import type { FileSource, Layout, Row } from './rows.js';
import { findSeriesHeader } from './series-header.js';
import { checkTotals, isTotals } from './totals.js';
import { scaleInDoubt } from './units.js';

/** Batches of the rows that `where` takes. Rows of totals are checked, and those of the wrong width reported. */
export async function* readTable(
  source: FileSource,
  layout: Layout,
  { currency, findings }: { readonly currency: Currency; readonly findings: Findings },
): AsyncGenerator<Iterable<Row>> {
  try {
    if (!checkOptions(source, layout, findings)) return;
    const header = await (layout.byContent ? findSeriesHeader(source) : findHeader(source, layout, findings));
    if (!header) return;
    const table = new Table(source, layout, header, currency, findings);
    checkUnits(table);
    const met = { rows: 0, taken: 0, totals: 0 };
    let seenAll = false;
    for await (const records of table.records()) {
      table.notation.learn(records);
      if (table.notation.undecided && !seenAll) seenAll = await readAhead(table);
      yield rowsOf(table, records, met);
    }
    if (met.rows > 0 && met.taken === 0)
      findings.error(source.placeOf('where'), `takes none of the ${met.rows} rows of ${header.grid.name}`);
    for (const [index, { doubt }] of table.notation.halfConverted)
      if (doubt) findings.error(table.placeOf(index, doubt.line), doubt.cause);
    if (met.totals > 0) await checkTotals(table);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    findings.error(error.place, error.message);
  }
}

/** Reports options that could take no effect, and says whether all were sound. */
function checkOptions(source: FileSource, layout: Layout, findings: Findings): boolean {
  const before = findings.errors;
  const fields = [...layout.fields.keys()];
  for (const option of ['columns', 'defaults', 'values'] as const) {
    for (const field of Object.keys(source[option]).filter((each) => !fields.includes(each)))
      findings.error(source.placeOf(option, field), `is not one of the fields: ${fields.join(', ')}`);
  }
  const kinds = [...layout.fields.values()];
  const options = [
    ['sign', source.sign, layout.direction !== undefined, 'accounts and statements'],
    ['positive', source.positive, fields.includes('debit'), 'statements'],
    ['rates', source.rates, fields.includes('current_rate'), 'accounts'],
    ['rate_unit', source.rateUnit, kinds.includes('rate'), 'a file with columns of rates'],
    ['amount_unit', source.amountUnit, kinds.includes('amount'), 'a file with columns of amounts'],
  ] as const;
  for (const [option, given, applies, files] of options)
    if (given && !applies) findings.error(source.placeOf(option), `is only for ${files}`);
  return findings.errors === before;
}

/** `Amount (EUR)` is no amount in a bank of pounds. */
function checkUnits(table: Table): void {
  const { header, currency, findings, source } = table;
  const doubt = !source.amountUnit && scaleInDoubt(header, table.amounts);
  if (doubt) findings.error(doubt.place, doubt.cause);
  for (const index of header.columns.values()) {
    const unit = unitIn(header.names[index] ?? '');
    if (unit !== undefined && isCurrencyOtherThan(unit, currency))
      findings.error(table.placeOf(index), `is in ${unit}, and the bank's currency is ${currency.code}`);
  }
}

/** Looks for the cells that settle the file's notation, and says whether that took it to the end. */
async function readAhead(table: Table): Promise<boolean> {
  for await (const records of table.records()) {
    table.notation.learn(records);
    if (!table.notation.undecided) return false;
  }
  return true;
}

function* rowsOf(
  table: Table,
  records: readonly CsvRecord[],
  met: { rows: number; taken: number; totals: number },
): Generator<Row> {
  const { header, findings } = table;
  const width = header.names.findLastIndex((name) => name !== '') + 1;
  for (const record of records) {
    const { line, cells } = record;
    if (isTotals(table, record)) met.totals += 1;
    else if (cells.length === width || fits(header, cells, width)) {
      met.rows += 1;
      if (!table.takes(record)) continue;
      met.taken += 1;
      table.tally(record);
      yield new FileRow(table, record);
    } else {
      const column = Math.min(cells.length, width);
      const cause =
        cells.length < width ? 'it is cut short' : `quote any cell that holds "${header.grid.delimiter}"`;
      findings.error(
        placeIn(header.grid.name, line, column + 1, header.names[column]),
        `the header has ${width} cells and this row ${cells.length}; ${cause}`,
      );
    }
  }
}

/** Whether a row's surplus is only empty cells, and not one that `1,234.50` pushed off its end. */
function fits({ grid, names }: Header, cells: readonly string[], width: number): boolean {
  // A sheet's cells cannot slip sideways, so what stands to the right of its header is only a remark.
  if (grid.sheet) return true;
  if (cells.length < width || cells.slice(width).some((cell) => cell !== '')) return false;
  const mayBeSplit = (cell: string, index: number): boolean =>
    /^[^\p{L}\d]*\d{1,3}$/u.test(cell) && /^\d{2,3}(?:\.\d+)?\)?$/.test(cells[index + 1] ?? '');
  return cells.length <= names.length || grid.delimiter !== ',' || !cells.some(mayBeSplit);
}
