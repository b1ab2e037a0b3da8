/** Whole tables for other tools to read, streamed from one snapshot. */

import { stringify } from 'csv-stringify/sync';
import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { streamRows, type TextRow } from '../driver/snapshot.js';
import { formatAccrual } from '../../values/money/accrual.js';
import { formatAmount } from '../../values/money/amount.js';
import { formatRate } from '../../values/money/rate.js';
import { PLACE_MARK } from '../../values/posting-id.js';
import { table, type Bank } from '../bank/bank.js';
import { holdsAsTheyStand } from '../holds/views.js';
import { journalSheet } from './ledger-sheets.js';
import { balancesQuery, withParticulars } from './balances.js';

/** `plain` is text that Daybook made, such as a status. `text` may have come from anyone. */
export type ColumnKind = 'plain' | 'text' | 'id' | 'amount' | 'accrual' | 'rate' | 'day' | 'instant';

export type Cell = string | number | null;

export interface Sheet {
  readonly columns: Readonly<Record<string, ColumnKind>>;
  readonly chunks: AsyncIterable<Cell[][]> | Iterable<Cell[][]>;
  /** A quick answer, where reading the rows to count them would be slow. */
  isLongerThan?(rows: number): Promise<boolean>;
}

interface Export extends Pick<Sheet, 'columns'> {
  /** The table that has one row for each of its rows. */
  readonly from: Parameters<typeof table>[1];
  /** Gives the columns in order, or else what `complete` makes them from. */
  query(bank: Bank): FragmentSqlToken;
  complete?(bank: Bank, rows: readonly TextRow[]): Promise<TextRow[]>;
}

