import { civil, dayFrom, type Day } from './day.js';

export const CYCLES = ['daily', 'monthly', 'quarterly', 'annually'] as const;

export type Cycle = (typeof CYCLES)[number];

const MONTHS = { monthly: 1, quarterly: 3, annually: 12 };

/** The first day of the calendar cycle that holds `day`. */
export function cycleStart(cycle: Cycle, day: Day): Day {
  if (cycle === 'daily') return day;
  const { year, month, date } = civil(day);
  const monthsIn = (month - 1) % MONTHS[cycle];
  return monthsIn === 0 ? day - date + 1 : dayFrom(year, month - monthsIn, 1);
}

export function endsCycle(cycle: Cycle, day: Day): boolean {
  return cycleStart(cycle, day + 1) === day + 1;
}
