/**
 * Accounts that one transaction of payments leaves for the next, so that a busy bank's are not read again and
 * again. An account changes only under the bank's lock or by a sweep. So they stand for as long as nobody else
 * has had the lock, no sweep is due and no account is blocked.
 */

import type { Bank } from '../bank.js';
import { isSameHolding, nextHolding, type Holding } from '../clock/clock.js';
import type { Account } from '../../core/runner/account.js';
import type { OpenBooks } from '../../core/batch/accounts.js';

/** As many as a long batch has in hand. */
const MAX_CARRIED = 20_000;

/** A bank that is paid less often than this gains nothing, and gives its memory back. */
const KEPT_MS = 5000;

interface Left extends Holding {
  readonly accounts: Map<string, Account>;
  readonly expiry: NodeJS.Timeout;
}

/** A transaction takes its bank's away, since it changes them in place. */
const left = new Map<Bank, Left>();

/** One transaction's part in it. */
export class CarryOver {
  readonly #bank: Bank;
  readonly #books: OpenBooks;
  readonly #holding: Holding;
  readonly #accounts: Map<string, Account>;

  private constructor(bank: Bank, books: OpenBooks, holding: Holding, accounts: Map<string, Account>) {
    this.#bank = bank;
    this.#books = books;
    this.#holding = holding;
    this.#accounts = accounts;
  }

  /** Gives the books those of the named accounts that the holding just before this one left. */
  static into(bank: Bank, books: OpenBooks, holding: Holding, names: readonly string[]): CarryOver {
    const last = left.get(bank);
    CarryOver.drop(bank);
    const follows = last && isSameHolding(nextHolding(last), holding);
    const accounts = follows ? last.accounts : new Map<string, Account>();
    for (const name of names) {
      const account = accounts.get(name);
      if (account) books.hold(account);
    }
    return new CarryOver(bank, books, holding, accounts);
  }

  static drop(bank: Bank): void {
    clearTimeout(left.get(bank)?.expiry);
    left.delete(bank);
  }

  /** Call as the transaction commits, and `drop` if that fails: a witness's process id may be used again. */
  leave(): void {
    const [bank, accounts] = [this.#bank, this.#accounts];
    for (const account of this.#books.held()) {
      if (accounts.size < MAX_CARRIED || accounts.has(account.name)) accounts.set(account.name, account);
    }
    CarryOver.drop(bank);
    const expiry = setTimeout(() => left.delete(bank), KEPT_MS).unref();
    left.set(bank, { ...this.#holding, accounts, expiry });
  }
}
