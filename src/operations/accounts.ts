import { z } from 'zod';
import { COMMANDS } from '../core/commands/kinds.js';
import type { AccountView } from '../postgres/accounts/views.js';
import { pageOf, pageSchema } from '../postgres/bank/page.js';
import { accountId, customerId, subjectName } from '../values/names.js';
import { shown } from '../values/shown.js';
import { counted, grouped } from '../values/wording.js';
import { pageLimit, paging, period } from './input.js';
import { action, command, read, type BankCall, type Route, type Operation } from './operation.js';
import { Caused, found, stamp } from './replies.js';

const views = () => import('../postgres/accounts/views.js');
const details = () => import('../postgres/quotes/account-detail.js');
const statements = () => import('../postgres/ledger/statement.js');
const statuses = () => import('../postgres/status/status.js');

const AccountChanged = Caused.extend({
  account: z.string(),
  product: z.string(),
  status: shown.accountStatus,
  balance: shown.amount,
  accrued: shown.amount.describe('Interest not yet posted, to six decimals'),
}).meta({ id: 'AccountChanged' });

const Adjusted = Caused.extend({
  account: z.string(),
  amount: shown.amount,
  ledger_account: z.string(),
  reason: z.string(),
  value_date: shown.day.optional(),
});

const byAccountId = { after: accountId.optional().describe('Start after this account'), limit: pageLimit };

export async function findAccount(
  { bank }: BankCall,
  { account }: { account: string },
): Promise<AccountView> {
  return found(await (await views()).readAccount(bank, account), 'account', account);
}

export function routeOnAccount(verb: string): Route {
  return { path: `/accounts/:account/${verb}`, status: 200, find: findAccount };
}

function sayStanding(reply: z.infer<typeof AccountChanged>): string {
  return `${reply.account} is ${reply.status} ${stamp(reply)}.`;
}

/** Quoting a loan takes too long to do under the bank's lock, so its APR is kept just after it has opened. */
function keepingApr<Given, Reply>(opening: Operation<Given, Reply, 'bank'>): Operation<Given, Reply, 'bank'> {
  return {
    ...opening,
    async run(call, given) {
      const reply = await opening.run(call, given);
      const { account, balance } = reply as { account?: string; balance?: string };
      if (account !== undefined && balance?.startsWith('-'))
        await (await details()).keepOpeningApr(call.bank, account);
      return reply;
    },
  };
}

