/** Looking ahead for one account, and back over what loans have missed. None of these changes anything. */

import { z } from 'zod';
import { quoteInput } from '../memory/quotes/input.js';
import { accountId } from '../values/names.js';
import { shown } from '../values/shown.js';
import { grouped } from '../values/wording.js';
import { day, pageLimit } from './input.js';
import { read } from './operation.js';
import { found } from './replies.js';

const quotes = () => import('../memory/quotes/quote.js');
const stored = () => import('../postgres/quotes/stored.js');
const arrears = () => import('../postgres/quotes/arrears.js');

export const QUOTE_OPERATIONS = {
  quote: read({
    summary: "A loan's schedule and APR, or a deposit's AER. Any other field is the account's own value",
    route: { path: '/products/:product/quote', method: 'post' },
    cli: { words: 'quote', byHand: 'Given a scenario, it needs no database' },
    fields: { opened: { label: 'Opens on, if not today' } },
    input: quoteInput,
    reply: async () => (await quotes()).Quote,
    async run({ bank }, wanted) {
      const decided = await (await stored()).readDecided(bank.database.pool, bank);
      const offered = decided.settings.find(
        ({ scope, subject }) => scope === 'product' && subject === wanted.product,
      );
      found(offered, 'product', wanted.product);
      return (await quotes()).quote(decided, wanted);
    },
  }),
  get_account_schedule: read({
    summary:
      'What a loan will collect from now, if any arrears are paid today and each instalment on its day',
    route: { path: '/accounts/:account/schedule' },
    cli: { words: 'accounts schedule', arguments: ['account'] },
    input: z.strictObject({ account: accountId }),
    reply: async () => (await import('../memory/quotes/schedule.js')).Schedule,
    run: async ({ bank }, { account }) =>
      found(await (await stored()).scheduleOf(bank, account), 'account', account),
  }),
  get_settlement: read({
    summary: 'The payment that closes a loan on a day',
    route: { path: '/accounts/:account/settlement' },
    cli: { words: 'accounts settlement', arguments: ['account'] },
    input: z.strictObject({ account: accountId, on: day.optional().describe('By default, today') }),
    reply: z.object({ amount: shown.amount, on: shown.day }),
    run: async ({ bank }, { account, on }) =>
      found(await (await stored()).readSettlement(bank, account, on), 'account', account),
    say: ({ amount, on }, { account }) => `${grouped(amount)} settles ${account} on ${on}.`,
  }),
  report_arrears: read({
    summary: 'Arrears by their age, for each product and each account',
    route: { path: '/reports/arrears' },
    cli: { words: 'report arrears' },
    input: z.strictObject({
      after: accountId.optional().describe('List the accounts after this one'),
      limit: pageLimit,
    }),
    reply: async () => (await arrears()).ArrearsReport,
    run: async ({ bank }, input) => (await arrears()).readArrears(bank, input),
  }),
};
