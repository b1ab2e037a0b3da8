/** A pack's charts. Its amounts become floats only to be drawn. */

import type { Chart, Series } from '../../charts/chart.js';
import { shortMonth } from '../../charts/figures.js';
import { formatTenor } from '../curve.js';
import { CASES, SHOCKS, type Bucket, type RiskPack } from '../pack.js';
import { shockedRate } from './shocked-rate.js';
import { CASE_NAMES, MEASURE_NAMES } from './tables.js';

const [GREY, BLUE, ORANGE, GREEN, PURPLE] = [0, 1, 2, 3, 4];

const SHOCK_LABELS = SHOCKS.map((shock) => CASE_NAMES[shock]);

const CURVE_YEARS = 25;

/** With the outlier test's limit, where there is one. */
export function changeChart(pack: RiskPack, measure: 'eve' | 'income'): Chart {
  const { outliers } = pack;
  const values = SHOCKS.map((shock) => Number(pack[`${measure}_change`][shock]));
  const limit = outliers && {
    name: `Limit: ${outliers[measure].limit}% of tier 1`,
    hue: ORANGE,
    values: SHOCKS.map(() => (-Number(outliers.tier_1) * Number(outliers[measure].limit)) / 100),
  };
  return {
    title: `Change in ${MEASURE_NAMES[measure].toLowerCase()}`,
    subtitle: `in ${pack.currency}`,
    labels: SHOCK_LABELS,
    bars: [{ name: 'Change from the base', hue: BLUE, values }],
    lines: limit ? [limit] : [],
  };
}

/** Summed, since the first and last months may be parts. */
export function runningIncomeChart({ months, currency }: RiskPack): Chart {
  return {
    title: 'Running change in income',
    subtitle: `in ${currency}`,
    labels: months.map(({ month }) => shortMonth(month)),
    fromZero: true,
    lines: SHOCKS.map((shock) => {
      let sum = 0;
      const values = months.map(({ income }) => (sum += Number(income[shock]) - Number(income.base)));
      return { name: CASE_NAMES[shock], hue: CASES.indexOf(shock), values };
    }),
  };
}

export function bridgeChart({ bridge, currency }: RiskPack): Chart {
  const bar = (name: string, hue: number, part: 'volume' | 'mix' | 'rate'): Series => ({
    name,
    hue,
    values: bridge.map((each) => Number(each[part])),
  });
  return {
    title: 'What changes income',
    subtitle: `in ${currency}`,
    labels: bridge.map(({ shock }) => CASE_NAMES[shock]),
    bars: [bar('Volume', GREEN, 'volume'), bar('Mix', PURPLE, 'mix'), bar('Rate', BLUE, 'rate')],
    lines: [],
  };
}

export function bucketChart(pack: RiskPack, measure: 'gap' | 'ladder'): Chart {
  const series = (name: string, hue: number, key: Exclude<keyof Bucket, 'products'>): Series => ({
    name,
    hue,
    values: pack[measure].map((bucket) => Number(bucket[key])),
  });
  const bars = [
    series('Assets', BLUE, 'assets'),
    series('Liabilities', ORANGE, 'liabilities'),
    series('Swaps', PURPLE, 'swaps'),
    series('Cash', GREEN, 'cash'),
  ];
  return {
    title: measure === 'gap' ? 'When rates can next change' : 'When contracts repay',
    subtitle: `Principal in ${pack.currency}, by the end of each bucket`,
    labels: pack[measure].map(({ bucket }) =>
      bucket
        .replace('overnight', '1d')
        .replace(/^over.(.*)/, '$1+')
        .replace(/^.*-/, ''),
    ),
    bars: bars.filter(({ values }) => values.some((value) => value !== 0)),
    lines: [series('Cumulative', GREY, 'cumulative')],
  };
}

export function curveChart(pack: RiskPack): Chart {
  const tenors = Array.from({ length: 2 * CURVE_YEARS + 1 }, (_, half) => half / 2);
  return {
    title: 'The curve in each shock',
    subtitle: 'Continuous zero rates, in percent',
    labels: tenors.map(formatTenor),
    lines: CASES.map((name) => ({
      name: CASE_NAMES[name],
      values: tenors.map((years) => shockedRate(pack, name, years)),
    })),
  };
}
