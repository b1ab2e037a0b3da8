/** Banks or variants side by side over the days that all of them have closed. It is plain JSON, so it can be stored and shown later. */

import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import {
  IncomeFigures,
  incomeOf,
  type DayFigures,
  type Income,
  type IncomeQuery,
  type IncomeSpan,
} from '../../core/ledger/income.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { cycleStart } from '../../values/calendar/cycle.js';
import { addMonths, formatDay, formatInstant, parseDay, type Day } from '../../values/calendar/day.js';
import { entryOf } from '../../values/collections.js';
import { InvalidInput } from '../../values/errors.js';
import { formatAmount } from '../../values/money/amount.js';
import { parseDecimal } from '../../values/money/decimal.js';
import { shown } from '../../values/shown.js';
import { BalanceSheet, Reached } from '../fork/origin.js';
import { PathsAnswer, SeekAnswer } from '../inquiry/answers.js';
import { Bridge, bridgeOf, splitOf, type Split } from './bridge.js';
import { notesOn } from './notes.js';
import { sideOf, type Refused, type Side } from './side.js';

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
  bridge: Bridge.optional().describe(
    'The difference in net interest income, split. Absent where there is no difference',
  ),
});

export type Span = z.infer<typeof Span>;

const RefusedRows = z.object({
  kind: z.string(),
  reason: z.string(),
  own: z.boolean().describe("They are among the variant's own accounts and payments"),
  count: z.int(),
  amount: shown.amount,
  example: z.string(),
});

const Compared = Span.extend({
  bank: z.string(),
  label: z.string(),
  currency: z.string(),
  balance_sheet: BalanceSheet,
  fork: z
    .object({
      source: z.string(),
      at: shown.instant,
      changes: z.array(z.string()),
      reached: Reached.nullable().default(null).describe('Whose terms follow what it changed'),
    })
    .nullable(),
  refusals: z.array(RefusedRows).default([]),
  seek: SeekAnswer.optional().describe('Over the whole what-if, against its first variant'),
  paths: PathsAnswer.optional().describe('Over the whole what-if'),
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

export interface CompareOptions extends Pick<IncomeQuery, 'from' | 'to'> {
  readonly title?: string | undefined;
  /** In place of the banks' names. */
  readonly labels?: readonly string[];
}

/** Throws InvalidInput. */
export function checkCompared({ length }: readonly unknown[]): void {
  if (length === 0 || length > MAX_COMPARED)
    throw new InvalidInput(`bank: compare from 1 to ${MAX_COMPARED}`);
}

export async function compareBanks(
  banks: readonly Bank[],
  options: CompareOptions = {},
): Promise<Comparison> {
  checkCompared(banks);
  const sides: Side[] = [];
  for (const bank of banks) sides.push(await sideOf(bank));
  return compareSides(sides, options);
}

export function compareSides(sides: readonly Side[], options: CompareOptions = {}): Comparison {
  const [first] = sides as [Side];
  const { shared: days, sides: within } = narrowed(sides, options);
  const incomes = within.map((side) => incomeOf(side, side.days, days));
  const base = incomes[0] as Income;
  const baseCloses = byMonth(first, days);
  const products = [
    ...new Set(incomes.flatMap((each) => each.products.map(({ product }) => product))),
  ].sort();
  const compared = sides.map((bank, index): Compared => {
    const income = incomes[index] as Income;
    const isComparable = index > 0 && isDeepStrictEqual(bank.currency, first.currency);
    const splits = isComparable
      ? byMonth(bank, days).map((own, month) => splitOf(baseCloses[month] ?? [], own))
      : [];
    const beside = (own: IncomeSpan, other: IncomeSpan | undefined, split: readonly Split[]): Span => ({
      ...spanOf(bank, products, own, isComparable ? other : undefined),
      ...(isComparable && { bridge: bridgeOf(bank.currency, split) }),
    });
    const { origin } = bank;
    return {
      bank: bank.name,
      label: options.labels?.[index] ?? bank.name,
      currency: bank.currency.code,
      balance_sheet: bank.balanceSheet,
      fork: origin
        ? {
            source: origin.source,
            at: formatInstant(origin.at),
            changes: origin.changes,
            reached: origin.reached ?? null,
          }
        : null,
      refusals: refusalsOf(bank, days),
      ...bank.answers,
      ...beside(income, base, splits),
      months: income.periods.map((each, place) => ({
        month: each.period,
        ...beside(each, base.periods[place], splits.slice(place, place + 1)),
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
  return { ...frame, notes: notesOn(days, months, compared, within), banks: compared };
}

function byMonth(side: Side, { from, to }: { from: Day; to: Day }): DayFigures[][] {
  const months = new Map<Day, DayFigures[]>();
  for (const close of side.days)
    if (close.day >= from && close.day <= to)
      entryOf(months, cycleStart('monthly', close.day), () => []).push(close);
  return [...months.values()];
}

/** `closing_balance` and `average_balance` in a total are net: deposits less loans. */
function spanOf(
  { currency }: Side,
  products: readonly string[],
  own: IncomeSpan,
  base: IncomeSpan | undefined,
): Span {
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

function refusalsOf(
  { refusals, currency }: Side,
  { from, to }: { from: Day; to: Day },
): Compared['refusals'] {
  const groups = new Map<string, Refused[]>();
  for (const each of refusals.filter(({ day }) => day >= from && day <= to).sort((a, b) => a.day - b.day))
    entryOf(groups, `${each.isOwn ? 0 : 1} ${each.kind} ${each.reason}`, () => []).push(each);
  return [...groups.keys()].sort().map((key) => {
    const group = groups.get(key) as [Refused];
    const [{ kind, reason, isOwn: own, example }] = group;
    const amount = formatAmount(
      group.reduce((sum, each) => sum + each.amount, 0n),
      currency,
    );
    return { kind, reason, own, count: group.reduce((sum, each) => sum + each.count, 0), amount, example };
  });
}

/** Whether a variant's own accounts or payments were refused, so that its figures are not of what was asked. */
export function refusedOwnRows({ banks }: Comparison): boolean {
  return banks.some(({ refusals }) => refusals.some(({ own }) => own));
}

/** Each side with only the days that were asked for, and the days that all of them then have. */
function narrowed(
  whole: readonly Side[],
  { from: first = -Infinity, to: last = Infinity }: IncomeQuery,
): { shared: { from: Day; to: Day }; sides: Side[] } {
  if (last < first) throw new InvalidInput('to: is before from');
  const sides = whole.map((side) => ({
    ...side,
    days: side.days.filter(({ day }) => day >= first && day <= last),
  }));
  const from = Math.max(...sides.map(({ days }) => days[0]?.day ?? Infinity));
  const to = Math.min(...sides.map(({ days }) => days.at(-1)?.day ?? -Infinity));
  if (from <= to) return { shared: { from, to }, sides };
  const isNarrowed = first !== -Infinity || last !== Infinity;
  throw new InvalidInput(
    isNarrowed
      ? 'These banks have closed no day in common within the from and to that were given. Their closed days are:'
      : 'These banks have closed no day in common. A fork starts where its source stood: advance each past that day.',
    ...whole.map(({ name, days }) => {
      const ends = [days[0], days.at(-1)].flatMap((each) => (each ? formatDay(each.day) : []));
      return `${name}: ${ends.join(' to ') || 'no closed days'}`;
    }),
  );
}
