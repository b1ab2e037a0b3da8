/** From a pool's flows to its figures: what customers are expected to do, what that is worth, and when it falls. */

import { monthlyShare, WHOLE } from '../../rules/behaviour.js';
import { cycleEnd } from '../../values/calendar/cycle.js';
import { shareBetween } from '../../values/calendar/day-count.js';
import { addMonths, type Day } from '../../values/calendar/day.js';
import { compareBytes, entryOf } from '../../values/collections.js';
import { MINOR_UNIT, type Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import { bucketEnds, bucketOf, BUCKETS, floored, shockAt } from './basel.js';
import { discountFactor, zeroRate } from './curve.js';
import type { Case } from './pack.js';
import { inOrder, type Pool } from './pool.js';
import { leavingIn, type Core, type RiskSpec } from './spec.js';

/** In minor units, unrounded, and positive for the bank. */
export interface Expected {
  readonly day: Day;
  readonly principal: number;
  readonly interest: number;
}

export interface Rounded {
  readonly principal: Amount;
  readonly interest: Amount;
}

const DAYS_A_YEAR = 365;

export class Valuer {
  readonly ends: readonly Day[];
  readonly #spec: RiskSpec;
  readonly #today: Day;
  readonly #factors = new Map<Case, Map<Day, number>>();

  constructor(spec: RiskSpec, today: Day) {
    this.#spec = spec;
    this.#today = today;
    this.ends = bucketEnds(today);
  }

  /** A pool's repricing flows in one case, one for each day that has any. */
  repricing(pool: Pool, name: Case): Expected[] {
    const { core } = this.#spec.behaviour.get(pool.product) ?? {};
    if (core && pool.side === 'liability') return byDay(withCore(pool, core, this.#today));
    const key = pool.side === 'asset' ? 'prepayment' : 'attrition';
    const yearly = ['asset', 'liability'].includes(pool.side)
      ? leavingIn(this.#spec, pool.product, key, name)
      : 0n;
    if (!yearly) return byDay(asAgreed(pool.repricing));
    return byDay(withLeaving(pool, Number(monthlyShare(yearly)) / Number(WHOLE), this.#today));
  }

  contractual(pool: Pool): Expected[] {
    return asAgreed(pool.contractual);
  }

  /** In minor units, unrounded. */
  value(pool: Pool, name: Case): number {
    let sum = 0;
    for (const { day, principal, interest } of this.repricing(pool, name))
      sum += (principal + interest) * this.factor(name, day);
    return sum;
  }

  factor(name: Case, day: Day): number {
    return entryOf(
      entryOf(this.#factors, name, () => new Map<Day, number>()),
      day,
      () => {
        const { curve, sizes, floor } = this.#spec;
        const years = (day - this.#today) / DAYS_A_YEAR;
        const rate = zeroRate(curve, years);
        return discountFactor(rate + floored(floor, rate, shockAt(sizes, name, years), years), years);
      },
    );
  }

  /** The base case's repricing flows, or the contractual ones, in each of Basel's buckets. */
  buckets(pool: Pool, view: 'gap' | 'ladder'): Rounded[] {
    const sums = BUCKETS.map(() => ({ principal: 0, interest: 0 }));
    for (const { day, principal, interest } of view === 'gap'
      ? this.repricing(pool, 'base')
      : this.contractual(pool)) {
      const sum = sums[bucketOf(this.ends, day)] as (typeof sums)[number];
      sum.principal += principal;
      sum.interest += interest;
    }
    return rounded(sums);
  }
}

/** It rounds the running totals, so that nothing is lost: the principal still sums to the balance. */
export function rounded(flows: readonly Omit<Expected, 'day'>[]): Rounded[] {
  let [principal, interest] = [0, 0];
  return flows.map((flow) => {
    const before = { principal: whole(principal), interest: whole(interest) };
    principal += flow.principal;
    interest += flow.interest;
    return { principal: whole(principal) - before.principal, interest: whole(interest) - before.interest };
  });
}

export function whole(minorUnits: number): Amount {
  return BigInt(Math.sign(minorUnits) * Math.round(Math.abs(minorUnits)));
}

function inMinorUnits(accrual: Accrual): number {
  return Number(accrual) / Number(MINOR_UNIT);
}

function asAgreed(flows: Pool['repricing'], share = 1): Expected[] {
  return inOrder(flows).map(({ day, principal, interest }) => ({
    day,
    principal: share * Number(principal),
    interest: share * inMinorUnits(interest),
  }));
}

function byDay(flows: readonly Expected[]): Expected[] {
  const days = new Map<Day, Expected>();
  for (const flow of flows) {
    const { principal = 0, interest = 0 } = days.get(flow.day) ?? {};
    days.set(flow.day, {
      day: flow.day,
      principal: principal + flow.principal,
      interest: interest + flow.interest,
    });
  }
  return [...days.values()].sort((a, b) => a.day - b.day);
}

/** So many equal monthly parts, the first in a month's time, have that average life. */
export function monthsOfCore({ lifeYears }: Core): number {
  return Math.max(Math.round(24 * lifeYears - 1), 1);
}

/** What has accrued on the core is paid at once. The rest of the balance keeps its share of the flows. */
function withCore(pool: Pool, core: Core, today: Day): Expected[] {
  const [share, months] = [core.percent / 100, monthsOfCore(core)];
  const flows = asAgreed(pool.repricing, 1 - share);
  for (const [, { rate, dayCount, principal, accrued }] of [...pool.onDemand].sort(([a], [b]) =>
    compareBytes(a, b),
  )) {
    const part = (share * Number(principal)) / months;
    flows.push({ day: today, principal: 0, interest: share * inMinorUnits(accrued) });
    for (let month = 1, from = today; month <= months; month += 1) {
      const day = addMonths(today, month);
      const interest = part * (months - month + 1) * inMinorUnits(rate * shareBetween(dayCount, from, day));
      flows.push({ day, principal: part, interest });
      from = day;
    }
  }
  return flows;
}

/** At each month's end, that share of what is outstanding leaves. Each later flow shrinks with what has left. */
function withLeaving(pool: Pool, share: number, today: Day): Expected[] {
  const agreed = inOrder(pool.repricing);
  const flows: Expected[] = [];
  /** For each day from today, the sum over the days before it of the share that was left at their ends. */
  const daysLeft = [0];
  let [left, outstanding, next] = [1, Number(pool.principal), 0];
  for (let day = today, monthEnd = cycleEnd('monthly', day); next < agreed.length; day += 1) {
    const upToToday = daysLeft[day - today] as number;
    for (let flow = agreed[next]; flow?.day === day; flow = agreed[++next]) {
      const { since } = flow;
      const earning = since === null ? 1 : (upToToday - (daysLeft[since - today] as number)) / (day - since);
      flows.push({
        day,
        principal: left * Number(flow.principal),
        interest: earning * inMinorUnits(flow.interest),
      });
      outstanding -= Number(flow.principal);
    }
    if (day === monthEnd) {
      if (outstanding !== 0) flows.push({ day, principal: share * left * outstanding, interest: 0 });
      left *= 1 - share;
      monthEnd = cycleEnd('monthly', day + 1);
    }
    daysLeft.push(upToToday + left);
  }
  return flows;
}
