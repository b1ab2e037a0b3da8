import { z } from 'zod';
import { COMMANDS } from '../../core/commands/kinds.js';
import { AccountView, listAccounts, readAccount } from '../../postgres/accounts/views.js';
import { pageSchema } from '../../postgres/bank/page.js';
import { readStatement, Statement } from '../../postgres/ledger/statement.js';
import { accountId, subjectName } from '../../values/names.js';
import { shown } from '../../values/shown.js';
import { commandRoute } from '../command-route.js';
import { found } from '../problem.js';
import { pageLimit, paging, period, readRoute, type BankCall, type Route } from '../route.js';
import { AccountChanged, Caused } from './replies.js';

const params = z.object({ account: accountId });

async function findAccount({
  bank,
  params: { account },
}: BankCall<{ account: string }>): Promise<AccountView> {
  return found(await readAccount(bank, account), 'account', account);
}

const changing = {
  permission: 'transact',
  params,
  find: findAccount,
  status: 200,
  reply: AccountChanged,
} as const;

const Adjusted = Caused.extend({
  account: z.string(),
  amount: shown.amount,
  ledger_account: z.string(),
  reason: z.string(),
});

export const ACCOUNT_ROUTES: readonly Route[] = [
  commandRoute({
    name: 'open_account',
    path: '/accounts',
    summary: "Open an empty account. Any other field is its own value for one of its product's parameters",
    permission: 'transact',
    command: COMMANDS.opening,
    reply: AccountChanged,
  }),
  readRoute({
    name: 'list_accounts',
    path: '/accounts',
    summary: 'Accounts, in order of id',
    query: z.strictObject({
      product: subjectName.optional(),
      prefix: accountId.optional().describe("The start of an account's id"),
      after: accountId.optional(),
      limit: pageLimit,
    }),
    reply: pageSchema(AccountView),
    read: ({ bank, query }) => listAccounts(bank, query),
  }),
  readRoute({
    name: 'get_account',
    path: '/accounts/:account',
    summary: 'An account',
    params,
    reply: AccountView,
    read: findAccount,
  }),
  readRoute({
    name: 'get_statement',
    path: '/accounts/:account/statement',
    summary: 'The postings booked from one day to another, both included, between the two balances',
    params,
    query: z.strictObject({ ...period, ...paging }),
    reply: Statement,
    read: async ({ bank, params: { account }, query }) =>
      found(await readStatement(bank, account, query), 'account', account),
  }),
  commandRoute({
    ...changing,
    name: 'freeze_account',
    path: '/accounts/:account/freeze',
    summary: 'Freeze an account',
    command: COMMANDS.freeze,
  }),
  commandRoute({
    ...changing,
    name: 'unfreeze_account',
    path: '/accounts/:account/unfreeze',
    summary: 'Unfreeze an account. A service may lift only a freeze that services alone have made',
    command: COMMANDS.unfreeze,
  }),
  commandRoute({
    ...changing,
    name: 'link_account',
    path: '/accounts/:account/link',
    summary: 'Name the account that it collects from and pays out to; null is none',
    command: COMMANDS.link,
    reply: AccountChanged.extend({ linked_account: z.string().nullable() }),
  }),
  commandRoute({
    ...changing,
    name: 'close_account',
    path: '/accounts/:account/close',
    summary: 'Close an account. What is left goes to `to`, or `outside`, or else its linked account',
    command: COMMANDS.closing,
  }),
  commandRoute({
    ...changing,
    name: 'set_account_aside',
    path: '/accounts/:account/set-aside',
    summary:
      'Close a blocked account without its rules, and move what it has to the ledger account `suspense`',
    permission: 'propose',
    command: COMMANDS.set_aside,
    reply: Adjusted,
  }),
  commandRoute({
    name: 'adjust',
    path: '/adjustments',
    summary: 'Post to an account against a ledger account',
    permission: 'propose',
    command: COMMANDS.adjustment,
    reply: Adjusted,
  }),
];
