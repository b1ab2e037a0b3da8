/**
 * The positions of a bank in memory. An account whose rules promise quiet days sleeps through them: its figures are
 * left as they were, and its product's running sums take in its accrual each day. Whatever might change it wakes it.
 */

import type { InterestSums, PositionSums } from '../core/ledger/close.js';
import type { Account } from '../core/runner/account.js';
import type { Rulebook } from '../core/runner/facts.js';
import { passQuietDays, type EndedDay } from '../core/runner/quiet.js';
import { mayTrack } from '../rules/parameters/epochs.js';
import type { Point } from '../rules/parameters/history.js';
import { sameTerms } from '../rules/parameters/terms.js';
import { problemsFrom } from '../rules/parameters/values.js';
import type { QuietDays, Terms } from '../rules/product.js';
import type { Day } from '../values/calendar/day.js';
import { entryOf, listOf } from '../values/collections.js';
import type { Accrual } from '../values/money/accrual.js';
import type { Amount } from '../values/money/amount.js';

/** One product's running sums. */
class Sums {
  readonly product: string;
  accounts = 0;
  /** Of the accounts that are asleep, or that have just been counted at a day's end. */
  balance: Amount = 0n;
  arrears: Amount = 0n;
  accrued: Accrual = 0n;
  /** What the sleeping accounts accrue each day, and what the day rule has given others in the present pass. */
  readonly asleep = new Interest();
  awake = new Interest();
  /** As of the last pass. Undefined where they could not be read. */
  terms: Terms | undefined;
  rules: string | undefined;
  haveTermsChanged = false;

  constructor(product: string) {
    this.product = product;
  }

  add({ balance, arrears, accrued }: Account): void {
    this.balance += balance;
    if (arrears !== 0n) this.arrears += arrears;
    if (accrued !== 0n) this.accrued += accrued;
  }

  remove({ balance, arrears, accrued }: Account): void {
    this.balance -= balance;
    if (arrears !== 0n) this.arrears -= arrears;
    if (accrued !== 0n) this.accrued -= accrued;
  }
}

/** Accruals owed to customers and by them, which are never netted. The second is negative. */
class Interest {
  credit: Accrual = 0n;
  debit: Accrual = 0n;

  add(accrual: Accrual): void {
    if (accrual > 0n) this.credit += accrual;
    else this.debit += accrual;
  }

  remove(accrual: Accrual): void {
    if (accrual > 0n) this.credit -= accrual;
    else this.debit -= accrual;
  }
}

export class Position {
  /** While it sleeps, its accrual and state are those that `reached` began with. */
  readonly account: Account;
  readonly sums: Sums;
  isAsleep = false;
  /** Its promise, which began with `since`. The day rule runs on `until`. */
  accrual: Accrual = 0n;
  stateAfter: QuietDays['stateAfter'] = undefined;
  since: Day = 0;
  until: Day = NEVER;
  reached: Day = 0;
  /** The last day that it was listed to wake on. */
  listed: Day = NEVER;

  constructor(account: Account, sums: Sums) {
    this.account = account;
    this.sums = sums;
  }

  /** Notes what its rules promise from `day`, if anything. */
  takePromise(day: Day, promise: QuietDays | undefined): void {
    this.since = this.reached = day;
    this.until = promise ? Math.min(promise.until, NEVER) | 0 : day;
    this.accrual = promise ? promise.accrual : 0n;
    this.stateAfter = promise?.stateAfter;
  }
}

/** Later than any day, and unlike `Infinity` a small integer, which takes no room of its own. */
const NEVER: Day = 2 ** 29;

/** What a pass asks of accounts' rules. */
export interface PassRules {
  /** Has each take a promise, or none. */
  askPromises(positions: readonly Position[]): void;
  runDay(positions: readonly Position[]): void;
}

export class Positions {
  /** The day that has yet to end. */
  today: Day;
  readonly #terms: { readonly rulebook: Rulebook };
  readonly #sums = new Map<string, Sums>();
  #present: Position[] = [];
  #awake: Position[] = [];
  /** By the day that their promises end. One that has since promised otherwise is passed over. */
  readonly #waking = new Map<Day, Position[]>();
  #mayRatesHaveMoved = false;

  constructor(today: Day, terms: { readonly rulebook: Rulebook }) {
    this.today = today;
    this.#terms = terms;
  }

  /** Those that have a position for today, in the order that they came. */
  get present(): readonly Position[] {
    return this.#present;
  }

