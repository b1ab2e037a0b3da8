/** The daily totals of some accounts. Those of a variant's parts add up to its closes. */

import type { BankConfig } from '../../core/bank.js';
import { closeDay, type BroughtForward } from '../../core/ledger/close.js';
import type { DayFigures } from '../../core/ledger/income.js';
import type { Rulebook } from '../../core/runner/facts.js';
import type { DayChange } from '../../memory/catch-up.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { compareBytes, entryOf } from '../../values/collections.js';
import type { Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';

type Figures = DayFigures['products'][number];

/** The rows of one kind that were refused for one reason on one day. */
export interface Refusals {
  readonly day: Day;
  readonly kind: string;
  readonly code: string;
  /** They are among the variant's own `accounts` or `payments`. */
  readonly own: boolean;
  readonly count: number;
  /** Without their signs. */
  readonly amount: Amount;
  /** The message that sorts first. */
  readonly example: string;
}

/** One product's figures for each day, from the first that it has any. */
interface Series {
  first: number;
  readonly balance: Amount[];
  readonly arrears: Amount[];
  readonly paid: Accrual[];
  readonly earned: Accrual[];
}

const MEASURES = ['balance', 'arrears', 'paid', 'earned'] as const;

/** As plain data. Each list begins at the projection's first day. */
export interface StoredTotals {
  readonly cash: Amount[];
  readonly products: Map<string, Series>;
  readonly refusals: Map<string, Refusals>;
}

export class Totals {
  readonly stored: StoredTotals;
  readonly #start: Day;
  readonly #days: number;

  /** Of the days that have closed by `until`. */
  constructor({ start, calendar }: BankConfig, until: Instant) {
    this.#start = start;
    this.#days = calendar.dayOf(until) - start;
    this.stored = { cash: this.#zeros(), products: new Map(), refusals: new Map() };
  }

  add({ day, cash, products }: DayChange): void {
    const index = day - this.#start;
    if (index < 0 || index >= this.#days) return;
    addAt(this.stored.cash, index, cash);
    for (const figures of products) {
      const series = this.#seriesOf(figures.product, index);
      for (const measure of MEASURES) addAt(series[measure], index, figures[measure]);
    }
  }

  addRefusals(more: Refusals): void {
    const key = [more.day, more.kind, more.code, more.own].join(' ');
    const known = this.stored.refusals.get(key);
    const example = known && compareBytes(known.example, more.example) < 0 ? known.example : more.example;
    const [count, amount] = [more.count + (known?.count ?? 0), more.amount + (known?.amount ?? 0n)];
    this.stored.refusals.set(key, { ...more, count, amount, example });
  }

  addAll({ cash, products, refusals }: StoredTotals): void {
    cash.forEach((amount, index) => addAt(this.stored.cash, index, amount));
    for (const [product, more] of products) {
      const series = this.#seriesOf(product, more.first);
      for (const measure of MEASURES)
        more[measure].forEach((amount, index) => addAt(series[measure], index, amount));
    }
    for (const each of refusals.values()) this.addRefusals(each);
  }

  balanceOn(day: Day, product: string): Amount {
    return this.stored.products.get(product)?.balance[day - this.#start] ?? 0n;
  }

  get changes(): DayChange[] {
    return this.stored.cash.map((cash, index) => ({
      day: this.#start + index,
      cash,
      products: [...this.stored.products]
        .filter(([, { first }]) => first <= index)
        .map(([product, series]) => figuresAt(product, series, index)),
    }));
  }

  /** For the totals of a whole bank, whose treasury earns on the cash of all its accounts together. */
  close(rulebook: Rulebook, broughtForward: BroughtForward): DayFigures[] {
    let before = broughtForward;
    return this.changes.map(({ cash, products: figures }, index) => {
      const brought = { ...before, netCash: before.netCash + cash };
      const close = closeDay(rulebook, this.#start + index, brought, {
        positions: figures.map((each) => ({ ...each, accounts: 0, accrued: 0n })),
        interest: figures,
        postings: [],
        accruedIn: 0n,
      });
      before = close;
      const { day, netCash, cashRate, treasuryInterest } = close;
      const products = close.products
        .map(({ product, balance, arrears, paid, earned }) => ({ product, balance, arrears, paid, earned }))
        .sort((a, b) => compareBytes(a.product, b.product));
      return { day, netCash, cashRate, treasuryInterest, products };
    });
  }

  #seriesOf(product: string, index: number): Series {
    const series = entryOf(this.stored.products, product, () => {
      return {
        first: index,
        balance: this.#zeros(),
        arrears: this.#zeros(),
        paid: this.#zeros(),
        earned: this.#zeros(),
      };
    });
    series.first = Math.min(series.first, index);
    return series;
  }

  #zeros(): bigint[] {
    return Array.from({ length: this.#days }, () => 0n);
  }
}

function addAt(list: bigint[], index: number, amount: bigint): void {
  if (amount !== 0n) list[index] = (list[index] ?? 0n) + amount;
}

function figuresAt(product: string, { balance, arrears, paid, earned }: Series, index: number): Figures {
  const at = <Figure extends bigint>(list: readonly Figure[]): Figure => list[index] as Figure;
  return { product, balance: at(balance), arrears: at(arrears), paid: at(paid), earned: at(earned) };
}
