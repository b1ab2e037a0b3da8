/** A bank in memory with an account or two, made in order to see what their rules will do. Nothing of it is kept. */

import { rulebookOf, type BankConfig } from '../../core/bank.js';
import { lagEnds } from '../../core/lags.js';
import type { Root } from '../../core/record.js';
import type { Account } from '../../core/runner/account.js';
import type { Posting } from '../../core/runner/effects.js';
import { Fault } from '../../core/runner/fault.js';
import { particularsOf } from '../../core/runner/particulars.js';
import { dayRoot } from '../../core/sweep.js';
import { endOf, type Point, type Publication, type Setting } from '../../rules/parameters/history.js';
import type { Particulars, Terms } from '../../rules/product.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import type { MemoryBank } from '../bank.js';
import { restore, type BookImage } from '../image.js';

/** A bank's present, with its rates and every change to its terms that has been decided. */
export interface Decided {
  readonly config: BankConfig;
  readonly now: Instant;
  readonly today: Day;
  readonly settings: readonly Setting[];
  readonly publications: readonly Publication[];
  readonly ownLags: readonly number[];
}

export function decidedIn({ config, now, today, store }: MemoryBank): Decided {
  const { settings, publications } = store.terms.rulebook;
  return { config, now, today, settings, publications, ownLags: store.ownLags };
}

export type Book = Pick<BookImage, 'accounts' | 'parked'>;

const NO_BOOK: Book = { accounts: [], parked: [] };

/** Beyond any id of the bank's own, so that whatever a preview does comes after all that the bank has done. */
const FIRST_ID = 2 ** 39;

/**
 * With `isPaidOnTime`, rules are told that they run in a fork, where a loan with no linked account takes each
 * instalment to be paid on its day. Throws a Fault.
 */
export function previewOf(decided: Decided, book: Book = NO_BOOK, isPaidOnTime = true): MemoryBank {
  const { now, today, settings, publications, ownLags } = decided;
  // A preview is of the contract, so it leaves out any behaviour that a fork assumes.
  const { behaviour: _, ...simulation } = decided.config.simulation;
  const config: BankConfig = { ...decided.config, simulation, inert: isPaidOnTime || decided.config.inert };
  const { calendar } = config;
  // An account may not have heard of its last day's changes. Its applied-to point keeps it from hearing one twice.
  const firstDay = Math.min(today, ...book.accounts.map(({ day }) => day));
  const since = book.accounts.length > 0 ? calendar.startOf(firstDay) - 1 : now;
  let id = FIRST_ID;
  const rootsFor = (changes: readonly Point[], account: string | null): Root[] => {
    const points = changes.filter(({ at }) => at > since);
    return [...new Map(points.map((each) => [`${each.at} ${each.ordinal}`, each])).values()].map(
      ({ at, ordinal }) => {
        const origin = { raisedBy: 'preview', source: null, account };
        return { id: id++, kind: 'setting', at, ordinal, status: 'pending', swept: !account, ...origin };
      },
    );
  };
  const roots = rootsFor([...settings, ...publications], null);
  for (let day = firstDay + 1; day <= today; day += 1) roots.push({ ...dayRoot(calendar, day), id: id++ });
  const own = book.accounts.flatMap((each) => rootsFor(each.own?.settings ?? [], each.name));
  const root_id = id++;
  const lags = lagEnds(rulebookOf(config, settings, publications), ownLags, since).map((at) => ({
    root_id,
    at,
  }));
  const moment = { name: 'preview', now, today, firstId: id, idsSkipped: 0 };
  const shared = { ...moment, ownLags, settings, publications, roots, lags };
  const whole = { ...book, roots: own, payments: [], holds: [], settings: [], customers: [] };
  return restore(config, shared, whole, 'everything').bank.runUntil(now);
}

/** One account of a preview, as it stands whenever it is asked. */
export class Previewed {
  readonly bank: MemoryBank;
  readonly name: string;

  constructor(bank: MemoryBank, name: string) {
    this.bank = bank;
    this.name = name;
  }

  get account(): Account {
    const row = this.bank.store.accounts.get(this.name);
    if (!row) throw new Error(`${this.name} is not in this preview`);
    return row.account;
  }

  get postings(): readonly Posting[] {
    return this.bank.store.postings.kept.get(this.account.name) ?? [];
  }

  get terms(): Terms {
    const { product, rules, own } = this.account;
    return this.bank.store.terms.rulebook.parameters.terms(product, rules, endOf(this.bank.now), own);
  }

  /** Throws a Fault. */
  get particulars(): Particulars {
    const { store, now, today } = this.bank;
    const found = particularsOf(store.terms.rulebook, this.account, now, today);
    if (found instanceof Fault) throw found;
    return found;
  }

  /** Runs to the start of a day, and does all that is due then. */
  runTo(day: Day): void {
    this.bank.leapUntil(this.bank.config.calendar.startOf(day));
  }
}

/** Rules that fail in a preview block nothing, so whoever asked is simply told. */
export function refusingFaults<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof Fault ? new Refusal('rules_failed', error.message) : error;
  }
}
