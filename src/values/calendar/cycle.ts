import { civil, dayFrom, type Day } from './day.js';

export const CYCLES = ['daily', 'monthly', 'quarterly', 'annually'] as const;

export type Cycle = (typeof CYCLES)[number];

function monthsOf(cycle: Exclude<Cycle, 'daily'>): number {
  return cycle === 'monthly' ? 1 : cycle === 'quarterly' ? 3 : 12;
}

/** The first day of the calendar cycle that holds `day`. */
export function cycleStart(cycle: Cycle, day: Day): Day {
  if (cycle === 'daily') return day;
  const { year, month, date } = civil(day);
  const monthsIn = (month - 1) % monthsOf(cycle);
  return monthsIn === 0 ? day - date + 1 : dayFrom(year, month - monthsIn, 1);
}

/** The last day of that cycle. */
export function cycleEnd(cycle: Cycle, day: Day): Day {
  if (cycle === 'daily') return day;
  const { year, month } = civil(day);
  const months = monthsOf(cycle);
  return dayFrom(year, month - ((month - 1) % months) + months, 0);
}

export function endsCycle(cycle: Cycle, day: Day): boolean {
  return cycleEnd(cycle, day) === day;
}
