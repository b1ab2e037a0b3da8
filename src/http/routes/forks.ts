/** Forks and comparisons. Every body is read as parsed JSON, so no request can name a file. */

import { hash } from 'node:crypto';
import { z } from 'zod';
import { compareBanks, Comparison, MAX_COMPARED } from '../../analysis/compare/comparison.js';
import { comparisonPage } from '../../analysis/compare/page.js';
import { comparisonSheet } from '../../analysis/compare/sheet.js';
import { forkBank, hasFingerprint } from '../../analysis/fork/fork.js';
import { forkView, ForkView } from '../../analysis/fork/origin.js';
import { beginVariants, readMoment, Variants } from '../../analysis/fork/variants.js';
import type { Reply } from '../../core/batch/keys.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { asCsv } from '../../postgres/exports/exports.js';
import { asWorkbook } from '../../postgres/exports/xlsx.js';
import { rememberAfter } from '../../postgres/keys/keyed.js';
import { formatInstant } from '../../values/calendar/day.js';
import type { Json } from '../../values/json.js';
import { bankName, shortText } from '../../values/names.js';
import { shown } from '../../values/shown.js';
import { Problem } from '../problem.js';
import { bankRoute, parsed, period, rootRoute, type BankCall, type Call, type Route } from '../route.js';
import { WORKBOOK } from './books.js';

const Fork = z.strictObject({
  name: bankName,
  changes: z.looseObject({}).default({}).describe('A scenario fragment, effective at the fork'),
});

const WhatIf = z.looseObject({ name: bankName.describe('Each fork is named NAME.VARIANT') });

const Question = z.strictObject({
  bank: z
    .union([z.string(), z.array(z.string()).max(MAX_COMPARED)])
    .describe('Repeat it for each bank. The rest are compared with the first'),
  ...period,
  title: shortText.optional(),
});

type Making = Pick<BankCall, 'web' | 'holder' | 'bank' | 'body' | 'key'>;

/**
 * Copying may take a while, so it is not done under the key's lock. `make` is given a mark by which to know its
 * own banks again, should it be cut short before the key is stored.
 */
async function making(
  call: Making,
  kind: string,
  make: (mark: string | undefined) => Promise<Reply>,
): Promise<Reply> {
  const { web, holder, bank, body, key } = call;
  if (holder.bank_id !== null)
    throw new Problem(403, 'forbidden', 'This token is for one bank only, and a fork is another');
  return rememberAfter(bank, key, { kind, input: body }, () => {
    const release = web.claimWholeRead();
    return make(key && hash('sha256', JSON.stringify([bank.id, key, body]))).finally(release);
  });
}

export function beginWhatIf(call: Making): Promise<Reply> {
  return making(call, 'what_if', async (mark) => {
    const { name: set, ...variants } = parsed(WhatIf, call.body);
    const run = mark ?? (await readMoment(call.bank));
    const { forks, until } = await beginVariants(call.web.banks, call.bank, variants as Json, {
      set,
      run,
    });
    return { banks: forks.map(({ name }) => name), until: formatInstant(until) };
  });
}

async function comparisonFor({
  web,
  holder,
  query,
}: Call<unknown, z.infer<typeof Question>>): Promise<Comparison> {
  const banks: Bank[] = [];
  for (const name of [query.bank].flat()) banks.push(await web.bankFor(holder, name));
  const comparison = await web.inTurn(() => compareBanks(banks, query));
  // A token for one bank is not told which others exist.
  if (holder.bank_id === null) return comparison;
  return { ...comparison, banks: comparison.banks.map((each) => ({ ...each, fork: null })) };
}

const comparing = { method: 'get', permission: 'read', query: Question } as const;

const forking = { method: 'post', permission: 'operate', hasLargeBody: true } as const;

export const FORK_ROUTES: readonly Route[] = [
  bankRoute({
    ...forking,
    name: 'fork',
    path: '/forks',
    summary: 'Make a simulated copy of the bank as it stands',
    body: () => Fork,
    replies: { 201: ForkView },
    async handle(call) {
      const { banks } = call.web;
      const body = await making(call, 'fork', async (fingerprint) => {
        const { name, changes } = parsed(Fork, call.body);
        const made = await banks.find(name);
        if (made && fingerprint && hasFingerprint(made, fingerprint)) return forkView(made);
        return forkView(await forkBank(banks, call.bank, name, changes as Json, { fingerprint }));
      });
      return { status: 201, body };
    },
  }),
  bankRoute({
    ...forking,
    name: 'what_if',
    path: '/what-ifs',
    summary: 'Fork the bank for each variant, and have the fleet run them all forward',
    body: () => Variants.safeExtend(WhatIf.shape),
    replies: { 202: z.object({ banks: z.array(z.string()), until: shown.instant }) },
    handle: async (call) => ({ status: 202, body: await beginWhatIf(call) }),
  }),
  rootRoute({
    ...comparing,
    name: 'compare',
    path: '/v1/comparison',
    summary:
      'Net interest income, balances and arrears by month and product, with the difference from the first bank',
    replies: { 200: Comparison },
    handle: async (call) => ({ status: 200, body: await comparisonFor(call) }),
  }),
  rootRoute({
    ...comparing,
    name: 'compare_csv',
    path: '/v1/comparison.csv',
    summary: 'The comparison, with a row for each bank, month and product',
    mediaType: 'text/csv; charset=utf-8',
    replies: { 200: z.string() },
    handle: async (call) => ({
      status: 200,
      body: null,
      stream: asCsv(comparisonSheet(await comparisonFor(call))),
    }),
  }),
  rootRoute({
    ...comparing,
    ...WORKBOOK,
    name: 'compare_xlsx',
    path: '/v1/comparison.xlsx',
    summary: 'The comparison as a workbook, with the same rows as its CSV',
    handle: async (call) => ({
      status: 200,
      body: await asWorkbook({ comparison: comparisonSheet(await comparisonFor(call)) }),
    }),
  }),
  rootRoute({
    ...comparing,
    name: 'compare_html',
    path: '/v1/comparison.html',
    summary: 'The comparison, as one page to save and send',
    mediaType: 'text/html; charset=utf-8',
    replies: { 200: z.string() },
    handle: async (call) => ({ status: 200, body: comparisonPage(await comparisonFor(call)) }),
  }),
];
