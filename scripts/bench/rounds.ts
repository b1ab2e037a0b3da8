/** A shared machine's speed drifts from minute to minute, so figures that are compared are measured in turn. */

import { resolve } from 'node:path';

const ROUNDS = 5;

export type Measure = () => Promise<number>;

/** The command of the other built checkout that `BENCH_BASELINE` names. */
export function baselineCli(): string | undefined {
  const checkout = process.env.BENCH_BASELINE;
  return checkout ? resolve(checkout, 'dist/src/cli/main.js') : undefined;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** Each measure's median. */
export async function inRounds<Name extends string>(
  measures: Record<Name, Measure>,
  rounds = ROUNDS,
): Promise<Record<Name, number>> {
  const series = Object.entries<Measure>(measures).map(([name, measure]) => ({
    name,
    measure,
    values: [] as number[],
  }));
  for (let round = 0; round < rounds; round += 1) {
    for (const { measure, values } of series) values.push(await measure());
  }
  return Object.fromEntries(series.map(({ name, values }) => [name, median(values)])) as Record<Name, number>;
}