  add(account: Account): Position {
    const sums = entryOf(this.#sums, account.product, () => new Sums(account.product));
    const position = new Position(account, sums);
    sums.accounts += 1;
    this.#present.push(position);
    this.#awake.push(position);
    return position;
  }

  /** The account as it stands today, only to be read. */
  current(position: Position): Account {
    const { account, reached, since } = position;
    if (!position.isAsleep || reached === this.today) return account;
    passQuietDays(this.#terms.rulebook, account, position, this.today - reached, this.today - since);
    position.reached = this.today;
    return account;
  }

  /** The same, to be changed. */
  wake(position: Position): Account {
    const account = this.current(position);
    if (!position.isAsleep) return account;
    position.isAsleep = false;
    position.sums.remove(account);
    position.sums.asleep.remove(position.accrual);
    this.#awake.push(position);
    return account;
  }

  /** Moves on toward a day, for as long as every account sleeps. The sums do not follow. */
  sleepUntil(day: Day): void {
    if (this.#awake.length > 0 || day <= this.today) return;
    this.today = Math.max(this.today, Math.min(day, ...this.#present.map(({ until }) => until)));
  }

  /** A rate that an account's own values track may have moved. */
  noteCascade(): void {
    this.#mayRatesHaveMoved = true;
  }

  /** Runs today's pass, and gives the day's sums. What the rules throw leaves those unusable. */
  endDay(ended: EndedDay, rules: PassRules): { positions: PositionSums[]; interest: InterestSums[] } {
    const { day } = ended;
    this.#wakeUnderNewTerms(ended.end);
    for (const { sums, account } of this.#awake) sums.add(account);
    const all = [...this.#sums.values()].filter(({ accounts }) => accounts > 0);
    const positions = all.map(({ product, accounts, balance, arrears, accrued }) => {
      return { product, accounts, balance, arrears, accrued };
    });

    const counted = this.#withoutClosed(this.#awake);
    this.#awake = [];
    rules.askPromises(counted);
    for (const position of counted) {
      if (position.until > day) this.#sleep(position);
      else {
        position.sums.remove(position.account);
        this.#awake.push(position);
      }
    }
    for (const position of this.#waking.get(day) ?? []) if (position.until === day) this.wake(position);
    this.#waking.delete(day);
    rules.runDay(this.#awake);
    for (const { sums, account } of this.#awake) sums.awake.add(account.earned ?? 0n);

    const interest = all.map((sums) => {
      const { product, asleep, awake } = sums;
      sums.accrued += asleep.credit + asleep.debit;
      sums.awake = new Interest();
      return { product, paid: asleep.credit + awake.credit, earned: -(asleep.debit + awake.debit) };
    });
    this.today += 1;
    return { positions, interest };
  }

  #sleep(position: Position): void {
    const { until } = position;
    position.isAsleep = true;
    position.sums.asleep.add(position.accrual);
    if (until === position.listed || until === NEVER) return;
    position.listed = until;
    listOf(this.#waking, until).push(position);
  }

  #withoutClosed(counted: Position[]): Position[] {
    if (counted.every(isOpen)) return counted;
    for (const { sums, account } of counted.filter((each) => !isOpen(each))) {
      sums.remove(account);
      sums.accounts -= 1;
    }
    this.#present = this.#present.filter(isOpen);
    return counted.filter(isOpen);
  }

  /** A promise is made under the terms of its first day. */
  #wakeUnderNewTerms(end: Point): void {
    const { parameters } = this.#terms.rulebook;
    let isAnyChanged = false;
    for (const sums of this.#sums.values()) {
      const before = sums.terms;
      sums.terms = undefined;
      sums.rules = parameters.rulesOf(sums.product, end, null);
      // Terms that cannot be read are the fault of the first account that asks for them.
      problemsFrom(() => (sums.terms = parameters.productTerms(sums.product, end)));
      sums.haveTermsChanged = !before || !sums.terms || !sameTerms(before, sums.terms);
      isAnyChanged ||= sums.haveTermsChanged;
    }
    if (!isAnyChanged && !this.#mayRatesHaveMoved) return;
    this.#mayRatesHaveMoved = false;
    for (const position of this.#present) {
      const { sums, account } = position;
      const { own, rules } = account;
      if (sums.haveTermsChanged || (own && (rules !== sums.rules || mayTrack(own)))) this.wake(position);
    }
  }
}

function isOpen({ account }: Position): boolean {
  return account.status !== 'closed';
}
