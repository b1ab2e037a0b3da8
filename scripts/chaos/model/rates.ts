import type { Calendar } from './calendar.js';
import { Fraction } from './fraction.js';
import type { Book, Product } from './terms.js';

/** The market, and the rates that follow it. Told of each change as time reaches it. */
export class Rates {
  readonly #book: Book;
  readonly #calendar: Calendar;
  readonly #base: { readonly at: number; readonly rate: Fraction }[] = [];
  readonly #set = new Map<string, string>();

  constructor(book: Book, calendar: Calendar) {
    this.#calendar = calendar;
    this.#book = book;
  }

  publish(at: number, rate: string): void {
    if (this.#base.at(-1)?.at === at) this.#base.pop();
    this.#base.push({ at, rate: Fraction.of(rate) });
  }

  set(product: string, rate: string): void {
    this.#set.set(product, rate);
  }

  /** Percent a year. */
  of(product: string, now: number): Fraction {
    return this.#resolve(this.#set.get(product) ?? this.#book.products[product]?.rate ?? '0', now);
  }

  #resolve(rate: Product['rate'], now: number): Fraction {
    if (typeof rate === 'string') return Fraction.of(rate);
    const { tracks, share = '100', spread = '0', rises_after_days = 0 } = rate;
    const policy = this.#book.policy[tracks];
    const source = policy ? this.#resolve(policy, now) : this.#lowest(rises_after_days, now);
    const exact = source.times(BigInt(share), 100n).plus(Fraction.of(spread));
    return new Fraction(exact.times(1_000_000n).halfEven(), 1_000_000n);
  }

  #lowest(days: number, now: number): Fraction {
    const inForce = this.#base.findLastIndex(({ at }) => this.#calendar.daysAfter(at, days) <= now);
    return this.#base
      .slice(Math.max(inForce, 0))
      .map(({ rate }) => rate)
      .reduce((lowest, rate) => (rate.isBelow(lowest) ? rate : lowest));
  }
}
