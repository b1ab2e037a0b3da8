/**
 * The cash flows of some accounts, added up exactly. Behaviour and discounting are linear, so one account and a whole
 * product are valued by the same code, and it does not matter how a book was split into parts.
 */

import type { DayCount } from '../../values/calendar/day-count.js';
import type { Day } from '../../values/calendar/day.js';
import { entryOf } from '../../values/collections.js';
import type { Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import type { Rate } from '../../values/money/rate.js';
import type { Side } from './pack.js';

/** Positive for the bank. */
export interface Flow {
  readonly day: Day;
  /** The first day of those in which its interest is earned. Null for interest that had been earned before today. */
  readonly since: Day | null;
  principal: Amount;
  interest: Accrual;
}

/** The balances of deposits with no term that are at one rate, from which a core is taken. */
export interface OnDemand {
  readonly rate: Rate;
  readonly dayCount: DayCount;
  principal: Amount;
  accrued: Accrual;
}

export interface Pool {
  readonly product: string;
  readonly side: Side;
  accounts: number;
  /** Their balances, or a leg's notionals. Positive for the bank. */
  principal: Amount;
  /** Until each account's rate can next change, and then its balance and accrual. */
  readonly repricing: Map<number, Flow>;
  /** Until each account is repaid. These do not say since when their interest is earned. */
  readonly contractual: Map<number, Flow>;
  readonly onDemand: Map<string, OnDemand>;
}

export function emptyPool(product: string, side: Side): Pool {
  return {
    product,
    side,
    accounts: 0,
    principal: 0n,
    repricing: new Map(),
    contractual: new Map(),
    onDemand: new Map(),
  };
}

/** More days than any flow earns over. */
const SPAN = 2 ** 22;

export function addFlow(
  flows: Map<number, Flow>,
  day: Day,
  since: Day | null,
  principal: Amount,
  interest: Accrual,
): void {
  if (principal === 0n && interest === 0n) return;
  const key = since === null ? day : day + SPAN * (day - since + 1);
  const known = flows.get(key);
  if (!known) return void flows.set(key, { day, since, principal, interest });
  known.principal += principal;
  known.interest += interest;
}

export function addOnDemand({ onDemand }: Pool, { rate, dayCount, principal, accrued }: OnDemand): void {
  const known = entryOf(onDemand, `${rate} ${dayCount}`, () => ({
    rate,
    dayCount,
    principal: 0n,
    accrued: 0n,
  }));
  known.principal += principal;
  known.accrued += accrued;
}

export function inOrder(flows: ReadonlyMap<number, Flow>): Flow[] {
  return [...flows.values()].sort((a, b) => a.day - b.day || (a.since ?? -SPAN) - (b.since ?? -SPAN));
}

/** A pool for each product and side. */
export type Pools = Map<string, Pool>;

export function poolIn(pools: Pools, product: string, side: Side): Pool {
  return entryOf(pools, `${product}\0${side}`, () => emptyPool(product, side));
}

export function addPools(all: Pools, more: Pools): void {
  for (const each of more.values()) {
    const pool = poolIn(all, each.product, each.side);
    pool.accounts += each.accounts;
    pool.principal += each.principal;
    for (const view of ['repricing', 'contractual'] as const)
      for (const { day, since, principal, interest } of each[view].values())
        addFlow(pool[view], day, since, principal, interest);
    for (const deposits of each.onDemand.values()) addOnDemand(pool, deposits);
  }
}
