import type { PaymentRow } from '../core/blueprint.js';
import { parseAccountId, parseShortText } from '../values/names.js';
import { formatInstant, type Instant } from '../values/calendar/day.js';
import { parseAmount, type Amount } from '../values/money/amount.js';
import { through, type Stream } from './eager.js';
import { FileRow, type Table } from './files/file-row.js';
import type { CellKind, Has, Layout, Row } from './files/rows.js';
import { reportDirections, reportFees, reportUnmade } from './files/unread-columns.js';
import { PAYMENT_HEADERS } from './files/vocabulary.js';
import {
  checkCurrency,
  inChunks,
  instantParser,
  needs,
  rowsIn,
  type Reading,
  type Source,
} from './sources.js';
import type { Start } from './starting-balances.js';
import { Statement } from './statement.js';

const isTransfer = (has: Has): boolean => has('from') || has('to');
const hasSides = (has: Has): boolean => has('debit') || has('credit');

const FIELDS: readonly (readonly [string, CellKind])[] = [
  ['at', 'date'],
  ['from', 'text'],
  ['to', 'text'],
  ['amount', 'amount'],
  ['reference', 'text'],
  ['account', 'text'],
  ['debit', 'amount'],
  ['credit', 'amount'],
  ['currency', 'text'],
];

export const FILE_LAYOUT: Layout = {
  fields: new Map([...FIELDS, ['balance', 'amount'], ['fee', 'amount']]),
  headers: PAYMENT_HEADERS,
  // Some banks' amounts allow for the fee beside them and some do not, so someone must say.
  onlyIfMapped: ['fee'],
  totals: { key: 'at', summed: ['amount', 'debit', 'credit'] },
  lacks(has) {
    if (isTransfer(has)) return needs('at', 'amount')(has);
    return needs('at', 'account', ...(hasSides(has) ? [] : ['amount']))(has);
  },
  expects(has) {
    if (isTransfer(has)) return needs('from', 'to')(has);
    return has('amount') ? [] : needs('debit', 'credit')(has);
  },
  spares(has) {
    if (isTransfer(has)) return ['balance'];
    return ['balance', 'account', 'from', 'to', ...(has('amount') ? ['debit', 'credit'] : [])];
  },
  direction: (has) => has('amount') && !isTransfer(has) && !hasSides(has),
};

const LIST_LAYOUT: Layout = { ...FILE_LAYOUT, fields: new Map(FIELDS) };

/** Payments from `start` on, each row either a transfer or a line of a statement. */
export function readPayments(
  reading: Reading,
  source: Source,
  start: Instant,
  starts?: Map<string, Start>,
): Stream<PaymentRow[]> {
  const { currency } = reading;
  const parseInstant = instantParser(reading);
  const parseAt = (text: string): Instant => {
    const at = parseInstant(text);
    if (at < start) throw new RangeError(`${text} is before the start, ${formatInstant(start)}`);
    return at;
  };
  const parse = (text: string): Amount => parseAmount(text, currency);
  const statement = new Statement(reading, starts);
  let table: Table | undefined;
  const chunksOf = (rows: Iterable<Row>): Iterable<PaymentRow[]> => {
    const payments: PaymentRow[] = [];
    for (const row of rows) {
      if (row instanceof FileRow) table = row.table;
      const account = row.optional('account', parseAccountId);
      if (account !== undefined && statement.addBalance(row, account)) continue;
      const at = row.required('at', parseAt);
      const from = row.optional('from', parseAccountId) ?? null;
      const to = row.optional('to', parseAccountId) ?? null;
      const reference = row.optional('reference', parseShortText) ?? null;
      checkCurrency(row, currency);
      if (account === undefined) {
        statement.release(payments);
        const amount = transferred(row, from, to, parse);
        if (!row.bad && at !== undefined && amount !== undefined)
          payments.push({ at, from, to, amount, reference });
      } else if (from !== null || to !== null) row.reject('account', 'cannot be given with from or to');
      else statement.add(row, account, at, reference);
    }
    statement.release(payments);
    return inChunks(payments);
  };
  return through(rowsIn(reading, source, 'file' in source ? FILE_LAYOUT : LIST_LAYOUT), chunksOf, () => {
    if (table) reviewUnread(table);
    return inChunks(statement.finish());
  });
}

function transferred(
  row: Row,
  from: string | null,
  to: string | null,
  parse: (text: string) => Amount,
): Amount | undefined {
  if (from === null && to === null) {
    if (row.bad) return undefined;
    return row.has('account')
      ? row.reject('account', 'is required')
      : row.reject('to', 'a payment needs from, to or both');
  }
  for (const field of ['debit', 'credit', 'fee']) {
    if (from !== to && row.value(field) !== undefined)
      row.reject(field, 'goes with account, not with from or to');
  }
  const amount = row.required('amount', parse);
  if (amount === undefined || amount >= 0n) return amount;
  return row.reject('amount', 'is negative; to pay the other way, swap from and to');
}

export function reviewUnread(table: Table): void {
  const has: Has = (field) => table.has(field);
  if (table.source.positive && isTransfer(has))
    table.findings.error(table.source.placeOf('positive'), 'is only for statements');
  reportUnmade(table);
  reportFees(table, !isTransfer(has));
  if (has('from') !== has('to') && !has('account'))
    reportDirections(table, 'usual', `give the account as account, not as ${has('to') ? 'to' : 'from'}`);
}
