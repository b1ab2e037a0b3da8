/** Whether a figure that was sampled at even steps has stopped growing. */

/** Memory and tables that are cleared now and then rise and fall, so peaks are compared. */
const GROWTH_ALLOWED = 1.2;

export interface Level {
  /** The highest sample in each third of the run. */
  readonly peaks: readonly number[];
  readonly isLevel: boolean;
}

/** The first third is for warming up. Steady growth from nothing puts the last third half above the second. */
export function levelOf(samples: readonly number[], noise: number): Level {
  const third = samples.length / 3;
  const peaks = [0, 1, 2].map((n) =>
    Math.max(...samples.slice(Math.round(n * third), Math.round((n + 1) * third))),
  );
  const [, middle = 0, last = 0] = peaks;
  return { peaks, isLevel: last <= Math.max(middle * GROWTH_ALLOWED, middle + noise) };
}
