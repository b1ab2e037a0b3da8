import { z } from 'zod';
import { ById, period, serialId } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { OPERATIONS } from '../../operations/table.js';
import { listAccounts, type AccountView } from '../../postgres/accounts/views.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { readClock } from '../../postgres/clock/clock.js';
import { asCsv, type Cell } from '../../postgres/exports/exports.js';
import { asWorkbook } from '../../postgres/exports/xlsx.js';
import { readScheduled } from '../../postgres/history/agenda.js';
import { withHeadlines } from '../../postgres/history/headlines.js';
import { readStatement, type Period } from '../../postgres/ledger/statement.js';
import { readBalanceTrend } from '../../postgres/ledger/trends.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import { listSettings } from '../../postgres/parameters/setting-views.js';
import { readAccountDetail } from '../../postgres/quotes/outlook.js';
import { explainPosting } from '../../postgres/why/explanation.js';
import { endOf } from '../../rules/parameters/history.js';
import { addMonths, parseDay } from '../../values/calendar/day.js';
import { accountId, subjectName } from '../../values/names.js';
import { actionFormsOf, takeAction } from '../action-forms.js';
import { drawTrend } from '../charts.js';
import { formOf } from '../forms.js';
import { page, PAGE_SIZE, type Page, type View } from '../page.js';

const accounts = page({
  name: 'accounts',
  path: '/accounts',
  section: 'accounts',
  asks: z.object({
    prefix: accountId.transform((text) => text.trim()).optional(),
    product: subjectName.optional(),
    after: accountId.optional(),
  }),
  async read({ bank, asked }) {
    const { now, rulebook } = await readPresent(bank.database.pool, bank);
    const { parameters } = rulebook;
    return {
      title: 'Accounts',
      products: parameters.products(endOf(now)),
      accounts: await listAccounts(bank, { ...asked, limit: PAGE_SIZE }),
    };
  },
  actions: { open: formOf(OPERATIONS.open_account) },
});

const Asked = z.object({ id: accountId, ...period, after: serialId.optional() });

const MONTHS_SHOWN = 3;

const about = ['account', 'id'] as const;

function isUnclosed({ account }: View): boolean {
  return (account as AccountView).status !== 'closed';
}

const account = page({
  name: 'account',
  path: '/account',
  section: 'accounts',
  asks: Asked,
  async read({ bank, asked: { id, from, to, after } }) {
    const view = found(await readAccountDetail(bank, id), 'account', id);
    const last =
      to ?? (view.closed ? parseDay(view.closed) : (await readClock(bank.database.pool, bank)).today);
    const shown = { from: from ?? addMonths(last, -MONTHS_SHOWN), to, after, limit: 2 * PAGE_SIZE };
    return {
      title: id,
      account: view,
      charts: drawTrend(`Balance, ${bank.currency.code}`, await readBalanceTrend(bank, id), {
        stepped: true,
      }),
      statement: await readStatement(bank, id, shown),
      declared: actionFormsOf(bank, view),
      scheduled: await readScheduled(bank, id),
      settings: await listSettings(bank, { account: id, limit: PAGE_SIZE }),
    };
  },
  actions: {
    pay: formOf(OPERATIONS.pay, {
      about: ['from', 'id'],
      without: ['from_ledger', 'to_ledger', 'legs', 'force', 'type', 'external_id', 'metadata'],
      orElse: { field: 'to', tick: 'outside', label: 'Outside the bank' },
    }),
    freeze: formOf(OPERATIONS.freeze_account, { about, without: ['reason'] }),
    unfreeze: formOf(OPERATIONS.unfreeze_account, { about, without: ['reason'] }),
    adjust: formOf(OPERATIONS.adjust, { about, button: 'Adjust', isOffered: isUnclosed }),
    link: formOf(OPERATIONS.link_account, {
      about,
      button: 'Link',
      isOffered: isUnclosed,
      orElse: { field: 'linked_account', tick: 'none', label: 'No account', gives: null },
    }),
    close: formOf(OPERATIONS.close_account, { about, button: 'Close the account', isOffered: isUnclosed }),
    act: takeAction,
    set_aside: formOf(OPERATIONS.set_account_aside, {
      about,
      button: 'Set aside',
      isOffered: (view) => Boolean((view.account as AccountView).blocked),
    }),
  },
});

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
} as const;

const DOWNLOADED_AT_ONCE = 1000;

function statementAs(format: 'csv' | 'xlsx'): Page {
  return page({
    name: 'statement',
    path: `/statement.${format}`,
    section: 'accounts',
    asks: Asked,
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
  whole: Period,
  inTurn: <T>(read: () => Promise<T>) => Promise<T>,
): AsyncGenerator<Cell[][]> {
  const names = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];
  for (let next: string | null = '0'; next !== null;) {
    const after: number = Number(next);
    const part = found(await inTurn(() => readStatement(bank, id, { ...whole, after })), 'account', id);
    yield part.postings.map((posting) => names.map((name) => posting[name]));
    next = part.next;
  }
}

const posting = page({
  name: 'posting',
  path: '/postings/:id',
  section: 'accounts',
  asks: ById.strip(),
  async read({ bank, asked: { id } }) {
    const explanation = found(await explainPosting(bank, id), 'posting', id);
    return {
      title: `Posting ${id}`,
      posting: explanation,
      causes: await withHeadlines(bank, explanation.causes),
    };
  },
});

export const ACCOUNT_PAGES: readonly Page[] = [
  accounts,
  account,
  statementAs('csv'),
  statementAs('xlsx'),
  posting,
];
