/** Another institution's statement of one account, read as a scenario's statement is, to be reconciled. */

import type { Day } from '../values/calendar/day.js';
import type { Values } from '../values/json.js';
import type { Amount } from '../values/money/amount.js';
import { parseShortText } from '../values/names.js';
import { documentOf } from './document.js';
import { FileRow, type Table } from './files/file-row.js';
import { Findings } from './files/findings.js';
import type { Layout } from './files/rows.js';
import { keyOf, PAYMENT_HEADERS } from './files/vocabulary.js';
import { FILE_LAYOUT, reviewUnread } from './payments.js';
import { checkCurrency, instantParser, rowsIn, sourceAt, type Reading } from './sources.js';
import { Statement } from './statement.js';

export interface OutsideLine {
  readonly line: number;
  readonly day: Day;
  /** Positive for money that comes in. */
  readonly amount: Amount;
  readonly externalId: string | null;
  readonly reference: string | null;
}

/** The whole file is kept in memory. */
const MAX_LINES = 1_000_000;

/** What ISO 20022 writes where a payment has no end-to-end id. */
const NO_ID = 'NOTPROVIDED';

const LAYOUT: Layout = {
  ...FILE_LAYOUT,
  fields: new Map([
    ...[...FILE_LAYOUT.fields].filter(([field]) => field !== 'from' && field !== 'to'),
    ['external_id', 'text'],
  ]),
  headers: {
    ...PAYMENT_HEADERS,
    usual: {
      ...PAYMENT_HEADERS.usual,
      external_id: ['end to end id', 'e2e id', 'external ref', 'external reference'].map(keyOf),
    },
  },
  lacks: (has) => FILE_LAYOUT.lacks(has).filter((field) => field !== 'account'),
};

/** `options` are those of a file in a scenario, and `placeOf` says where one was given. Throws InvalidInput. */
export async function readOutsideStatement(
  bank: Pick<Reading, 'currency' | 'calendar' | 'catalogue'>,
  file: string,
  options: Values,
  placeOf: (option: string) => string,
): Promise<{ lines: OutsideLine[]; notes: string[] }> {
  const { currency, calendar, catalogue } = bank;
  const findings = new Findings();
  const document = {
    ...documentOf({ statement: { ...options, file } }),
    folder: '.',
    placeOf: (path: readonly unknown[]) => (path.length > 1 ? placeOf(path.slice(1).join('.')) : ''),
  };
  const reading = { document, findings, currency, calendar, catalogue };
  const source = await sourceAt(reading, ['statement'], document.values.statement);
  const statement = new Statement(reading, new Map());
  const parseAt = instantParser(reading);
  const ids = new Map<number, string>();
  let table: Table | undefined;
  let account: string | undefined;
  let count = 0;
  for await (const rows of rowsIn(reading, source, LAYOUT)) {
    for (const row of rows) {
      if (row instanceof FileRow) table = row.table;
      if (++count > MAX_LINES) {
        row.reject('at', `is past the limit of ${MAX_LINES} lines; split the file`);
        throw findings.failure();
      }
      const named = row.optional('account', String);
      if (named !== undefined && named !== (account ??= named)) {
        const fix = `where: { ${table?.headerOf('account')}: [VALUE] }`;
        row.reject('account', `"${named}" is a second account; give ${fix} to take one`);
      }
      if (statement.addBalance(row, '')) continue;
      const id = row.optional('external_id', parseShortText);
      if (id !== undefined && id !== NO_ID) ids.set(row.position, id);
      checkCurrency(row, currency);
      statement.add(row, '', row.required('at', parseAt), row.optional('reference', parseShortText) ?? null);
    }
  }
  if (table) reviewUnread(table);
  const checked = statement.finishLines();
  findings.throwIfFailed();
  const lines = checked.flatMap(({ position: line, at, amount, fee, reference }) =>
    [amount, -fee]
      .filter((part) => part !== 0n)
      .map((part) => ({
        line,
        day: calendar.dayOf(at),
        amount: part,
        externalId: ids.get(line) ?? null,
        reference,
      })),
  );
  return { lines, notes: [...findings.notes] };
}
