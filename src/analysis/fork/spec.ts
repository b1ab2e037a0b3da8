/** What a what-if asks: a horizon, and variants that each have their own changes. */

import { hash } from 'node:crypto';
import { z } from 'zod';
import type { BankConfig } from '../../core/bank.js';
import { instantIn } from '../../rules/kinds.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Parameters } from '../../rules/parameters/parameters.js';
import { soundSection, type Document } from '../../scenario/document.js';
import { values } from '../../scenario/sources.js';
import { formatInstant, type Instant } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { anyText } from '../../values/fields.js';
import { isValues, toJsonText, type Json, type Values } from '../../values/json.js';
import { bankName, shortText } from '../../values/names.js';
import { readPaths, type Paths } from '../inquiry/paths.js';
import { atFirstTrial, readSeek, type Seek } from '../inquiry/seek.js';
import { after, duration } from './advance.js';
import { NOT_A_SHEET } from './balance-sheet.js';
import { readForkChangesWith, type Changes } from './changes.js';
import type { Outlook } from './outlook.js';
import { review, type Review } from './review.js';

const MAX_VARIANTS = 100;

/** Each is a whole bank. */
const MAX_KEPT = 12;

const FOR_ALL = 'For each variant that does not say';

const forAll = z.record(z.string(), z.unknown()).optional().describe(FOR_ALL);

/** It leaves each value as it was written, so that what it gives can be stored and read again. */
export const Variants = z
  .strictObject({
    title: shortText.optional(),
    for: anyText.optional().describe('How far to run, such as 12m; or give `until`'),
    until: anyText.optional(),
    keep: z.boolean().optional().describe(`Make a bank of each variant, of at most ${MAX_KEPT}`),
    balance_sheet: z
      .union([z.enum(['run_off', 'constant']), z.record(z.string(), z.unknown())], { error: NOT_A_SHEET })
      .optional()
      .describe(`Or growth in percent a year, by product. ${FOR_ALL}`),
    treasury: forAll,
    market: forAll,
    products: forAll,
    pass_through: forAll,
    behaviour: forAll,
    paths: z.unknown().optional().describe(`{ count, volatility, reversion, series, seed }. ${FOR_ALL}`),
    seek: forAll.describe('{ product, key, between, income_difference }, for each variant after the first'),
    variants: z
      .array(z.object({ name: bankName }).catchall(z.unknown()))
      .min(1, 'needs at least one variant')
      .max(MAX_VARIANTS, `has more than the limit of ${MAX_VARIANTS}`)
      .describe('Each has a name, and the keys of a fork. The rest are compared with the first'),
  })
  .superRefine((set, context) => {
    const report = (message: string, ...path: (string | number)[]): void =>
      context.addIssue({ code: 'custom', path, message });
    if ((set.for === undefined) === (set.until === undefined)) report('give one of for and until', 'for');
    if (set.keep && set.variants.length > MAX_KEPT)
      report(`has more than the limit of ${MAX_KEPT} that can be kept as banks`, 'variants');
    for (const key of ['seek', 'paths'] as const)
      if (set.keep && (set[key] ?? set.variants.some((each) => each[key])))
        report(
          `cannot go with ${key}, which is only ever projected. Keep a variant with the value or path that it gives`,
          'keep',
        );
    if (set.variants[0]?.seek || (set.seek && set.variants.length < 2))
      report(
        'seeks a difference from the first variant, so it needs a later one',
        ...(set.seek ? [] : ['variants', 0]),
        'seek',
      );
    for (const { message } of duration.optional().safeParse(set.for).error?.issues ?? [])
      report(message, 'for');
    for (const [index, { name }] of set.variants.entries())
      if (set.variants.findIndex((each) => each.name === name) < index)
        report('is given twice', 'variants', index, 'name');
  });

export type Variants = z.infer<typeof Variants>;

export interface Variant {
  readonly name: string;
  readonly changes: Changes;
  /** What it asks beyond its own figures, if anything. */
  readonly asked?: { readonly seek?: Seek | undefined; readonly paths?: Paths | undefined };
}

export interface WhatIfSpec {
  readonly title: string | undefined;
  readonly until: Instant;
  readonly variants: readonly Variant[];
  /** The same for as long as the horizon and the changes are, with the files that they name. */
  readonly digest: string;
}

/** Throws InvalidInput. Each variant's changes are read later, against its bank. */
export function variantsIn(document: Document): Variants {
  return soundSection(document, [], Variants);
}

/** As of `now`. Throws InvalidInput, also for a horizon that it has passed. */
export async function readSpec(
  document: Document,
  bank: BankConfig,
  now: Instant,
  parameters: Parameters,
): Promise<WhatIfSpec> {
  const given = variantsIn(document);
  const until = horizonOf(bank, document, now);
  const variants: Variant[] = [];
  for (const [index, { name }] of given.variants.entries())
    variants.push({
      name,
      ...(await readVariant(variantIn(document, index), bank, { now, until }, parameters)),
    });
  const digest = hashOf([given.for, given.until, variants.map((each) => essenceOf(each, now))]);
  return { title: given.title, until, variants, digest };
}

