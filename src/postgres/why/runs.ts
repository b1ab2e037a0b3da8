/** The days whose interest a posting holds, gathered into runs at one balance and one rate. */

import { isDeepStrictEqual } from 'node:util';
import { sql } from 'slonik';
import { z } from 'zod';
import { INTEREST_CORRECTION } from '../../core/batch/value-dates/correction.js';
import { DAY_COUNTS, dayShare, type DayCount } from '../../values/calendar/day-count.js';
import type { Day } from '../../values/calendar/day.js';
import { asDate, column } from '../driver/columns.js';
import { interestOn, YEAR, type Accrual, type YearShare } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import { abs, divideHalfEven } from '../../values/money/decimal.js';
import type { Rate } from '../../values/money/rate.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Terms } from '../../rules/product.js';
import { table } from '../bank/bank.js';
import { termsAt, type Explained, type Subject } from './subject.js';

export interface Run {
  readonly from: Day;
  to: Day;
  readonly balance: Amount;
  /** What the interest comes to on the whole balance, so over bands it is their blend. */
  readonly rate: Rate;
  readonly dayCount: DayCount;
  /** The days that the day count gives it, and the days in its year. On 30/360 they are not the calendar's. */
  counted: number;
  readonly yearDays: number;
  /** Where parts of the balance earn different rates: each part, the lowest first. */
  readonly bands: readonly Band[] | undefined;
  interest: Accrual;
}

export interface Band {
  readonly from: Amount;
  readonly balance: Amount;
  readonly rate: Rate;
}

/** The highest first. None unless the terms have tiers as the built-in products do. */
export function tiersIn({ tiers }: Terms): readonly Pick<Band, 'from' | 'rate'>[] {
  const given = Array.isArray(tiers) ? (tiers as Partial<Band>[]) : [];
  const isTier = (each: Partial<Band> | null): boolean =>
    typeof each?.from === 'bigint' && typeof each.rate === 'bigint';
  return given.every(isTier) ? (given as Band[]) : [];
}

/** Undefined unless the balance earns in bands, and they come to what it earned. */
function bandsOf(terms: Terms, balance: Amount, share: YearShare, earned: Accrual): Band[] | undefined {
  const { tiering, rate: base, bonus_rate: bonus } = terms;
  if (tiering !== 'banded' || typeof base !== 'bigint' || typeof bonus !== 'bigint') return undefined;
  const bands: Band[] = [];
  let below = balance;
  for (const { from, rate } of [...tiersIn(terms), { from: 0n, rate: base }]) {
    if (from >= below) continue;
    bands.unshift({ from, balance: below - from, rate: rate + bonus });
    below = from;
  }
  const sum = bands.reduce((total, band) => total + interestOn(band.balance, band.rate, share), 0n);
  return bands.length > 0 && sum === earned ? bands : undefined;
}

/**
 * A loan's late fees are in its balance, and earn nothing. Undefined unless no one rate on the whole balance gives what it
 * earned, and one of `rates` on the rest does.
 */
function feesApart(
  rates: readonly unknown[],
  balance: Amount,
  share: YearShare,
  earned: Accrual,
): Band[] | undefined {
  if (balance >= 0n || share === 0n || earned % (balance * share) === 0n) return undefined;
  let found: Band | undefined;
  for (const rate of rates) {
    if (typeof rate !== 'bigint' || rate === 0n || earned % (rate * share) !== 0n) continue;
    const earning = earned / (rate * share);
    if (earning > balance && earning < (found?.balance ?? 0n)) found = { from: 0n, balance: earning, rate };
  }
  return found && [found, { from: found.balance, balance: balance - found.balance, rate: 0n }];
}

export interface InterestPosting {
  readonly id: number;
  readonly booked_on: Day;
  readonly rules: string;
  readonly accrual: Accrual;
  readonly rate: Rate | null;
}

const Earning = z.object({ since: column.day, day: column.day, balance: z.bigint(), earned: column.bigint });

/** A day's closing balance and what it earned. `since` is the first day of the posting's period. */
export type Earning = z.infer<typeof Earning>;

export async function readRuns(subject: Subject, posting: InterestPosting): Promise<Run[]> {
  return runsOf(subject, posting, await readEarnings(subject, posting));
}

export function runsOf(subject: Explained, posting: InterestPosting, days: readonly Earning[]): Run[] {
  const runs: Run[] = [];
  let isNetted = false;
  for (const { since, day, balance: held, earned } of days) {
    const terms = termsAt(subject, posting.rules, endOf(subject.bank.calendar.startOf(day + 1) - 1));
    const { notional } = terms;
    // A swap has no balance. It earns on its notional, and settles the net of its days.
    isNetted ||= typeof notional === 'bigint';
    const balance = held === 0n && typeof notional === 'bigint' ? notional : held;
    const dayCount = DAY_COUNTS.find((each) => each === terms.day_count) ?? 'act/365';
    const share = dayShare(dayCount, day, since);
    const yearDays = dayCount === '30/360' ? 360 : Number(YEAR / share);
    const counted = Number((share * BigInt(yearDays)) / YEAR);
    const weight = balance * share;
    // A fix is locked, so the posting may have a rate that the terms no longer do.
    const rates = [terms.rate, terms.fixed_rate, posting.rate];
    const bands = bandsOf(terms, balance, share, earned) ?? feesApart(rates, balance, share, earned);
    const last = runs.at(-1);
    const rate = weight === 0n ? (last?.rate ?? 0n) : divideHalfEven(earned, weight);
    if (
      last?.to === day - 1 &&
      last.balance === balance &&
      last.rate === rate &&
      last.dayCount === dayCount &&
      last.yearDays === yearDays &&
      isDeepStrictEqual(last.bands, bands)
    ) {
      last.to = day;
      last.counted += counted;
      last.interest += earned;
    } else
      runs.push({ from: day, to: day, balance, rate, dayCount, counted, yearDays, bands, interest: earned });
  }
  if (isNetted) return runs;
  // An account may post what it earned apart from what it was charged.
  const alike = runs.filter(({ interest }) => interest * posting.accrual > 0n);
  return abs(unexplained(posting, alike)) < abs(unexplained(posting, runs)) ? alike : runs;
}

export function unexplained({ accrual }: InterestPosting, runs: readonly Run[]): Accrual {
  return runs.reduce((rest, { interest }) => rest - interest, accrual);
}

/** From the account's last interest posting on an earlier day. Each day's interest is on the next day's position. */
function readEarnings(
  { bank, id, first_day }: Subject,
  posting: InterestPosting,
): Promise<readonly Earning[]> {
  const booked = asDate(posting.booked_on);
  return bank.database.pool.any(sql.type(Earning)`
    select since, day, balance, earned from (
      select since, span.day, balance, lead(earned) over (order by span.day) as earned from (
        select since, since + generate_series(0, ${booked} - since) as day from coalesce((
          select booked_on from ${table(bank, 'postings')}
          where (account_id, id) > (${id}, 0) and (account_id, id) < (${id}, ${posting.id}::int8)
            and accrual is not null and step <> ${INTEREST_CORRECTION} and booked_on < ${booked}
          order by account_id desc, id desc limit 1), ${asDate(first_day)}) since
      ) span left join lateral (
        select balance, earned from ${table(bank, 'positions')} where day = span.day and account_id = ${id} offset 0
      ) p on true
    ) days where balance is not null and earned is not null order by day`);
}
