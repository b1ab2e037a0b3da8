/** Splits a difference in net interest income into volume, mix and rate, with nothing left over. */

import { z } from 'zod';
import type { DayFigures } from '../../core/ledger/income.js';
import { TREASURY } from '../../postgres/exports/report-sheets.js';
import { entryOf, listOf } from '../../values/collections.js';
import { roundAccrual, type Accrual } from '../../values/money/accrual.js';
import { formatAmount, type Amount, type Currency } from '../../values/money/amount.js';
import { abs, divideHalfEven } from '../../values/money/decimal.js';
import { shown } from '../../values/shown.js';

const Parts = z.object({
  volume: shown.amount.describe("From the size of the whole book, at the first bank's mix and rates"),
  mix: shown.amount.describe("From each product's share of the book, at the first bank's rates"),
  rate: shown.amount.describe('From the rates, on its own balances'),
});

export const BRIDGE_PARTS = Parts.keyof().options;

export const Bridge = Parts.extend({
  products: z
    .array(Parts.extend({ product: z.string() }))
    .describe('In order of name, and then the treasury'),
});

export type Bridge = z.infer<typeof Bridge>;

interface Line {
  readonly balance: Amount;
  readonly income: Accrual;
}

const NO_LINE: Line = { balance: 0n, income: 0n };

/** Sums over days, as accruals. */
class Sums {
  base = 0n;
  own = 0n;
  volume = 0n;
  mix = 0n;
}

/** By product. The treasury's has no name. */
export type Split = ReadonlyMap<string | null, Sums>;

/** Both have the same days, in order. Each is split by itself, so rates that move over time are not taken for mix. */
export function splitOf(base: readonly DayFigures[], own: readonly DayFigures[]): Split {
  const lines = new Map<string | null, Sums>();
  for (const [index, before] of base.entries()) {
    const after = own[index] as DayFigures;
    const [was, is, sizeWas, sizeIs] = [linesOf(before), linesOf(after), sizeOf(before), sizeOf(after)];
    for (const name of new Set([...was.keys(), ...is.keys()])) {
      const [old, now] = [was.get(name) ?? NO_LINE, is.get(name) ?? NO_LINE];
      // Where the first bank has no balance it has no rate either, so the other's own stands in.
      const atOldRate =
        old.balance === 0n
          ? (now.balance === 0n ? old : now).income
          : scaled(old.income, now.balance, old.balance);
      const volume = (sizeWas === 0n ? atOldRate : scaled(old.income, sizeIs, sizeWas)) - old.income;
      const sums = entryOf(lines, name, () => new Sums());
      sums.base += old.income;
      sums.own += now.income;
      sums.volume += volume;
      sums.mix += atOldRate - old.income - volume;
    }
  }
  return lines;
}

/** Of several spans of days together. */
export function bridgeOf(currency: Currency, splits: readonly Split[]): Bridge {
  const lines = new Map<string | null, Sums[]>();
  for (const split of splits) for (const [name, sums] of split) listOf(lines, name).push(sums);
  const names = [...[...lines.keys()].filter((name) => name !== null).sort(), null];
  return {
    ...partsOf(currency, [...lines.values()].flat()),
    products: names.map((name) => ({
      product: name ?? TREASURY,
      ...partsOf(currency, lines.get(name) ?? []),
    })),
  };
}

/** The difference is of the two incomes as they are shown, so the rate takes what rounding leaves. */
function partsOf(currency: Currency, lines: readonly Sums[]): z.infer<typeof Parts> {
  const [base = 0n, own = 0n, volume = 0n, mix = 0n] = (['base', 'own', 'volume', 'mix'] as const).map(
    (key) =>
      roundAccrual(
        lines.reduce((sum, each) => sum + each[key], 0n),
        'half_even',
      ),
  );
  const text = (amount: Amount): string => formatAmount(amount, currency);
  return { volume: text(volume), mix: text(mix), rate: text(own - base - volume - mix) };
}

/** The treasury's has no name. */
function linesOf({ products, netCash, treasuryInterest }: DayFigures): Map<string | null, Line> {
  const lines = new Map<string | null, Line>([[null, { balance: netCash, income: treasuryInterest }]]);
  for (const { product, balance, earned, paid } of products)
    lines.set(product, { balance, income: earned - paid });
  return lines;
}

function sizeOf({ products }: DayFigures): Amount {
  return products.reduce((sum, { balance }) => sum + abs(balance), 0n);
}

function scaled(income: Accrual, to: Amount, from: Amount): Accrual {
  return to === from ? income : divideHalfEven(income * to, from);
}
