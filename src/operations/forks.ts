/** Forks and comparisons. Every input is read as plain values, so none can name a file. */

import { hash } from 'node:crypto';
import { z } from 'zod';
import type { Reply } from '../core/batch/keys.js';
import type { Bank } from '../postgres/bank/bank.js';
import { formatInstant } from '../values/calendar/day.js';
import { InvalidInput, Refusal } from '../values/errors.js';
import type { Json, Values } from '../values/json.js';
import { bankName, shortText } from '../values/names.js';
import { shown } from '../values/shown.js';
import { period } from './input.js';
import { action, read, type BankCall } from './operation.js';

const origins = () => import('../analysis/fork/origin.js');
const variants = () => import('../analysis/fork/variants.js');
const comparisons = () => import('../analysis/compare/comparison.js');
const sheets = () => import('../analysis/compare/sheet.js');

const WhatIf = z.looseObject({ name: bankName.describe('Each fork is named NAME.VARIANT') });

const WhatIfBegun = z.object({ banks: z.array(z.string()), until: shown.instant });

/**
 * Copying may take a while, so it is not done under the key's lock. `make` is given a mark by which to know its
 * own banks again, should it be cut short before the key is stored.
 */
async function making<Made extends Reply>(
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
    summary: 'Fork the bank for each variant, and have the fleet run them all forward',
    permission: 'operate',
    route: { path: '/what-ifs', status: 202, hasLargeBody: true },
    cli: { words: 'what-if', byHand: 'It reads a file, starts workers, and prints the comparison' },
    input: WhatIf,
    fullInput: async () => (await variants()).Variants.safeExtend(WhatIf.shape),
    reply: WhatIfBegun,
    queue: 'none',
    run: (call, { name: set, ...rest }, given) =>
      making(call, 'what_if', given, async (mark) => {
        const { beginVariants, readMoment } = await variants();
        const run = mark ?? (await readMoment(call.bank));
        const { forks, until } = await beginVariants(call.runtime.banks, call.bank, rest as Json, {
          set,
          run,
        });
        return { banks: forks.map(({ name }) => name), until: formatInstant(until) };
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
        .describe('Repeat it for each bank. The rest are compared with the first'),
      ...period,
      title: shortText.optional().describe('For the page and the chart'),
    }),
    reply: async () => (await comparisons()).Comparison,
    queue: 'none',
    async run({ runtime, caller }, input) {
      const { compareBanks, MAX_COMPARED } = await comparisons();
      const names = [input.bank].flat();
      if (names.length > MAX_COMPARED) throw new InvalidInput(`bank: compare at most ${MAX_COMPARED}`);
      const banks: Bank[] = [];
      for (const name of names) banks.push(await runtime.bankFor(caller, name));
      const comparison = await runtime.inTurn(() => compareBanks(banks, input));
      // A caller who has one bank is not told which others exist.
      if (caller.bank_id === null) return comparison;
      return { ...comparison, banks: comparison.banks.map((each) => ({ ...each, fork: null })) };
    },
    files: {
      csv: {
        summary: 'The comparison, with a row for each bank, month and product',
        async write(comparison) {
          const { asCsv } = await import('../postgres/exports/exports.js');
          return asCsv((await sheets()).comparisonSheet(comparison));
        },
      },
      xlsx: {
        summary: 'The comparison as a workbook, with the same rows as its CSV',
        async write(comparison) {
          const { asWorkbook } = await import('../postgres/exports/xlsx.js');
          return asWorkbook({ comparison: (await sheets()).comparisonSheet(comparison) });
        },
      },
      html: {
        summary: 'The comparison, as one page to save and send',
        write: async (comparison) => (await import('../analysis/compare/page.js')).comparisonPage(comparison),
      },
    },
  }),
};
