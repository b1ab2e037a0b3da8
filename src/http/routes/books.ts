import { z } from 'zod';
import { Income } from '../../core/ledger/income.js';
import { verify } from '../../postgres/audit/verify.js';
import { asCsv, readExport } from '../../postgres/exports/exports.js';
import { readIncome } from '../../postgres/ledger/income.js';
import { incomeSheet, trialSheet } from '../../postgres/exports/report-sheets.js';
import { readTrialBalance, TrialBalance } from '../../postgres/ledger/trial-balance.js';
import { explainPosting, Explanation } from '../../postgres/why/explanation.js';
import { asWorkbook, XLSX_MEDIA_TYPE } from '../../postgres/exports/xlsx.js';
import { found } from '../problem.js';
import { bankRoute, day, idParams, period, readRoute, type Route } from '../route.js';

const Verdict = z.object({
  ok: z.boolean(),
  digest: z.string(),
  checks: z.array(
    z.object({
      name: z.string(),
      claim: z.string(),
      ok: z.boolean(),
      problems: z.int(),
      examples: z.array(z.string()),
      note: z.string().optional(),
    }),
  ),
});

const incomeQuery = z.strictObject({ ...period, period: z.enum(['month', 'quarter', 'year']).optional() });

const trialQuery = z.strictObject({ day: day.optional() });

const tableParams = z.object({ table: z.enum(['postings', 'balances', 'events', 'refusals']) });

/** What every route that answers with a workbook has in common. */
export const WORKBOOK = {
  method: 'get',
  permission: 'read',
  mediaType: XLSX_MEDIA_TYPE,
  replies: { 200: z.string().meta({ format: 'binary' }) },
} as const;

export const BOOKS_ROUTES: readonly Route[] = [
  readRoute({
    name: 'explain_posting',
    path: '/postings/:id',
    summary: 'A posting with its arithmetic and its chain of causes',
    params: idParams,
    reply: Explanation,
    read: async ({ bank, params: { id } }) => found(await explainPosting(bank, id), 'posting', id),
  }),
  readRoute({
    name: 'report_income',
    path: '/reports/income',
    summary: 'Balances, interest and margin, by period and product',
    query: incomeQuery,
    reply: Income,
    read: ({ bank, query }) => readIncome(bank, query),
  }),
  readRoute({
    name: 'report_trial_balance',
    path: '/reports/trial-balance',
    summary: 'The ledger at the close of a day, by default the last',
    query: trialQuery,
    reply: TrialBalance,
    read: ({ bank, query }) => readTrialBalance(bank, query.day),
  }),
  bankRoute({
    ...WORKBOOK,
    name: 'report_income_xlsx',
    path: '/reports/income.xlsx',
    summary: 'The income report as a workbook, with a row for each period and product',
    query: incomeQuery,
    async handle({ web, bank, query }) {
      const income = incomeSheet(await web.inTurn(() => readIncome(bank, query)), query.period);
      return { status: 200, body: await asWorkbook({ income }) };
    },
  }),
  bankRoute({
    ...WORKBOOK,
    name: 'report_trial_balance_xlsx',
    path: '/reports/trial-balance.xlsx',
    summary: 'The trial balance as a workbook',
    query: trialQuery,
    async handle({ web, bank, query }) {
      const sheet = trialSheet(await web.inTurn(() => readTrialBalance(bank, query.day)));
      return { status: 200, body: await asWorkbook({ 'trial balance': sheet }) };
    },
  }),
  bankRoute({
    name: 'verify',
    method: 'get',
    path: '/verification',
    summary: 'Audit the books from the stored facts. It reads the whole bank',
    permission: 'read',
    replies: { 200: Verdict },
    async handle({ web, bank }) {
      const release = web.claimWholeRead();
      return { status: 200, body: await verify(bank).finally(release) };
    },
  }),
  // Before the CSV's route, whose path would match this one's too.
  bankRoute({
    ...WORKBOOK,
    name: 'export_xlsx',
    path: '/exports/:table.xlsx',
    summary: 'A whole table as a workbook, from one snapshot',
    params: tableParams,
    async handle({ web, bank, params: { table } }) {
      const release = web.claimWholeRead();
      return { status: 200, body: await asWorkbook({ [table]: readExport(bank, table) }).finally(release) };
    },
  }),
  bankRoute({
    name: 'export',
    method: 'get',
    path: '/exports/:table',
    summary: 'A whole table as CSV, from one snapshot',
    permission: 'read',
    params: tableParams,
    mediaType: 'text/csv; charset=utf-8',
    replies: { 200: z.string() },
    handle({ web, bank, params: { table } }) {
      async function* stream(): AsyncGenerator<string> {
        const release = web.claimWholeRead();
        try {
          yield* asCsv(readExport(bank, table));
        } finally {
          release();
        }
      }
      return Promise.resolve({ status: 200, body: null, stream: stream() });
    },
  }),
];
