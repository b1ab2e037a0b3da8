import { YEAR, type YearShare } from '../money/accrual.js';
import { civil, dayFrom, type Day } from './day.js';

export const DAY_COUNTS = ['act/365', 'act/360', 'act/act', '30/360'] as const;

export type DayCount = (typeof DAY_COUNTS)[number];

const OF_360 = YEAR / 360n;
const OF_365 = YEAR / 365n;
const OF_366 = YEAR / 366n;

/** One day's share of a year. On 30/360 it is the growth of the fraction since `periodStart`. */
export function dayShare(dayCount: DayCount, day: Day, periodStart: Day): YearShare {
  switch (dayCount) {
    case 'act/365':
      return OF_365;
    case 'act/360':
      return OF_360;
    case 'act/act':
      return isLeap(civil(day).year) ? OF_366 : OF_365;
    case '30/360':
      return BigInt(bondDays(periodStart, day + 1) - bondDays(periodStart, day)) * OF_360;
  }
}

/** The sum of the shares of a period's days, from its first up to `to`. */
export function shareBetween(dayCount: DayCount, from: Day, to: Day): YearShare {
  if (dayCount === '30/360') return BigInt(bondDays(from, to)) * OF_360;
  let share = 0n;
  for (let day = from, until; day < to; day = until) {
    until = Math.min(sameShareUntil(dayCount, day), to);
    share += BigInt(until - day) * dayShare(dayCount, day, from);
  }
  return share;
}

/** The first day after `day` whose share may differ from that day's, whenever their periods began. */
export function sameShareUntil(dayCount: DayCount, day: Day): Day {
  if (dayCount === 'act/365' || dayCount === 'act/360') return Infinity;
  const { year, month } = civil(day);
  if (dayCount === 'act/act') return dayFrom(year + 1, 1, 1);
  // Every day counts as one, but for the 30th and the last of the month.
  return Math.max(Math.min(dayFrom(year, month, 30), dayFrom(year, month + 1, 0)), day + 1);
}

function isLeap(year: number): boolean {
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
}

function bondDays(from: Day, to: Day): number {
  const [start, end] = [civil(from), civil(to)];
  const first = Math.min(start.date, 30);
  const last = first === 30 ? Math.min(end.date, 30) : end.date;
  return (end.year - start.year) * 360 + (end.month - start.month) * 30 + last - first;
}
