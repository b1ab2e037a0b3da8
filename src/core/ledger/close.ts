/** The close of a day: its positions and postings summed by product, and reconciled with the close before. */

import { endOf } from '../../rules/parameters/history.js';
import { dayShare } from '../../values/calendar/day-count.js';
import type { Day } from '../../values/calendar/day.js';
import { interestOn, type Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import type { Rate } from '../../values/money/rate.js';
import { LEDGER } from '../runner/effects.js';
import type { Rulebook } from '../runner/facts.js';
import { cashAccounts } from './chart.js';

/** A product's positions at the end of the day. */
export interface PositionSums {
  readonly product: string;
  readonly accounts: number;
  readonly balance: Amount;
  readonly arrears: Amount;
  /** Not yet posted, through the day before. */
  readonly accrued: Accrual;
}

/** What a product's accounts accrued on the day: owed to customers, and owed by them, as a positive number. */
export interface InterestSums {
  readonly product: string;
  readonly paid: Accrual;
  readonly earned: Accrual;
}

/** The day's postings between a product and a ledger account, as the customers' side. */
export interface PostingSums {
  readonly product: string;
  readonly ledgerAccount: string;
  readonly postings: number;
  readonly amount: Amount;
  /** The part that is interest, and so was counted as income or expense when it accrued. */
  readonly fromAccruals: Amount;
}

/** What one close passes on to the next. */
export interface BroughtForward {
  readonly netCash: Amount;
  readonly products: readonly Pick<ProductClose, 'product' | 'control'>[];
}

export interface DaySums {
  readonly positions: readonly PositionSums[];
  readonly interest: readonly InterestSums[];
  /** What the day's value dates changed of earlier days' interest. The positions' accruals have it already. */
  readonly corrections?: readonly InterestSums[];
  readonly postings: readonly PostingSums[];
  /** The accruals that the day's new accounts came with. */
  readonly accruedIn: Accrual;
}

export interface ProductClose {
  readonly product: string;
  accounts: number;
  /** The sum of the positions, and the sum of every posting so far. They differ only at a break. */
  balance: Amount;
  control: Amount;
  arrears: Amount;
  /** Not yet posted, through this day. */
  accrued: Accrual;
  paid: Accrual;
  earned: Accrual;
}

export interface DayClose extends BroughtForward, Pick<DaySums, 'postings' | 'accruedIn'> {
  readonly day: Day;
  readonly products: readonly ProductClose[];
  readonly cashRate: Rate;
  readonly treasuryInterest: Accrual;
  readonly reconciled: boolean;
}

export const NOTHING_BROUGHT_FORWARD: BroughtForward = { netCash: 0n, products: [] };

/**
 * Each product's control total is the last close's plus the day's postings. It is kept beside the sum of the
 * positions, and never made to agree with it, so that a break stays in sight.
 */
export function closeDay(
  { calendar, parameters }: Rulebook,
  day: Day,
  before: BroughtForward,
  { positions, interest, corrections = [], postings, accruedIn }: DaySums,
): DayClose {
  const byProduct = new Map<string, ProductClose>();
  const closeOf = (product: string): ProductClose => {
    let close = byProduct.get(product);
    if (!close) byProduct.set(product, (close = emptyClose(product)));
    return close;
  };
  for (const { product, accounts, balance, arrears, accrued } of positions) {
    const close = closeOf(product);
    close.accounts = accounts;
    close.balance = balance;
    close.arrears = arrears;
    close.accrued = accrued;
  }
  for (const { product, control } of before.products) closeOf(product).control += control;
  for (const { product, amount } of postings) closeOf(product).control += amount;
  for (const { product, paid, earned } of interest) {
    const close = closeOf(product);
    close.paid = paid;
    close.earned = earned;
    close.accrued += paid - earned;
  }
  for (const { product, paid, earned } of corrections) {
    closeOf(product).paid += paid;
    closeOf(product).earned += earned;
  }

  const products = [...byProduct.values()];
  const netCash = before.netCash + postedToCash({ parameters }, postings);
  const cashRate = parameters.treasuryRate(endOf(calendar.startOf(day + 1) - 1));
  return {
    day,
    products,
    postings,
    accruedIn,
    netCash,
    cashRate,
    treasuryInterest: interestOn(netCash, cashRate, dayShare('act/365', day, day)),
    reconciled:
      products.every(({ balance, control }) => balance === control) &&
      postedTo(postings, LEDGER.transfers) === 0n,
  };
}

function emptyClose(product: string): ProductClose {
  return { product, accounts: 0, balance: 0n, control: 0n, arrears: 0n, accrued: 0n, paid: 0n, earned: 0n };
}

/** What these add to net cash. */
export function postedToCash(
  rulebook: Pick<Rulebook, 'parameters'>,
  postings: readonly PostingSums[],
): Amount {
  return cashAccounts(rulebook).reduce((sum, name) => sum + postedTo(postings, name), 0n);
}

function postedTo(postings: readonly PostingSums[], name: string): Amount {
  return postings.reduce(
    (sum, { ledgerAccount, amount }) => (ledgerAccount === name ? sum + amount : sum),
    0n,
  );
}
