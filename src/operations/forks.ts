/** Forks and comparisons. Every input is read as plain values, so none can name a file. */

import { hash } from 'node:crypto';
import { z } from 'zod';
import type { Comparison } from '../analysis/compare/comparison.js';
import { WhatIfView } from '../analysis/what-if/view.js';
import type { Reply } from '../core/batch/keys.js';
import type { Bank } from '../postgres/bank/bank.js';
import { Refusal } from '../values/errors.js';
import type { Json, Values } from '../values/json.js';
import { bankName, shortText } from '../values/names.js';
import { period } from './input.js';
import { action, read, type BankCall, type FileFormat, type FileOf } from './operation.js';
import { found } from './replies.js';

const origins = () => import('../analysis/fork/origin.js');
const whatIfs = () => import('../analysis/what-if/what-if.js');
const comparisons = () => import('../analysis/compare/comparison.js');
const sheets = () => import('../analysis/compare/sheet.js');

const WhatIf = z.looseObject({ name: bankName.describe('With `keep`, each fork is named NAME.VARIANT') });

/**
 * Copying may take a while, so it is not done under the key's lock. `make` is given a mark by which to know its
 * own banks again, should it be cut short before the key is stored.
 */
export async function making<Made extends Reply>(
  { runtime, caller, bank, key }: BankCall,
  kind: string,
  given: Values,
  make: (mark: string | undefined) => Promise<Made>,
): Promise<Made> {
  if (caller.bank_id !== null)
    throw new Refusal('forbidden', 'This token is for one bank only, and a fork is another');
  const { rememberAfter } = await import('../postgres/keys/keyed.js');
  const reply = await rememberAfter(bank, key, { kind, input: given }, () => {
    const release = runtime.claimWholeRead();
    return make(key && hash('sha256', JSON.stringify([bank.id, key, given]))).finally(release);
  });
  return reply as Made;
}

export const COMPARISON_FILES = {
  csv: {
    summary: 'The comparison, with a row for each bank, month and product',
    async write(comparison) {
      const { asCsv } = await import('../postgres/exports/exports.js');
      return asCsv((await sheets()).comparisonSheet(comparison));
    },
  },
  xlsx: {
    summary: 'The comparison as a workbook, with the rows of its CSV, and any paths and notes',
    async write(comparison) {
      const { asWorkbook } = await import('../postgres/exports/xlsx.js');
      return asWorkbook((await sheets()).comparisonSheets(comparison));
    },
  },
  html: {
    summary: 'The comparison, as one page to save and send',
    write: async (comparison) => (await import('../analysis/compare/page.js')).comparisonPage(comparison),
  },
} satisfies Record<FileFormat, FileOf<Comparison, unknown>>;

export const FORK_OPERATIONS = {
  fork: action({
    summary: 'Make a simulated copy of the bank as it stands',
    permission: 'operate',
    route: { path: '/forks', status: 201, hasLargeBody: true },
    cli: { words: 'fork', byHand: 'It reads its changes from a file, and can replace a fork' },
    input: z.strictObject({
      name: bankName,
      changes: z.looseObject({}).default({}).describe('A scenario fragment, effective at the fork'),
    }),
    reply: async () => (await origins()).ForkView,
    queue: 'none',
    run: (call, { name, changes }, given) =>
      making(call, 'fork', given, async (fingerprint) => {
        const { forkBank, hasFingerprint } = await import('../analysis/fork/fork.js');
        const { forkView } = await origins();
        const { banks } = call.runtime;
        const made = await banks.find(name);
        if (made && fingerprint && hasFingerprint(made, fingerprint)) return forkView(made);
        return forkView(await forkBank(banks, call.bank, name, changes as Json, { fingerprint }));
      }),
  }),
  what_if: action({
    summary: 'Have the fleet run the bank forward under each variant',
    permission: 'operate',
    route: { path: '/what-ifs', status: 202, hasLargeBody: true },
    cli: { words: 'what-if', byHand: 'It reads a file, starts workers, and prints the comparison' },
    input: WhatIf,
    fullInput: async () => (await import('../analysis/fork/spec.js')).Variants.safeExtend(WhatIf.shape),
    reply: WhatIfView,
    queue: 'none',
    run: (call, { name, ...rest }, given) =>
      making(call, 'what_if', given, async (run) => {
        const { documentOf } = await import('../scenario/document.js');
        const { ask } = await whatIfs();
        // Kept banks may have been worked on, so the same question finds them again, whichever request asks it.
        const asking = { name, run: 'keep' in rest && rest.keep === true ? undefined : run };
        return (await ask(call.runtime.banks, call.bank, documentOf(rest), asking)).view;
      }),
  }),
  compare: read({
    summary:
      'Net interest income, balances and arrears by month and product, with the difference from the first bank',
    scope: 'banks',
    route: { path: '/v1/comparison' },
    cli: { words: 'compare', arguments: ['bank'], byHand: 'It prints several formats, and writes files' },
    input: z.strictObject({
      bank: z
        .union([z.string(), z.array(z.string())])
        .describe(
          'Repeat it for each bank, or variant as WHAT-IF.VARIANT. The rest are compared with the first',
        ),
      ...period,
      title: shortText.optional().describe('For the page and the chart'),
    }),
    reply: async () => (await comparisons()).Comparison,
    queue: 'none',
    async run({ runtime, caller }, input) {
      const { compareBanks, compareSides } = await comparisons();
      const { sidesNamed } = await whatIfs();
      const names = [input.bank].flat();
      if (caller.bank_id === null) {
        const find = async (name: string): Promise<Bank> =>
          found(bankName.safeParse(name).success ? await runtime.banks.find(name) : undefined, 'bank', name);
        return runtime.inTurn(async () => compareSides(await sidesNamed(runtime.banks, names, find), input));
      }
      // A caller who has one bank is not told which others exist, nor of any what-if.
      const banks: Bank[] = [];
      for (const name of names) banks.push(await runtime.bankFor(caller, name));
      const comparison = await runtime.inTurn(() => compareBanks(banks, input));
      return { ...comparison, banks: comparison.banks.map((each) => ({ ...each, fork: null })) };
    },
    files: COMPARISON_FILES,
  }),
};
