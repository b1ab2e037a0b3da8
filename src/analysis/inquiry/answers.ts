/** What a variant's `seek` and `paths` come to, as a comparison shows it. */

import { z } from 'zod';
import { shown } from '../../values/shown.js';
import { counted, grouped } from '../../values/wording.js';

export const SeekAnswer = z.object({
  product: z.string(),
  key: z.string(),
  between: z.array(z.string()),
  income_difference: shown.amount.describe('As it was asked'),
  value: z.string().nullable().describe('Null where there is no answer in the range'),
  shown: z
    .string()
    .describe("The value that the variant's figures are of: the answer, or else the nearer end"),
  difference: shown.amount.describe('What that value gives'),
  at_ends: z.array(shown.amount).describe('The difference at each end of the range'),
  runs: z.int(),
});

export type SeekAnswer = z.infer<typeof SeekAnswer>;

export const PERCENTILES = [1, 5, 50, 95, 99] as const;

const spreadOf = (
  figure: z.ZodString,
): z.ZodObject<Record<'mean' | `p${(typeof PERCENTILES)[number]}`, z.ZodString>> =>
  z.object({ mean: figure, p1: figure, p5: figure, p50: figure, p95: figure, p99: figure });

const Spread = spreadOf(shown.amount);

export type Spread = z.infer<typeof Spread>;

export const SPREAD = [
  ['mean', 'Mean'],
  ['p1', '1st percentile'],
  ['p5', '5th percentile'],
  ['p50', 'Median'],
  ['p95', '95th percentile'],
  ['p99', '99th percentile'],
] as const;

export const PathsAnswer = z.object({
  count: z.int(),
  series: z.array(z.string()),
  drawn: z
    .object({ volatility: z.string(), reversion: z.string(), seed: z.number() })
    .nullable()
    .describe('Null for paths from a file'),
  from: shown.day,
  to: shown.day.describe('Included'),
  base: shown.amount.describe('Net interest income on the base path'),
  income: Spread.describe(
    'Each percentile is an exact run of the whole book, on the path that the pooled book put there',
  ),
  months: z
    .array(
      z.object({
        month: z.string(),
        base: shown.amount,
        income: Spread,
        running: Spread.describe('The difference from the base path so far'),
        rate: spreadOf(shown.rate).describe("Of the first series, at the month's end"),
      }),
    )
    .describe('For a fan chart, from the pooled book'),
  pooling: z.object({
    accounts: z.int(),
    pooled_into: z.int(),
    error_percent: z
      .string()
      .nullable()
      .describe("The largest error at a tail, as a percent of that tail's exact difference"),
    checks: z.array(
      z.object({
        percentile: z.int(),
        path: z.string(),
        pooled: shown.amount.describe('The difference from the base path'),
        exact: shown.amount,
      }),
    ),
  }),
});

export type PathsAnswer = z.infer<typeof PathsAnswer>;

export interface Answers {
  readonly seek?: SeekAnswer | undefined;
  readonly paths?: PathsAnswer | undefined;
}

export function wordSeek(label: string, seek: SeekAnswer): string {
  const { product, key, between, income_difference: wanted, value, difference, at_ends: ends } = seek;
  if (value === null)
    return (
      `In ${label}, there is no answer between ${between.join(' and ')}: those give a difference of ` +
      `${ends.map((each) => grouped(each)).join(' and ')}, and ${grouped(wanted)} is outside that. ` +
      `Its figures are with ${product} ${key} at ${seek.shown}.`
    );
  const near = difference === wanted ? '' : `, the nearest that it comes to ${grouped(wanted)}`;
  const negative = key.endsWith('rate') && value.startsWith('-') ? ' That rate is below zero.' : '';
  return `In ${label}, ${product} ${key} at ${value} gives a difference of ${grouped(difference)}${near}.${negative}`;
}

export function wordPaths(label: string, { count, series, drawn, pooling }: PathsAnswer): string {
  const how = drawn
    ? `are drawn with a volatility of ${drawn.volatility}, reversion of ${drawn.reversion} and seed ${drawn.seed}`
    : 'are from a file';
  const error =
    pooling.error_percent === null
      ? 'The exact runs of the tails do not differ from the base path, so there is no pooling error to give'
      : `Against exact runs, the pooling error at the tails is at most ${pooling.error_percent}% of their difference from the base path`;
  return (
    `In ${label}, the ${counted(count, 'path')} of ${series.join(' and ')} ${how}, and ran on ` +
    `${counted(pooling.accounts, 'account')} pooled into ${grouped(String(pooling.pooled_into))}. ${error}.`
  );
}
