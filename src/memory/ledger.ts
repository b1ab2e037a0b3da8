/** The ledger of a bank in memory: it sums each day as Postgres does, for the core to close. */

import {
  closeDay,
  NOTHING_BROUGHT_FORWARD,
  type DayClose,
  type DaySums,
  type InterestSums,
  type PositionSums,
  type PostingSums,
} from '../core/ledger/close.js';
import type { Account } from '../core/runner/account.js';
import type { Posting } from '../core/runner/effects.js';
import type { Rulebook } from '../core/runner/facts.js';
import type { Day } from '../values/calendar/day.js';
import { entryOf } from '../values/collections.js';
import type { Accrual } from '../values/money/accrual.js';
import type { Amount } from '../values/money/amount.js';

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

export class MemoryLedger {
  readonly closes: DayClose[] = [];
  /** Today's, by product and then by ledger account. */
  readonly #postings = new Map<string, Map<string, Mutable<PostingSums>>>();
  #accruedIn: Accrual = 0n;
  readonly #balances = new Map<string, Amount>();

  balanceOf(product: string): Amount {
    return this.#balances.get(product) ?? 0n;
  }

  post({ account: { product }, ledgerAccount, amount, interest }: Posting): void {
    this.#balances.set(product, this.balanceOf(product) + amount);
    const ofProduct = entryOf(this.#postings, product, () => new Map<string, Mutable<PostingSums>>());
    const sums = entryOf(ofProduct, ledgerAccount, () => {
      return { product, ledgerAccount, postings: 0, amount: 0n, fromAccruals: 0n };
    });
    sums.postings += 1;
    sums.amount += amount;
    if (interest) sums.fromAccruals += amount;
  }

  bringIn(accrued: Accrual): void {
    this.#accruedIn += accrued;
  }

  /** Sums a day that has ended, given the accounts that have a position for it. Later postings are the next day's. */
  endDay(accounts: readonly Account[]): Omit<DaySums, 'interest'> {
    const positions = new Map<string, Mutable<PositionSums>>();
    for (const { product, balance, arrears, accrued } of accounts) {
      const sums = entryOf(positions, product, () => ({
        product,
        accounts: 0,
        balance: 0n,
        arrears: 0n,
        accrued: 0n,
      }));
      sums.accounts += 1;
      sums.balance += balance;
      sums.arrears += arrears;
      sums.accrued += accrued;
    }
    const postings = [...this.#postings.values()].flatMap((ofProduct) => [...ofProduct.values()]);
    const accruedIn = this.#accruedIn;
    this.#postings.clear();
    this.#accruedIn = 0n;
    return { positions: [...positions.values()], postings, accruedIn };
  }

  /** Closes that day, once the pass has told each of these accounts what it earned. */
  close(rulebook: Rulebook, day: Day, sums: Omit<DaySums, 'interest'>, accounts: readonly Account[]): void {
    const interest = new Map<string, Mutable<InterestSums>>();
    for (const { product, earned } of accounts) {
      const ofProduct = entryOf(interest, product, () => ({ product, paid: 0n, earned: 0n }));
      if (earned !== null && earned > 0n) ofProduct.paid += earned;
      else ofProduct.earned -= earned ?? 0n;
    }
    const before = this.closes.at(-1) ?? NOTHING_BROUGHT_FORWARD;
    this.closes.push(closeDay(rulebook, day, before, { ...sums, interest: [...interest.values()] }));
  }
}
