/** Paths as fan charts. Only here do their amounts become floats, and only to be drawn. */

import type { Chart } from '../charts/chart.js';
import type { PathsAnswer, Spread } from './answers.js';

type Month = PathsAnswer['months'][number];

/** Income by month comes first. */
export function fanCharts(
  label: string,
  currency: string,
  labels: readonly string[],
  paths: PathsAnswer,
  hue: number,
): Chart[] {
  const fan = (title: string, subtitle: string, of: (month: Month) => Spread): Chart => {
    const at = (key: keyof Spread): number[] => paths.months.map((month) => Number(of(month)[key]));
    return {
      title,
      subtitle: `on the paths of ${label}, ${subtitle}`,
      labels,
      bands: [
        { name: '1st to 99th percentile', hue, low: at('p1'), high: at('p99') },
        { name: '5th to 95th', hue, low: at('p5'), high: at('p95') },
      ],
      lines: [{ name: 'median', hue, values: at('p50') }],
    };
  };
  return [
    fan('Net interest income by month', `in ${currency}`, ({ income }) => income),
    fan('Running difference from the base path', `in ${currency}`, ({ running }) => running),
    fan(`The series ${paths.series[0]}, at each month's end`, 'in percent', ({ rate }) => rate),
  ];
}
