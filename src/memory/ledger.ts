/** The ledger of a bank in memory: it sums each day as Postgres does, for the core to close. */

import {
  closeDay,
  NOTHING_BROUGHT_FORWARD,
  type DayClose,
  type DaySums,
  type InterestSums,
  type PostingSums,
} from '../core/ledger/close.js';
import type { Account } from '../core/runner/account.js';
import type { Posting } from '../core/runner/effects.js';
import type { Rulebook } from '../core/runner/facts.js';
import type { Correction } from '../core/batch/value-dates/correction.js';
import type { Day } from '../values/calendar/day.js';
import { listOf } from '../values/collections.js';
import type { Accrual } from '../values/money/accrual.js';
import type { Amount } from '../values/money/amount.js';

/** Today's postings between a product and a ledger account. */
interface Booked {
  readonly ledgerAccount: string;
  postings: number;
  interest: Amount;
  other: Amount;
}

export class MemoryLedger {
  /** The ledger accounts that anything has been posted against. */
  readonly used = new Set<string>();
  readonly closes: DayClose[] = [];
  /** Told of each posting, for whoever wants them from a bank that does not keep them. */
  watch: ((posting: Posting) => void) | undefined;
  /** By product. */
  readonly #booked = new Map<string, Booked[]>();
  #latest: { readonly product: string; readonly booked: Booked[] } | undefined;
  /** As today began. */
  readonly #balances = new Map<string, Amount>();
  #accruedIn: Accrual = 0n;
  readonly #corrections: InterestSums[] = [];

  balanceOf(product: string): Amount {
    const booked = this.#booked.get(product) ?? [];
    return booked.reduce(
      (sum, { interest, other }) => sum + interest + other,
      this.#balances.get(product) ?? 0n,
    );
  }

  post(posting: Posting): void {
    const { account, ledgerAccount, amount, interest } = posting;
    this.watch?.(posting);
    const booked = this.#bookedTo(account.product, ledgerAccount);
    booked.postings += 1;
    if (interest) booked.interest += amount;
    else booked.other += amount;
  }

  /** For accounts that a restored bank starts with. Its net cash starts from zero. */
  bringForward(accounts: readonly Account[]): void {
    for (const { product, balance } of accounts)
      this.#balances.set(product, (this.#balances.get(product) ?? 0n) + balance);
  }

  bringIn(accrued: Accrual): void {
    this.#accruedIn += accrued;
  }

  correct({ account: { product }, paid, earned }: Correction): void {
    this.#corrections.push({ product, paid, earned });
  }

  /** Sums the postings of a day that has ended. Later ones are the next day's. */
  endDay(): Pick<DaySums, 'postings' | 'accruedIn' | 'corrections'> {
    const sums: PostingSums[] = [];
    for (const [product, booked] of this.#booked) {
      this.#balances.set(product, this.balanceOf(product));
      for (const { ledgerAccount, postings, interest, other } of booked)
        sums.push({ product, ledgerAccount, postings, amount: interest + other, fromAccruals: interest });
    }
    const accruedIn = this.#accruedIn;
    this.#booked.clear();
    this.#latest = undefined;
    this.#accruedIn = 0n;
    return { postings: sums, accruedIn, corrections: this.#corrections.splice(0) };
  }

  close(rulebook: Rulebook, day: Day, sums: DaySums): void {
    this.closes.push(closeDay(rulebook, day, this.closes.at(-1) ?? NOTHING_BROUGHT_FORWARD, sums));
  }

  #bookedTo(product: string, ledgerAccount: string): Booked {
    if (this.#latest?.product !== product) this.#latest = { product, booked: listOf(this.#booked, product) };
    const ofProduct = this.#latest.booked;
    for (const each of ofProduct) if (each.ledgerAccount === ledgerAccount) return each;
    this.used.add(ledgerAccount);
    const booked = { ledgerAccount, postings: 0, interest: 0n, other: 0n };
    ofProduct.push(booked);
    return booked;
  }
}
