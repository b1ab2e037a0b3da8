/** A comparison's charts. Only here do its amounts become floats, and only to be drawn. */

import { chartSvg, type Chart } from '../charts/chart.js';
import { shortMonth } from '../charts/figures.js';
import { fanCharts } from '../inquiry/fan.js';
import { BRIDGE_PARTS } from './bridge.js';
import type { Compared, Comparison, Span } from './comparison.js';

export const BALANCE_SHEETS = { run_off: 'run-off', constant: 'constant', growth: 'growing' } as const;

export function monthName({ month, partial }: Comparison['months'][number]): string {
  return `${shortMonth(month)}${partial ? '*' : ''}`;
}

/** Net interest income by month, as a file of its own. */
export function comparisonSvg(comparison: Comparison): string {
  const { title, banks } = comparison;
  const chart = incomeChart(comparison);
  const sheets = [...new Set(banks.map(({ balance_sheet }) => BALANCE_SHEETS[balance_sheet]))].join(' and ');
  return chartSvg({
    ...chart,
    title,
    subtitle: `${chart.title}, ${chart.subtitle}; ${sheets} balance sheet`,
    standalone: true,
  });
}

/** One that would be a single flat line is left out. */
export function comparisonCharts(comparison: Comparison): Chart[] {
  const first = comparison.banks[0] as Compared;
  const difference = chartOf(comparison, `Running difference from ${first.label}`, ({ total }) =>
    Number(total.difference?.net_interest_income ?? 0),
  );
  const running = difference.lines.map((line) => {
    let sum = 0;
    return { ...line, values: line.values.map((value) => Math.round((sum += value ?? 0) * 1000) / 1000) };
  });
  const side =
    (sign: number) =>
    ({ products }: Span) =>
      products.reduce((sum, { closing_balance }) => sum + Math.max(sign * Number(closing_balance), 0), 0);
  const others = [
    { ...difference, lines: running, fromZero: true },
    chartOf(comparison, "Loans at each month's end", side(-1)),
    chartOf(comparison, "Deposits at each month's end", side(1)),
    {
      ...chartOf(comparison, "Arrears at each month's end", ({ total }) => Number(total.arrears)),
      fromZero: true,
    },
  ];
  return [
    incomeChart(comparison),
    ...bridgeChart(comparison),
    ...others.filter(({ lines }) => new Set(lines.flatMap(({ values }) => values)).size > 1),
    ...fansOf(comparison),
  ];
}

/** A bar for each bank that differs from the first; or where only one does, for each of its products. */
function bridgeChart({ banks }: Comparison): Chart[] {
  const bridged = banks.flatMap(({ label, bridge }) => (bridge ? { ...bridge, label } : []));
  const only = bridged.length === 1 ? bridged[0] : undefined;
  const columns = (only?.products.map((each) => ({ ...each, label: each.product })) ?? bridged).filter(
    (each) => !only || BRIDGE_PARTS.some((part) => Number(each[part]) !== 0),
  );
  const bars = BRIDGE_PARTS.map((part, index) => ({
    name: part,
    // Past the banks' own colours, which mean something else.
    hue: banks.length + index,
    values: columns.map((each) => Number(each[part])),
  }));
  if (bars.every(({ values }) => values.every((value) => value === 0))) return [];
  const { label, currency } = banks[0] as Compared;
  const subtitle = `${only ? `${only.label} less` : 'the difference from'} ${label}, in ${currency}`;
  return [
    {
      title: 'Volume, mix and rate',
      subtitle,
      labels: columns.map((each) => each.label),
      bars,
      lines: [],
      fromZero: true,
    },
  ];
}

function fansOf({ banks }: Comparison): Chart[] {
  return banks.flatMap(({ label, currency, paths }, hue) => {
    const labels = paths?.months.map(({ month }) => monthName({ month, days: 0, partial: false })) ?? [];
    return paths ? fanCharts(label, currency, labels, paths, hue) : [];
  });
}

function incomeChart(comparison: Comparison): Chart {
  const chart = chartOf(comparison, 'Net interest income by month', ({ total }) =>
    Number(total.net_interest_income),
  );
  return { ...chart, fromZero: true };
}

/** A bank in another currency than the first cannot share its axis. */
function chartOf({ banks, months }: Comparison, title: string, valueOf: (span: Span) => number): Chart {
  const { currency } = banks[0] as Compared;
  return {
    title,
    subtitle: `in ${currency}${months.some(({ partial }) => partial) ? ' (* a partial month)' : ''}`,
    labels: months.map(monthName),
    lines: banks.flatMap((bank, hue) =>
      bank.currency === currency ? { name: bank.label, hue, values: bank.months.map(valueOf) } : [],
    ),
  };
}
