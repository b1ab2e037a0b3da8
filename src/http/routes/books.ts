import { z } from 'zod';
import { verify } from '../../bank/audit/verify.js';
import { asCsv, readExport } from '../../bank/reads/exports.js';
import { bankRoute, type Route } from '../route.js';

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

export const BOOKS_ROUTES: readonly Route[] = [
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
  bankRoute({
    name: 'export',
    method: 'get',
    path: '/exports/:table',
    summary: 'A whole table as CSV, from one snapshot',
    permission: 'read',
    params: z.object({ table: z.enum(['postings', 'balances', 'events', 'refusals']) }),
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
