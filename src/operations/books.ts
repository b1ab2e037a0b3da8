/** Reading the record: events, postings, reports and the audit. */

import { z } from 'zod';
import { Income } from '../core/ledger/income.js';
import { pageSchema } from '../postgres/bank/page.js';
import { accountId } from '../values/names.js';
import { formatPostingId, postingId } from '../values/posting-id.js';
import { ById, day, NOTHING, paging, period } from './input.js';
import { read } from './operation.js';
import { found } from './replies.js';

const events = () => import('../postgres/history/events.js');
const feed = () => import('../postgres/ledger/feed.js');
const explanations = () => import('../postgres/why/explanation.js');
const trialBalances = () => import('../postgres/ledger/trial-balance.js');
const sheets = () => import('../postgres/exports/report-sheets.js');
const workbooks = () => import('../postgres/exports/xlsx.js');

const Verdict = z.object({
  ok: z.boolean(),
  digest: z.string(),
  checks: z
    .array(
      z.object({
        name: z.string(),
        claim: z.string(),
        ok: z.boolean(),
        problems: z.int(),
        examples: z.array(z.string()).readonly(),
        note: z.string().optional(),
      }),
    )
    .readonly(),
});

export const BOOKS_OPERATIONS = {
  list_events: read({
    summary: 'Events, the newest first',
    route: { path: '/events' },
    cli: { words: 'events list' },
    input: z.strictObject({ kind: accountId.optional().describe('Of this kind'), ...paging }),
    reply: async () => pageSchema((await events()).EventView),
    run: async ({ bank }, input) => (await events()).listEvents(bank, input),
  }),
  get_event: read({
    summary: 'A root with its cascade, or a continuation with what it did',
    route: { path: '/events/:id' },
    cli: { words: 'events show', arguments: ['id'] },
    input: ById,
    reply: async () => (await events()).Cascade,
    run: async ({ bank }, { id }) => found(await (await events()).readCascade(bank, id), 'event', id),
  }),
  read_feed: read({
    summary: 'Every posting, once, in order',
    route: { path: '/feed' },
    cli: { absent: '`export postings` prints them all' },
    input: z.strictObject(paging),
    reply: async () => (await feed()).FeedPage,
    run: async ({ bank }, input) => (await feed()).readPostingFeed(bank, input),
  }),
  explain_posting: read({
    summary: 'A posting with its arithmetic and its chain of causes',
    route: { path: '/postings/:id' },
    cli: { words: 'why', byHand: "It explains any of an account's postings" },
    input: z.strictObject({ id: postingId }),
    reply: async () => (await explanations()).Explanation,
    run: async ({ bank }, { id }) =>
      found(await (await explanations()).explainPosting(bank, id), 'posting', formatPostingId(id)),
  }),
  report_income: read({
    summary: 'Balances, interest and margin, by period and product',
    route: { path: '/reports/income' },
    cli: { words: 'report income', byHand: 'It prints several formats, and writes files' },
    input: z.strictObject({
      ...period,
      period: z.enum(['month', 'quarter', 'year']).optional().describe('What to sum by; by default, month'),
    }),
    reply: Income,
    run: async ({ bank }, input) => (await import('../postgres/ledger/income.js')).readIncome(bank, input),
    files: {
      xlsx: {
        summary: 'The income report as a workbook, with a row for each period and product',
        write: async (income, given) =>
          (await workbooks()).asWorkbook({ income: (await sheets()).incomeSheet(income, given.period) }),
      },
    },
  }),
  report_trial_balance: read({
    summary: 'The ledger at the close of a day',
    route: { path: '/reports/trial-balance' },
    cli: { words: 'report trial-balance', byHand: 'It prints several formats, and writes files' },
    input: z.strictObject({ day: day.optional().describe('By default, the last day closed') }),
    reply: async () => (await trialBalances()).TrialBalance,
    run: async ({ bank }, input) => (await trialBalances()).readTrialBalance(bank, input.day),
    files: {
      xlsx: {
        summary: 'The trial balance as a workbook',
        write: async (trial) =>
          (await workbooks()).asWorkbook({ 'trial balance': (await sheets()).trialSheet(trial) }),
      },
    },
  }),
  verify: read({
    summary: 'Audit the books from the stored facts. It reads the whole bank',
    route: { path: '/verification' },
    cli: { words: 'verify', byHand: 'It can work out all interest again, and its exit code is the verdict' },
    input: NOTHING,
    reply: Verdict,
    queue: 'none',
    async run({ runtime, bank }) {
      const { verify } = await import('../postgres/audit/verify.js');
      const release = runtime.claimWholeRead();
      return verify(bank).finally(release);
    },
  }),
};
