import { z } from 'zod';
import { ledgerAccountsOf } from '../../core/ledger/chart.js';
import { ById } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { OPERATIONS } from '../../operations/table.js';
import { listAccounts, type AccountView } from '../../postgres/accounts/views.js';
import { listProposed } from '../../postgres/gates/inbox.js';
import { readScheduled } from '../../postgres/history/agenda.js';
import { withHeadlines } from '../../postgres/history/headlines.js';
import { listHolds } from '../../postgres/holds/views.js';
import { readNotices } from '../../postgres/ledger/notices.js';
import { readStatement } from '../../postgres/ledger/statement.js';
import { readBalanceTrend } from '../../postgres/ledger/trends.js';
import { listOrders } from '../../postgres/orders/orders.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import { listSettings } from '../../postgres/parameters/setting-views.js';
import { readAccountDetail } from '../../postgres/quotes/account-detail.js';
import { isLoan } from '../../postgres/quotes/stored.js';
import { explainPosting } from '../../postgres/why/explanation.js';
import { endOf } from '../../rules/parameters/history.js';
import { addMonths, parseDay } from '../../values/calendar/day.js';
import { parseAmount } from '../../values/money/amount.js';
import { accountId, subjectName } from '../../values/names.js';
import { actionFormsOf, takeAction } from '../action-forms.js';
import { drawTrend } from '../charts.js';
import { formOf, OUTSIDE } from '../forms.js';
import { page, PAGE_SIZE, type Page, type View } from '../page.js';
import { hold } from './holds.js';
import { loan } from './loans.js';
import { standingOrder } from './orders.js';
import { payment } from './payments.js';
import { quotes } from './quotes.js';
import { endsOf, STATEMENT_PAGES, StatementAsked } from './statements.js';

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
  actions: {
    open: formOf(OPERATIONS.open_account, {
      orElse: {
        ...OUTSIDE,
        label: 'Pay the loan outside the bank',
        field: 'linked_account',
        given: 'amount',
      },
    }),
  },
});

const MONTHS_SHOWN = 3;

const about = ['account', 'id'] as const;

const FOR_PROGRAMS = ['from_ledger', 'to_ledger', 'legs', 'force', 'type', 'external_id', 'metadata'];

function isUnclosed({ account }: View): boolean {
  return (account as AccountView).status !== 'closed';
}

const account = page({
  name: 'account',
  path: '/account',
  section: 'accounts',
  asks: StatementAsked,
  async read({ bank, asked: { id, from, to, after, holds, orders } }) {
    const view = found(await readAccountDetail(bank, id), 'account', id);
    const { today, rulebook } = await readPresent(bank.database.pool, bank);
    const last = to ?? (view.closed ? parseDay(view.closed) : today);
    const shown = {
      from: from ?? Math.max(addMonths(last, -MONTHS_SHOWN), Math.min(parseDay(view.opened), last)),
      to,
      after,
      limit: 2 * PAGE_SIZE,
    };
    const statement = found(await readStatement(bank, id, shown), 'account', id);
    return {
      title: id,
      account: view,
      isLoan: isLoan(bank, { rules: view.rules, balance: parseAmount(view.balance, bank.currency) }),
      isFolded: true,
      hints: { ledger_account: ledgerAccountsOf(rulebook) },
      holds: await listHolds(bank, { account: id, status: 'held', after: holds, limit: PAGE_SIZE }),
      charts: drawTrend(`Balance, ${bank.currency.code}`, await readBalanceTrend(bank, id), {
        stepped: true,
      }),
      statement,
      ends: endsOf(bank, statement),
      orders: await listOrders(bank, { account: id, status: 'active', after: orders, limit: PAGE_SIZE }),
      notices: await readNotices(bank, id, PAGE_SIZE),
      proposed: await listProposed(bank, [{ scope: 'account', subject: id }], PAGE_SIZE / 5),
      declared: actionFormsOf(bank, view),
      scheduled: await readScheduled(bank, id),
      settings: await listSettings(bank, { account: id, limit: PAGE_SIZE }),
    };
  },
  actions: {
    pay: formOf(OPERATIONS.pay, {
      about: ['from', 'id'],
      without: FOR_PROGRAMS,
      orElse: { ...OUTSIDE, field: 'to' },
    }),
    pay_in: formOf(OPERATIONS.pay, {
      about: ['to', 'id'],
      without: FOR_PROGRAMS,
      orElse: { ...OUTSIDE, field: 'from' },
    }),
    hold: formOf(OPERATIONS.place_hold, {
      about,
      button: 'Place the hold',
      isOffered: (view) => isUnclosed(view) && !view.isLoan,
      orElse: { ...OUTSIDE, field: 'to' },
      next: ({ to }, { id }) => to.hold(Number(id)),
    }),
    order: formOf(OPERATIONS.create_standing_order, {
      about: ['from', 'id'],
      heading: 'Pay the same amount on regular dates',
      button: 'Make a standing order',
      isOffered: (view) => isUnclosed(view) && !view.isLoan,
      without: FOR_PROGRAMS,
      orElse: { ...OUTSIDE, field: 'to' },
      next: ({ to }, { id }) => to.page(`standing-orders/${Number(id)}`),
    }),
    freeze: formOf(OPERATIONS.freeze_account, { about, button: 'Freeze the account', isOffered: isUnclosed }),
    unfreeze: formOf(OPERATIONS.unfreeze_account, {
      about,
      button: 'Unfreeze the account',
      isOffered: (view) => (view.account as AccountView).status === 'frozen',
    }),
    adjust: formOf(OPERATIONS.adjust, {
      about,
      button: 'Adjust',
      heading: 'Credit the account, or debit it with a minus sign, against a ledger account',
      isOffered: isUnclosed,
    }),
    link: formOf(OPERATIONS.link_account, {
      about,
      button: 'Link',
      isOffered: isUnclosed,
      orElse: { field: 'linked_account', tick: 'none', label: 'No account', gives: null },
    }),
    close: formOf(OPERATIONS.close_account, { about, button: 'Close the account', isOffered: isUnclosed }),
    holders: formOf(OPERATIONS.set_holders, {
      about,
      button: 'Set the holders',
      isOffered: isUnclosed,
      preview: false,
    }),
    act: takeAction,
    set_aside: formOf(OPERATIONS.set_account_aside, {
      about,
      button: 'Set aside',
      isOffered: (view) => Boolean((view.account as AccountView).blocked),
    }),
  },
});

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
  actions: { reverse_instalment: formOf(OPERATIONS.reverse_instalment) },
});

export const ACCOUNT_PAGES: readonly Page[] = [
  accounts,
  account,
  ...STATEMENT_PAGES,
  posting,
  hold,
  standingOrder,
  loan,
  payment,
  quotes,
];
