/** The finished risk pack. It is plain JSON, so it can be stored and shown later. Every amount is positive for the bank. */

import { z } from 'zod';
import { shown } from '../../values/shown.js';

export const SHOCKS = [
  'parallel_up',
  'parallel_down',
  'steepener',
  'flattener',
  'short_up',
  'short_down',
] as const;

export type Shock = (typeof SHOCKS)[number];

/** The base, and then the six shocks. */
export const CASES = ['base', ...SHOCKS] as const;

export type Case = (typeof CASES)[number];

/** Where some accounts stand: on the balance sheet, or as one leg of a swap. */
export const SIDES = ['asset', 'liability', 'receives', 'pays'] as const;

export type Side = (typeof SIDES)[number];

const amount = shown.amount.describe('Positive for the bank');

const ByCase = z.record(z.enum(CASES), amount).meta({ id: 'RiskFigures' });

export type ByCase = z.infer<typeof ByCase>;

const Figures = z.object({
  eve: ByCase.describe('Economic value'),
  eve_change: ByCase.describe('Each less the base'),
  income: ByCase.describe('Net interest income over 12 months, on a constant balance sheet'),
  income_change: ByCase.describe('Each less the base'),
});

const Bucket = z
  .object({
    bucket: z.string().describe('Such as overnight, 1m-3m or over-20y'),
    until: shown.day.nullable().describe('Its last day'),
    cash: amount.describe("The bank's net cash, in the first bucket"),
    assets: amount,
    liabilities: amount,
    swaps: amount.describe('The notionals of the legs that it receives, less those that it pays'),
    net: amount.describe('Those four together: principal alone'),
    cumulative: amount,
    interest: amount.describe('The interest that flows in this bucket, which is no part of net'),
    products: z.array(
      z.object({ product: z.string(), side: z.enum(SIDES), principal: amount, interest: amount }),
    ),
  })
  .meta({ id: 'RiskBucket' });

export type Bucket = z.infer<typeof Bucket>;

const Outlier = z.object({
  shock: z.enum(SHOCKS).nullable().describe('The one with the worst loss. Null if none loses'),
  loss: shown.amount.describe('Zero or more'),
  percent: shown.rate.describe('Of tier 1 capital'),
  limit: shown.rate,
  is_outlier: z.boolean(),
});

export type Outlier = z.infer<typeof Outlier>;

const Assumption = z.object({
  product: z.string().nullable().describe('Null for the whole bank'),
  key: z.string().describe('The key of the risk file that decides it, or else what it is about'),
  text: z.string().describe('One or two sentences'),
  brief: z.string().describe('For a default: a few words, to show beside the figures that rest on it'),
  is_default: z.boolean().describe('The file did not say'),
  affects: z.array(z.enum(['eve', 'gap', 'ladder', 'income'])),
});

export type Assumption = z.infer<typeof Assumption>;

const ProductRisk = Figures.extend({
  product: z.string(),
  accounts: z.int(),
  balance: amount,
  defaults: z
    .array(z.string())
    .describe('A few words for each default that its figures rest on, to show beside them'),
});

export type ProductRisk = z.infer<typeof ProductRisk>;

const Bridge = z.object({ volume: amount, mix: amount, rate: amount });

export const RiskPack = z
  .object({
    name: z.string(),
    title: z.string(),
    source: z.string().describe('The bank, or the scenario that was run in memory'),
    currency: z.string(),
    as_of: shown.day,
    at: shown.instant.describe("The source's clock"),
    curve: z.object({
      source: z.string().nullable().describe('Its file, if it came from one'),
      date: shown.day.nullable().describe('Of the row that was used, where the file has dates'),
      points: z.array(z.object({ years: z.number(), rate: z.number() })),
    }),
    shocks: z
      .object({ parallel: z.number(), short: z.number(), long: z.number() })
      .describe('Their sizes, in percentage points'),
    floor: z.enum(['none', 'eu', 'pra']),
    balance_sheet: z.object({ cash: amount, assets: amount, liabilities: amount, net: amount }),
    ...Figures.shape,
    outliers: z
      .object({ tier_1: shown.amount, eve: Outlier, income: Outlier })
      .nullable()
      .describe('Null without tier_1'),
    products: z.array(ProductRisk).describe('With the treasury, they add up to the totals'),
    treasury: Figures.describe("The bank's net cash"),
    months: z
      .array(z.object({ month: z.string(), income: ByCase }))
      .describe('The first and last may be parts'),
    bridge: z
      .array(
        Bridge.extend({
          shock: z.enum(SHOCKS),
          products: z.array(Bridge.extend({ product: z.string() })),
        }),
      )
      .describe("Each shock's income_change, split with nothing left over"),
    gap: z.array(Bucket).describe("By when rates can next change, in the base case, in Basel's 19 buckets"),
    ladder: z.array(Bucket).describe('By when the contracts repay, in the same buckets'),
    assumptions: z.array(Assumption),
    refusals: z
      .array(
        z.object({
          case: z.enum(CASES),
          kind: z.string(),
          reason: z.string(),
          count: z.int(),
          amount: shown.amount,
          example: z.string(),
        }),
      )
      .describe('What the rules refused while income was projected'),
    notes: z.array(z.string()).describe('What a reader should be warned of'),
  })
  .meta({ id: 'RiskPack' });

export type RiskPack = z.infer<typeof RiskPack>;
