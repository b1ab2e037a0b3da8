/** An account's statement, on its page and as a file. */

import { z } from 'zod';
import { period, serialId } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { postingName } from '../../operations/wording/events.js';
import { localIso } from '../../operations/wording/figures.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { asCsv, type Cell } from '../../postgres/exports/exports.js';
import { asWorkbook } from '../../postgres/exports/xlsx.js';
import { readStatement, type StatementQuery, type Statement } from '../../postgres/ledger/statement.js';
import { formatAmount, parseAmount } from '../../values/money/amount.js';
import { accountId } from '../../values/names.js';
import { page, type Page } from '../page.js';

/** Two days that are given the wrong way round still say which days are meant. */
export const StatementAsked = z
  .object({
    id: accountId,
    ...period,
    after: serialId.optional(),
    orders: serialId.optional(),
    holds: serialId.optional(),
    pay_in: z.string().optional(),
  })
  .transform(({ from, to, ...rest }) =>
    from !== undefined && to !== undefined && from > to
      ? { ...rest, from: to, to: from, isSwapped: true }
      : { ...rest, from, to, isSwapped: false },
  );

/** The balances between which one page of a statement adds up. */
export function endsOf(
  { currency }: Bank,
  { postings, closing_balance }: Statement,
): { first: string; last: string } {
  const [first] = postings;
  if (!first) return { first: closing_balance, last: closing_balance };
  const before = parseAmount(first.balance, currency) - parseAmount(first.amount, currency);
  return { first: formatAmount(before, currency), last: (postings.at(-1) ?? first).balance };
}

const COLUMNS = {
  at: 'plain',
  value_date: 'plain',
  step: 'text',
  counterparty: 'text',
  reference: 'text',
  amount: 'amount',
  balance: 'amount',
  cause_id: 'id',
  cause_kind: 'plain',
  booked_on: 'plain',
  description: 'text',
} as const;

type Line = Partial<Record<keyof typeof COLUMNS, Cell>>;

const DOWNLOADED_AT_ONCE = 1000;

function statementAs(format: 'csv' | 'xlsx'): Page {
  return page({
    name: 'statement',
    path: `/statement.${format}`,
    section: 'accounts',
    asks: StatementAsked,
    async read({ web, bank, asked: { id, from, to } }) {
      const span = found(await readStatement(bank, id, { from, to, limit: 1 }), 'account', id);
      const filename = `${id.replaceAll(/[^\p{L}\p{N}_-]/gu, '_')} ${span.from} to ${span.to}.${format}`;
      const whole = { from, to, limit: DOWNLOADED_AT_ONCE };
      // A workbook is made within the page's own turn. CSV is streamed after it, so each part waits for another.
      const chunks = chunksOf(bank, id, whole, (read) => (format === 'csv' ? web.inTurn(read) : read()));
      const sheet = { columns: COLUMNS, chunks };
      return { filename, chunks: format === 'csv' ? asCsv(sheet) : await asWorkbook({ statement: sheet }) };
    },
  });
}

async function* chunksOf(
  bank: Bank,
  id: string,
  whole: StatementQuery,
  inTurn: <T>(read: () => Promise<T>) => Promise<T>,
): AsyncGenerator<Cell[][]> {
  const names = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];
  for (let next: string | null = '0'; next !== null;) {
    const after: number = Number(next);
    const part = found(await inTurn(() => readStatement(bank, id, { ...whole, after })), 'account', id);
    const lines: Line[] = part.postings.map((each) => ({
      ...each,
      at: localIso(each.at, bank.calendar.timeZone),
      description: postingName(each),
    }));
    next = part.next;
    if (after === 0)
      lines.unshift({ booked_on: part.from, description: 'Opening balance', balance: part.opening_balance });
    if (next === null)
      lines.push({ booked_on: part.to, description: 'Closing balance', balance: part.closing_balance });
    yield lines.map((line) => names.map((name) => line[name] ?? null));
  }
}

export const STATEMENT_PAGES: readonly Page[] = [statementAs('csv'), statementAs('xlsx')];
