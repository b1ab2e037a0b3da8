/** The days whose interest a posting holds, gathered into runs at one balance and one rate. */

import { sql } from 'slonik';
import { z } from 'zod';
import { INTEREST_CORRECTION } from '../../core/batch/value-dates/correction.js';
import { DAY_COUNTS, dayShare, type DayCount } from '../../values/calendar/day-count.js';
import type { Day } from '../../values/calendar/day.js';
import { asDate, column } from '../driver/columns.js';
import type { Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import { abs, divideHalfEven } from '../../values/money/decimal.js';
import type { Rate } from '../../values/money/rate.js';
import { endOf } from '../../rules/parameters/history.js';
import { table } from '../bank/bank.js';
import { termsAt, type Explained, type Subject } from './subject.js';

export interface Run {
  readonly from: Day;
  to: Day;
  readonly balance: Amount;
  /** What the interest comes to on the whole balance, so over bands it is their blend. */
  readonly rate: Rate;
  readonly dayCount: DayCount;
  interest: Accrual;
}

export interface InterestPosting {
  readonly id: number;
  readonly booked_on: Day;
  readonly rules: string;
  readonly accrual: Accrual;
}

const Earning = z.object({ since: column.day, day: column.day, balance: z.bigint(), earned: column.bigint });

/** A day's closing balance and what it earned. `since` is the first day of the posting's period. */
export type Earning = z.infer<typeof Earning>;

export async function readRuns(subject: Subject, posting: InterestPosting): Promise<Run[]> {
  return runsOf(subject, posting, await readEarnings(subject, posting));
}

export function runsOf(subject: Explained, posting: InterestPosting, days: readonly Earning[]): Run[] {
  const runs: Run[] = [];
  for (const { since, day, balance: held, earned } of days) {
    const { day_count, notional } = termsAt(
      subject,
      posting.rules,
      endOf(subject.bank.calendar.startOf(day + 1) - 1),
    );
    // A swap has no balance, and earns on its notional.
    const balance = held === 0n && typeof notional === 'bigint' ? notional : held;
    const dayCount = DAY_COUNTS.find((each) => each === day_count) ?? 'act/365';
    const weight = balance * dayShare(dayCount, day, since);
    const last = runs.at(-1);
    const rate = weight === 0n ? (last?.rate ?? 0n) : divideHalfEven(earned, weight);
    if (
      last?.to === day - 1 &&
      last.balance === balance &&
      last.rate === rate &&
      last.dayCount === dayCount
    ) {
      last.to = day;
      last.interest += earned;
    } else runs.push({ from: day, to: day, balance, rate, dayCount, interest: earned });
  }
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
