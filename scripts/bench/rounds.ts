/** A shared machine's speed drifts from minute to minute, so figures that are compared are measured in turn. */

const ROUNDS = 5;

export type Measure = () => Promise<number>;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** Each measure's median. */
export async function inRounds<Name extends string>(
  measures: Record<Name, Measure>,
): Promise<Record<Name, number>> {
  const series = Object.entries<Measure>(measures).map(([name, measure]) => ({
    name,
    measure,
    values: [] as number[],
  }));
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const { measure, values } of series) values.push(await measure());
  }
  return Object.fromEntries(series.map(({ name, values }) => [name, median(values)])) as Record<Name, number>;
}