function instant(...name: string[]): FragmentSqlToken {
  return sql.fragment`to_char(${sql.identifier(name)}, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
}

const EXPORTS = {
  postings: {
    from: 'postings',
    columns: {
      at: 'instant',
      value_date: 'day',
      account: 'text',
      amount: 'amount',
      balance: 'amount',
      step: 'text',
      cause_id: 'id',
      cause_kind: 'plain',
      reference: 'text',
      id: 'text',
      booked_on: 'day',
      ledger_account: 'text',
      counterparty: 'text',
    },
    query: (bank) => sql.fragment`
      select ${instant('p', 'at')}, value_date, a.name, p.amount, balance, p.step, p.cause_id, kind, reference,
        a.name || ${PLACE_MARK} || row_number() over (partition by a.name order by p.id),
        booked_on, p.ledger_account, other.name
      from ${table(bank, 'postings')} p
        left join ${table(bank, 'accounts')} a on a.id = p.account_id
        left join ${table(bank, 'accounts')} other on other.id = p.counterparty_id
        left join ${table(bank, 'events')} e on e.id = p.cause_id
        left join ${table(bank, 'payments')} paid on paid.cause_id = p.cause_id
      order by a.name, p.id`,
  },
  balances: {
    from: 'accounts',
    columns: {
      account: 'text',
      product: 'text',
      status: 'plain',
      balance: 'amount',
      accrued: 'accrual',
      rate: 'rate',
      matures: 'day',
      arrears: 'amount',
      instalment: 'amount',
    },
    query: balancesQuery,
    complete: withParticulars,
  },
  events: {
    from: 'events',
    columns: {
      id: 'id',
      kind: 'plain',
      at: 'instant',
      parent_id: 'id',
      root_id: 'id',
      status: 'plain',
      raised_by: 'text',
    },
    query: (bank) => sql.fragment`
      select id, kind, ${instant('at')}, parent_id, root_id,
        case when id in (select payment_id from ${table(bank, 'refusals')} where payment_id is not null)
          then 'failed' else status end, raised_by
      from ${table(bank, 'events')} order by id`,
  },
  holds: {
    from: 'holds',
    columns: {
      id: 'id',
      at: 'instant',
      account: 'text',
      to: 'text',
      status: 'plain',
      amount: 'amount',
      captured: 'amount',
      remaining: 'amount',
      expires_at: 'instant',
      reference: 'text',
    },
    query: (bank) => sql.fragment`
      select cause_id, (select ${instant('at')} from ${table(bank, 'events')} where id = h.cause_id), account, payee, status,
        amount, captured, case when status = 'held' then amount - captured else 0 end, ${instant('expires_at')}, reference
      from ${holdsAsTheyStand(bank)} order by cause_id`,
  },
  payments: {
    from: 'payments',
    columns: {
      id: 'id',
      at: 'instant',
      leg: 'id',
      from: 'text',
      to: 'text',
      amount: 'amount',
      from_ledger: 'text',
      to_ledger: 'text',
      reference: 'text',
      type: 'text',
      external_id: 'text',
      metadata: 'text',
      force: 'plain',
      reverses: 'id',
      reason: 'text',
      value_date: 'day',
      hold: 'id',
    },
    query: (bank) => sql.fragment`
      select p.cause_id, ${instant('e', 'at')}, number - 1, coalesce(payer.name, leg ->> 'from'), coalesce(payee.name, leg ->> 'to'),
        coalesce(replace(leg ->> 'amount', '.', '')::int8, p.amount),
        coalesce(leg, details) ->> 'from_ledger', coalesce(leg, details) ->> 'to_ledger', reference, details ->> 'type',
        details ->> 'external_id', details ->> 'metadata', details ->> 'force', reverses, details ->> 'reason',
        details ->> 'value_date', captured.hold_id
      from ${table(bank, 'payments')} p
        left join json_array_elements(details -> 'legs') with ordinality legs (leg, number) on true
        left join ${table(bank, 'accounts')} payer on payer.id = payer_id
        left join ${table(bank, 'accounts')} payee on payee.id = payee_id
        left join ${table(bank, 'events')} e on e.id = p.cause_id
        left join ${table(bank, 'hold_changes')} captured on captured.cause_id = p.cause_id
      order by p.cause_id, number`,
  },
  refusals: {
    from: 'refusals',
    columns: { at: 'instant', from: 'text', to: 'text', amount: 'amount', reason: 'text' },
    query: (bank) => sql.fragment`
      select ${instant('at')}, payer, payee, amount, reason from ${table(bank, 'refusals')} order by at, ordinal`,
  },
} satisfies Record<string, Export>;

export type ExportName = keyof typeof EXPORTS | 'journal';

export function readExport(bank: Bank, name: ExportName): Sheet {
  if (name === 'journal') return journalSheet(bank);
  const wanted: Export = EXPORTS[name];
  return {
    columns: wanted.columns,
    chunks: readChunks(bank, wanted),
    isLongerThan: (rows) =>
      bank.database.pool.oneFirst(sql.type(z.object({ exists: z.boolean() }))`
        select exists (select from ${table(bank, wanted.from)} offset ${rows})`),
  };
}

async function* readChunks(bank: Bank, wanted: Export): AsyncGenerator<Cell[][]> {
  const formats: Record<ColumnKind, (text: string) => Cell> = {
    plain: String,
    text: String,
    day: String,
    instant: String,
    id: Number,
    rate: (text) => formatRate(BigInt(text)),
    amount: (text) => formatAmount(BigInt(text), bank.currency),
    accrual: (text) => formatAccrual(BigInt(text), bank.currency),
  };
  const byColumn = Object.values(wanted.columns).map((kind) => formats[kind]);
  for await (const rows of streamRows(bank.database.spec, sql.unsafe`${wanted.query(bank)}`)) {
    yield ((await wanted.complete?.(bank, rows)) ?? rows).map((row) =>
      byColumn.map((format, index) => (typeof row[index] === 'string' ? format(row[index]) : null)),
    );
  }
}

/** What a spreadsheet takes for the start of a formula, in ASCII or full width, behind any padding. */
const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

const NEEDS_QUOTES = /[",\r\n]/;

/** csv-stringify's own guard against formulas would also turn each negative amount into text. */
function csvText(text: string): string {
  const safe = FORMULA.test(text) ? `'${text}` : text;
  return NEEDS_QUOTES.test(safe) ? stringify([[safe]], { eof: false, quoted: true }) : safe;
}

/** Only text can need quoting, and sending every cell through csv-stringify would take most of an export's time. */
export async function* asCsv({ columns, chunks }: Sheet): AsyncGenerator<string> {
  const isText = Object.values(columns).map((kind) => kind === 'text');
  const lineOf = (row: Cell[]): string =>
    `${row.map((cell, index) => (isText[index] && typeof cell === 'string' ? csvText(cell) : cell)).join(',')}\n`;
  yield lineOf(Object.keys(columns));
  for await (const rows of chunks) yield rows.map(lineOf).join('');
}

/** An array of objects, one on each line. */
export async function* asJson({ columns, chunks }: Sheet): AsyncGenerator<string> {
  const keys = Object.keys(columns).map((name) => `${JSON.stringify(name)}:`);
  const lineOf = (row: Cell[]): string =>
    `{${keys.map((key, index) => key + JSON.stringify(row[index])).join(',')}}`;
  let before = '\n';
  yield '[';
  for await (const rows of chunks) {
    if (rows.length === 0) continue;
    yield before + rows.map(lineOf).join(',\n');
    before = ',\n';
  }
  yield '\n]\n';
}
