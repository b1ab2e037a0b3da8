/** What kinds of account a book has, and whether a risk file says enough of them. It is read before anything is run. */

import { z } from 'zod';
import { givesCashRate } from '../../core/ledger/income.js';
import { Fault } from '../../core/runner/fault.js';
import { ownValuesAt } from '../../rules/parameters/epochs.js';
import { endOf } from '../../rules/parameters/history.js';
import { problemsFrom } from '../../rules/parameters/values.js';
import type { Document } from '../../scenario/document.js';
import { Findings } from '../../scenario/files/findings.js';
import { compareBytes, entryOf } from '../../values/collections.js';
import { InvalidInput } from '../../values/errors.js';
import { lackingTerms } from '../fork/balance-sheet.js';
import { wordFault } from '../projection/part-run.js';
import type { Snapshot } from '../projection/snapshot.js';
import { Pricer, type Priced } from './pricing.js';
import { productsWhere, type RiskSpec } from './spec.js';

/** An account may be of several kinds. */
const KINDS = {
  loans: (each) => each.side === 'asset' && each.hasTerm,
  overdrafts: (each) => each.side === 'asset' && !each.hasTerm && !each.legs,
  termDeposits: (each) => each.side === 'liability' && each.hasTerm,
  onDemand: (each) => each.side === 'liability' && !each.hasTerm && !each.legs,
  swaps: (each) => each.legs !== undefined,
  locked: (each) => each.isLocked,
  tracking: (each) => each.follows === 'tracking',
  silent: (each) => each.isSilent,
  literalLoans: (each) => each.side === 'asset' && each.hasTerm && each.follows !== 'tracking',
  literalOverdrafts: (each) => each.side === 'asset' && !each.hasTerm && each.follows === 'literal',
  literalDeposits: (each) =>
    each.side === 'liability' && !each.hasTerm && !each.legs && each.follows === 'literal',
} satisfies Record<string, (priced: Priced) => boolean>;

type Kind = keyof typeof KINDS;

const COUNTS = [...(Object.keys(KINDS) as Kind[]), 'accounts', 'ownFixes', 'unfixed', 'inArrears'] as const;

const ProductSurvey = z.object({
  product: z.string(),
  /** `ownFixes` have a `fixed_rate` of their own. `unfixed` are the literal loans that have no fix and have yet to mature. */
  counts: z.record(z.enum(COUNTS), z.int()),
  longestLag: z.int(),
  /** The product's own rate tracks. */
  tracks: z.boolean(),
});

export type ProductSurvey = z.infer<typeof ProductSurvey>;

export const Survey = z.object({
  /** Those that have anything to value, in order of name. */
  products: z.array(ProductSurvey),
  /** Each series that anything tracks, with its tenor in years. */
  tenors: z.array(z.tuple([z.string(), z.number()])),
  /** The products that have no terms of their own for new business. */
  borrowing: z.array(z.string()),
  cashRate: z.enum(['none', 'literal', 'tracking']),
});

export type Survey = z.infer<typeof Survey>;

/** In years. */
export const OVERNIGHT = 1 / 365;

/** Throws InvalidInput, with all that the file has wrong or leaves unsaid. */
export async function surveyOf(snapshot: Snapshot, spec: RiskSpec, document: Document): Promise<Survey> {
  const { rulebook, now, today } = snapshot;
  const { parameters } = rulebook;
  const pricer = new Pricer(
    rulebook,
    now,
    today,
    productsWhere(spec, ({ reprices }) => reprices === 'never'),
  );
  const products = await countKinds(snapshot, pricer);
  const findings = new Findings();
  const report = (path: string[], cause: string): void => findings.error(document.placeOf(path), cause);

  const { cash_rate: cashRate = null } = spec.treasury ?? parameters.valuesOf('treasury', '', endOf(now));
  let isTracking = false;
  for (const { message } of problemsFrom(() => (isTracking = pricer.lagOf(cashRate) !== undefined)))
    report(['treasury', 'cash_rate'], message);
  checkProducts(spec, parameters.products(endOf(now)), products, report);
  const tenors = tenorsOf(snapshot, spec, pricer.series, report);
  findings.throwIfFailed();
  const hasCashRate = spec.treasury !== undefined || givesCashRate(rulebook);
  const borrowing = products
    .filter(({ counts }) => counts.loans + counts.termDeposits > 0)
    .filter(({ product, counts }) => lackingTerms(parameters, product, now, counts) !== undefined)
    .map(({ product }) => product);
  return {
    products,
    tenors,
    borrowing,
    cashRate: isTracking ? 'tracking' : hasCashRate ? 'literal' : 'none',
  };
}