async function readVariant(
  document: Document,
  bank: BankConfig,
  { now, until }: { now: Instant; until: Instant },
  parameters: Parameters,
): Promise<Omit<Variant, 'name'>> {
  const seek = document.values.seek ? readSeek(document, bank.currency, parameters, now) : undefined;
  const { seek: _, paths: hasPaths, ...own } = seek ? atFirstTrial(document, seek) : document.values;
  const changes = await readForkChangesWith({ ...document, values: own }, bank, now, parameters);
  if (!seek && !hasPaths) return { changes };
  const series = [
    ...parameters.series(endOf(now)).map(([name]) => name),
    ...changes.market.map((each) => each.series),
  ];
  const paths = hasPaths
    ? await readPaths(document, bank, { now, until, known: [...new Set(series)] })
    : undefined;
  return {
    changes: { ...changes, ...(seek && { sought: { product: seek.product, key: seek.key } }) },
    asked: { seek, paths },
  };
}

/** Throws InvalidInput that has the faults of every variant. */
export function reviewAll(outlook: Outlook, { variants, until }: WhatIfSpec): Review[] {
  const faults: string[] = [];
  const reviews = variants.flatMap(({ name, changes, asked }) => {
    try {
      // Paths must reach someone, and need a cash rate, as any move of their series does.
      const moved = asked?.paths?.series.filter(
        (series) => !changes.market.some((each) => each.series === series),
      );
      const market = [
        ...changes.market,
        ...(moved ?? []).map((series) => ({ series, place: 'paths', shift: 0n })),
      ];
      if (moved?.length) review(outlook, { ...changes, market }, until);
      return review(outlook, changes, until);
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      faults.push(...error.lines.map((line) => `${name}: ${line}`));
      return [];
    }
  });
  if (faults.length > 0) throw new InvalidInput(...faults);
  return reviews;
}

export function hashOf(value: unknown): string {
  return hash('sha256', toJsonText(value));
}

export function horizonOf({ calendar }: BankConfig, document: Document, now: Instant): Instant {
  const isDuration = variantsIn(document).for !== undefined;
  const schema = isDuration
    ? duration.transform((length) => after(calendar, now, length))
    : instantIn(calendar);
  const closesDay = (at: Instant): boolean => calendar.dayOf(at) > calendar.dayOf(now);
  return soundSection(
    document,
    [isDuration ? 'for' : 'until'],
    schema.refine(closesDay, `must reach a day after the bank's clock, ${formatInstant(now)}`),
  );
}

/**
 * A variant without what may differ between two readings of one question: the notes on its files, the places in them,
 * and the clock's instant, at which an account with no date opens.
 */
function essenceOf({ name, changes, asked }: Variant, now: Instant): unknown {
  const accounts = changes.accounts.map((row) => (row.at === now ? { ...row, at: null } : row));
  const market = changes.market.map((each) => ({ ...each, place: null }));
  return [name, { ...changes, accounts, market, notes: null }, ...(asked ? [asked] : [])];
}

/** The keys that a file may give for all, and how deep a variant's own are merged into each. */
const SHARED_DEPTHS = {
  balance_sheet: 1,
  treasury: 1,
  market: 1,
  pass_through: 1,
  products: 2,
  behaviour: 2,
  paths: 0,
  seek: 0,
};

function over(shared: Json, mine: Json | undefined, depth: number): Json {
  if (depth === 0 || !isValues(shared) || !isValues(mine)) return mine === undefined ? shared : mine;
  const merged = Object.entries(shared).map(
    ([key, each]) => [key, over(each, mine[key], depth - 1)] as const,
  );
  return { ...mine, ...Object.fromEntries(merged) };
}

/** How much of a path is there. */
function depthIn(within: Json | undefined, [key, ...rest]: readonly PropertyKey[]): number {
  const isThere = key !== undefined && isValues(within) && Object.hasOwn(within, key);
  return isThere ? 1 + depthIn(within[String(key)], rest) : 0;
}

/** The variant's own keys, over those that the file gives for all. */
function variantIn(document: Document, index: number): Document {
  const { name: _, ...own } = values.parse((document.values.variants as Json[])[index]) as Values;
  const merged = { ...own };
  for (const [key, depth] of Object.entries(SHARED_DEPTHS))
    if (document.values[key]) merged[key] = over(document.values[key], own[key] ?? undefined, depth);
  if (index === 0) delete merged.seek;
  return {
    ...document,
    values: merged,
    placeOf(path) {
      const isShared =
        Object.hasOwn(SHARED_DEPTHS, path[0] ?? '') &&
        depthIn(document.values, path.slice(0, 3)) > depthIn(own, path.slice(0, 3));
      return document.placeOf(isShared ? path : ['variants', index, ...path]);
    },
  };
}
