/** Banks side by side over the days that all of them have closed. It is plain JSON, so it can be stored and shown later. */

import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import {
  IncomeFigures,
  type Income,
  type IncomeQuestion,
  type IncomeSpan,
} from '../../core/ledger/income.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { readIncome } from '../../postgres/ledger/income.js';
import { addMonths, formatInstant, parseDay, type Day } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { formatAmount } from '../../values/money/amount.js';
import { parseDecimal } from '../../values/money/decimal.js';
import { shown } from '../../values/shown.js';
import { BalanceSheet, balanceSheetOf, originOf } from '../fork/origin.js';

export const MAX_COMPARED = 12;

const Amounts = IncomeFigures.omit({ margin: true });

export type Measure = keyof z.infer<typeof Amounts>;

export const MEASURES = Amounts.keyof().options;

const Figures = IncomeFigures.extend({
  difference: Amounts.nullable().describe('From the first bank. Null for that one, and for another currency'),
});

export type Figures = z.infer<typeof Figures>;

const Span = z.object({
  products: z.array(Figures.extend({ product: z.string() })).describe('The same ones for every bank'),
  total: Figures.describe('With the treasury'),
});

export type Span = z.infer<typeof Span>;

const Compared = Span.extend({
  bank: z.string(),
  label: z.string(),
  currency: z.string(),
  balance_sheet: BalanceSheet,
  fork: z.object({ source: z.string(), at: shown.instant, changes: z.array(z.string()) }).nullable(),
  months: z.array(Span.extend({ month: z.string() })),
});

export type Compared = z.infer<typeof Compared>;

export const Comparison = z
  .object({
    title: z.string(),
    from: shown.day,
    to: shown.day.describe('Included'),
    months: z.array(z.object({ month: z.string(), days: z.int(), partial: z.boolean() })),
    notes: z.array(z.string()),
    banks: z.array(Compared),
  })
  .meta({ id: 'Comparison' });

export type Comparison = z.infer<typeof Comparison>;

export interface CompareOptions extends Pick<IncomeQuestion, 'from' | 'to'> {
  readonly title?: string | undefined;
  /** In place of the banks' names. */
  readonly labels?: readonly string[];
}

export async function compareBanks(
  banks: readonly Bank[],
  options: CompareOptions = {},
): Promise<Comparison> {
  const [first] = banks;
  if (!first || banks.length > MAX_COMPARED)
    throw new InvalidInput(`Compare from 1 to ${MAX_COMPARED} banks`);
  const whole = await readAll(banks, options);
  const days = sharedDays(whole);
  const incomes = await readAll(banks, days);
  const base = incomes[0] as Income;
  const products = [
    ...new Set(incomes.flatMap((each) => each.products.map(({ product }) => product))),
  ].sort();
  const compared = banks.map((bank, index): Compared => {
    const income = incomes[index] as Income;
    const isComparable = index > 0 && isDeepStrictEqual(bank.currency, first.currency);
    const beside = (own: IncomeSpan, other?: IncomeSpan): Span =>
      spanOf(bank, products, own, isComparable ? other : undefined);
    const origin = originOf(bank);
    return {
      bank: bank.name,
      label: options.labels?.[index] ?? bank.name,
      currency: bank.currency.code,
      balance_sheet: balanceSheetOf(bank),
      fork: origin ? { source: origin.source, at: formatInstant(origin.at), changes: origin.changes } : null,
      ...beside(income, base),
      months: income.periods.map((each, place) => ({
        month: each.period,
        ...beside(each, base.periods[place]),
      })),
    };
  });
  const months = base.periods.map(({ period, days: count }) => {
    const start = parseDay(`${period}-01`);
    return { month: period, days: count, partial: count < addMonths(start, 1) - start };
  });
  const frame = {
    title: options.title ?? 'Net interest income compared',
    from: base.from ?? '',
    to: base.to ?? '',
    months,
  };
  return { ...frame, notes: notesOn(frame, compared, whole), banks: compared };
}

/** `closing_balance` and `average_balance` in a total are net: deposits less loans. */
function spanOf(
  bank: Bank,
  products: readonly string[],
  own: IncomeSpan,
  base: IncomeSpan | undefined,
): Span {
  const { currency } = bank;
  const amounts = (of: (measure: Measure) => bigint): z.infer<typeof Amounts> =>
    Amounts.parse(
      Object.fromEntries(MEASURES.map((measure) => [measure, formatAmount(of(measure), currency)])),
    );
  const minor = (figures: IncomeFigures | undefined, measure: Measure): bigint =>
    parseDecimal(figures?.[measure] ?? '0', currency.decimals);
  const beside = (mine: IncomeFigures | undefined, theirs: IncomeFigures | undefined): Figures => ({
    ...amounts((measure) => minor(mine, measure)),
    margin: mine?.margin ?? null,
    difference: base ? amounts((measure) => minor(mine, measure) - minor(theirs, measure)) : null,
  });
  const [mine, theirs] = [own, base].map(
    (span) => new Map(span?.products.map((each) => [each.product, each])),
  );
  return {
    products: products.map((product) => ({ product, ...beside(mine?.get(product), theirs?.get(product)) })),
    total: beside(own.total, base?.total),
  };
}

async function readAll(banks: readonly Bank[], { from, to }: IncomeQuestion): Promise<Income[]> {
  const incomes: Income[] = [];
  for (const bank of banks) incomes.push(await readIncome(bank, { from, to }));
  return incomes;
}

function sharedDays(incomes: readonly Income[]): { from: Day; to: Day } {
  const from = Math.max(...incomes.map((each) => (each.from === null ? Infinity : parseDay(each.from))));
  const to = Math.min(...incomes.map((each) => (each.to === null ? -Infinity : parseDay(each.to))));
  if (from <= to) return { from, to };
  throw new InvalidInput(
    'These banks have closed no day in common. A fork starts where its source stood: advance each past that day.',
    ...incomes.map(
      ({ bank, from: first, to: last }) =>
        `${bank}: ${first === null ? 'no closed days' : `${first} to ${last}`}`,
    ),
  );
}

function notesOn(
  { from, to, months }: Pick<Comparison, 'from' | 'to' | 'months'>,
  banks: readonly Compared[],
  whole: readonly Income[],
): string[] {
  const [first] = banks as [Compared];
  const longer = banks.filter((_, index) => whole[index]?.from !== from || whole[index]?.to !== to);
  return [
    ...months
      .filter(({ partial }) => partial)
      .map(
        ({ month, days }) =>
          `${month} is a partial month: ${days} of its days ${days === 1 ? 'is' : 'are'} counted.`,
      ),
    ...(longer.length > 0
      ? [
          `Only the days that every bank has closed are counted. There are more in: ${longer.map(({ label }) => label).join(', ')}.`,
        ]
      : []),
    ...banks
      .filter(({ total }, index) => index > 0 && total.difference === null)
      .map(({ label, currency }) =>
        currency === first.currency
          ? `${label} and ${first.label} give ${currency} different decimals, so no difference is given.`
          : `${label} is in ${currency} and ${first.label} in ${first.currency}, so no difference is given.`,
      ),
    ...(banks.some((each) => each.balance_sheet !== first.balance_sheet)
      ? ['Some balance sheets are constant and some run off, which is part of the difference.']
      : []),
  ];
}