async function countKinds(snapshot: Snapshot, pricer: Pricer): Promise<ProductSurvey[]> {
  const { rulebook, now, today } = snapshot;
  const found = new Map<string, ProductSurvey>();
  const kinds = Object.entries(KINDS) as [Kind, (priced: Priced) => boolean][];
  const begin = (product: string): ProductSurvey => {
    const values = rulebook.parameters.valuesOf('product', product, endOf(now));
    // New business takes the product's terms, so whatever they track needs a tenor.
    pricer.lagOf(values);
    const counts = Object.fromEntries(COUNTS.map((kind) => [kind, 0])) as ProductSurvey['counts'];
    return { product, counts, longestLag: 0, tracks: pricer.lagOf(values.rate ?? null) !== undefined };
  };
  try {
    for await (const { accounts } of snapshot.books()) {
      for (const account of accounts) {
        const priced = pricer.price(account);
        if (!priced) continue;
        const survey = entryOf(found, account.product, () => begin(account.product));
        const { counts } = survey;
        for (const [kind, isOf] of kinds) if (isOf(priced)) counts[kind] += 1;
        counts.accounts += 1;
        if (account.own && (ownValuesAt(account.own, endOf(now)).fixed_rate ?? null) !== null)
          counts.ownFixes += 1;
        if (KINDS.literalLoans(priced) && !priced.isLocked && priced.repaid > today) counts.unfixed += 1;
        if (KINDS.loans(priced) && account.arrears > 0n) counts.inArrears += 1;
        survey.longestLag = Math.max(survey.longestLag, priced.lagDays);
      }
    }
  } catch (error) {
    throw error instanceof Fault ? new InvalidInput(wordFault(error)) : error;
  }
  return [...found.values()].sort((a, b) => compareBytes(a.product, b.product));
}

type Report = (path: string[], cause: string) => void;

function checkProducts(
  spec: RiskSpec,
  known: readonly string[],
  products: readonly ProductSurvey[],
  report: Report,
): void {
  for (const [key, named] of [
    ['behaviour', spec.behaviour],
    ['pass_through', spec.passThrough],
  ] as const) {
    for (const product of named.keys())
      if (!known.includes(product)) report([key, product], `is not a product; there are ${known.join(', ')}`);
  }
  for (const { product, counts, tracks } of products) {
    const { core, prepayment, attrition, retention, reprices } = spec.behaviour.get(product) ?? {};
    const misfit = (key: string, cause: string): void => report(['behaviour', product, key], cause);
    const hasDeposits = counts.onDemand + counts.termDeposits > 0;
    if (core && counts.loans + counts.termDeposits + counts.swaps > 0)
      misfit('core', 'is for a deposit with no term');
    if (prepayment !== undefined && counts.loans === 0)
      misfit('prepayment', 'is for a loan; a deposit has attrition');
    if (attrition !== undefined && !hasDeposits && counts.overdrafts === 0)
      misfit('attrition', 'is for a deposit; a loan has prepayment');
    if (retention !== undefined && counts.loans + counts.termDeposits === 0)
      misfit('retention', 'is for a loan or a term deposit');
    if (reprices && counts.loans === 0) misfit('reprices', 'is for a loan; a deposit has a pass_through');
    if (!reprices && counts.unfixed > 0) {
      report(
        ['behaviour', product],
        `has loans at a rate that tracks nothing, with no fix. Say when that can change: { reprices: at_once } or { reprices: never }`,
      );
    }
    if (counts.literalDeposits > 0 && !tracks && !spec.passThrough.has(product)) {
      report(
        ['pass_through', product],
        'is required, since its rate tracks nothing. Give the percent of a move in the market that it takes, which may be 0',
      );
    }
  }
}

function tenorsOf(
  { published }: Snapshot,
  spec: RiskSpec,
  tracked: ReadonlySet<string>,
  report: Report,
): Survey['tenors'] {
  const known = [...new Set(published.map(({ series }) => series))].sort(compareBytes);
  const passed = [...spec.passThrough.values()].flatMap(({ series }) => series ?? []);
  const unknown = `is not a series; there are ${known.join(', ') || 'none'}`;
  for (const series of spec.tenors.keys()) if (!known.includes(series)) report(['series', series], unknown);
  for (const [product, { series }] of spec.passThrough)
    if (series !== undefined && !known.includes(series)) report(['pass_through', product, 'series'], unknown);
  return known.flatMap((series): Survey['tenors'] => {
    const isUsed = tracked.has(series) || passed.includes(series);
    const years = spec.tenors.get(series) ?? (known.length === 1 ? OVERNIGHT : undefined);
    if (years === undefined && isUsed)
      report(
        ['series', series],
        'is required, since the bank has several series. Give its tenor, such as 1d or 5y',
      );
    return years === undefined ? [] : [[series, years]];
  });
}