export const ACCOUNT_OPERATIONS = {
  open_account: keepingApr(
    command({
      summary:
        "Open an empty account, or with `amount` a loan. Any other field is its own value for one of its product's parameters",
      command: COMMANDS.opening,
      permission: 'transact',
      route: { path: '/accounts' },
      cli: {
        words: 'accounts open',
        arguments: ['account'],
        rest: { name: 'values', help: "its own values for the product's parameters" },
      },
      fields: {
        account: { label: 'Id' },
        name: { help: 'In place of holders: the name of a new customer' },
        linked_account: { help: 'Where it pays out to, and collects from' },
      },
      reply: AccountChanged,
      say: sayStanding,
    }),
  ),
  list_accounts: read({
    summary: 'Accounts, in order of id',
    route: { path: '/accounts' },
    cli: { words: 'accounts list' },
    input: z.strictObject({
      product: subjectName.optional().describe('Of this product'),
      prefix: accountId.optional().describe("The start of an account's id"),
      customer: customerId.optional().describe('Held by this customer'),
      ...byAccountId,
    }),
    reply: async () => pageSchema((await views()).AccountView),
    run: async ({ bank }, input) => (await views()).listAccounts(bank, input),
  }),
  get_account: read({
    summary: 'An account, with its rate and its next payment',
    route: { path: '/accounts/:account' },
    cli: { words: 'accounts show', arguments: ['account'] },
    input: z.strictObject({ account: accountId }),
    reply: async () => (await details()).AccountDetail,
    run: async ({ bank }, { account }) =>
      found(await (await details()).readAccountDetail(bank, account), 'account', account),
  }),
  get_statement: read({
    summary: 'The postings booked from one day to another, both included, between the two balances',
    route: { path: '/accounts/:account/statement' },
    cli: { words: 'accounts statement', arguments: ['account'] },
    input: z.strictObject({
      account: accountId,
      ...period,
      by: z
        .enum(['booked_on', 'value_date'])
        .optional()
        .describe('Which day places a posting; by default, the one that it was booked on'),
      ...paging,
    }),
    reply: async () => (await statements()).Statement,
    run: async ({ bank }, { account, ...range }) =>
      found(await (await statements()).readStatement(bank, account, range), 'account', account),
  }),
  freeze_account: command({
    summary: "Stop an account's payments. It goes on earning",
    command: COMMANDS.freeze,
    permission: 'transact',
    route: routeOnAccount('freeze'),
    cli: { words: 'accounts freeze', arguments: ['account'] },
    fields: { reason: { help: 'For the record' } },
    reply: AccountChanged,
    say: sayStanding,
  }),
  unfreeze_account: command({
    summary: 'Lift a freeze. A service may lift only one that services alone have made',
    command: COMMANDS.unfreeze,
    permission: 'transact',
    route: routeOnAccount('unfreeze'),
    cli: { words: 'accounts unfreeze', arguments: ['account'] },
    fields: { reason: { help: 'For the record' } },
    reply: AccountChanged,
    say: sayStanding,
  }),
  link_account: command({
    summary: 'Name the account that it collects from and pays out to',
    command: COMMANDS.link,
    permission: 'transact',
    route: routeOnAccount('link'),
    cli: { words: 'accounts link', arguments: ['account', 'linked_account'], forNull: '--none' },
    reply: AccountChanged.extend({ linked_account: z.string().nullable() }),
    say: (reply) => `${reply.account} is linked to ${reply.linked_account ?? 'no account'} ${stamp(reply)}.`,
  }),
  close_account: command({
    summary: "Post an account's interest, pay out what is left, and close it",
    command: COMMANDS.closing,
    permission: 'transact',
    route: routeOnAccount('close'),
    cli: { words: 'accounts close', arguments: ['account'] },
    fields: {
      to: { label: 'Pay what is left to', help: 'By default, its linked account' },
      outside: { label: 'Outside the bank', help: 'Pay what is left out of the bank' },
    },
    reply: AccountChanged,
    say: sayStanding,
  }),
  set_account_aside: command({
    summary:
      'Close a blocked account without its rules, and move what it has to the ledger account `suspense`',
    command: COMMANDS.set_aside,
    permission: 'propose',
    route: routeOnAccount('set-aside'),
    cli: { words: 'accounts set-aside', arguments: ['account'] },
    fields: { reason: { help: 'For the record' } },
    reply: Adjusted,
    say: (reply) => `${reply.account} is closed ${stamp(reply)}, with ${grouped(reply.amount)} in suspense.`,
  }),
  adjust: command({
    summary: 'Post to an account against a ledger account',
    command: COMMANDS.adjustment,
    permission: 'propose',
    route: { path: '/adjustments' },
    cli: { words: 'adjust', arguments: ['account', 'amount'] },
    fields: {
      amount: { help: 'Positive credits the account' },
      ledger_account: { help: 'The other side, such as fee_income or waivers' },
      reason: { help: 'For the record' },
    },
    reply: Adjusted,
    say: (reply) =>
      `Posted ${grouped(reply.amount)} to ${reply.account} against ${reply.ledger_account} ${stamp(reply)}.`,
  }),
  list_blocks: read({
    summary: 'Blocked accounts, with the reasons',
    route: { path: '/blocks' },
    cli: { words: 'accounts blocked' },
    input: z.strictObject(byAccountId),
    reply: async () => pageSchema((await statuses()).BlockView),
    async run({ bank }, { after, limit }) {
      const { readBlocks } = await import('../postgres/accounts/blocks.js');
      const blocks = await readBlocks(bank.database.pool, bank, limit + 1, after);
      return pageOf(blocks.map((await statuses()).blockView), limit, ({ account }) => account);
    },
  }),
  retry_blocks: action({
    summary: 'Have blocked accounts tried again now',
    permission: 'operate',
    route: { path: '/blocks/retry', status: 202 },
    cli: {
      words: 'accounts retry',
      arguments: ['accounts'],
      byHand: 'It refuses to name an account that is not blocked, and its JSON has `retrying`',
    },
    input: z.strictObject({ accounts: z.array(accountId).optional().describe('By default, all') }),
    reply: z.object({ accounts: z.int() }),
    async run({ bank, key }, { accounts }) {
      const { retryBlocks } = await import('../postgres/timeline/retry-blocks.js');
      return retryBlocks(bank, accounts, key);
    },
    say: ({ accounts }) =>
      accounts === 0
        ? 'No account is blocked.'
        : `The workers will try ${counted(accounts, 'account')} again.`,
  }),
};
