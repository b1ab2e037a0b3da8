/** A pack as one HTML page that loads nothing and runs nothing, so it can be mailed or printed. */

import { decimalsIn } from '../../../values/money/decimal.js';
import { chartSvg, type Chart } from '../../charts/chart.js';
import { amountFormat, isShownWhole, longDay, type AmountFormat } from '../../charts/figures.js';
import { templates } from '../../charts/templates.js';
import type { RiskPack } from '../pack.js';
import { bridgeChart, bucketChart, changeChart, curveChart, runningIncomeChart } from './charts.js';
import * as tables from './tables.js';

/** With more columns than this, a table is set smaller. */
const ROOMY_COLUMNS = 7;

interface Section {
  readonly charts: readonly Chart[];
  readonly tables: readonly tables.Table[];
  /** Tables that few readers need, which stay folded until they are asked for. */
  readonly details: readonly tables.Table[];
}

/** All that follows the summary, in order. */
function packSections(pack: RiskPack): Section[] {
  return [
    { charts: [changeChart(pack, 'eve')], tables: [tables.byProduct(pack, 'eve')], details: [] },
    {
      charts: [changeChart(pack, 'income'), runningIncomeChart(pack)],
      tables: [tables.byProduct(pack, 'income')],
      details: [tables.byMonth(pack)],
    },
    { charts: [bridgeChart(pack)], tables: [tables.bridge(pack)], details: [tables.bridgeByProduct(pack)] },
    ...(['gap', 'ladder'] as const).map((measure) => ({
      charts: [bucketChart(pack, measure)],
      tables: [tables.buckets(pack, measure)],
      details: [tables.bucketsByProduct(pack, measure)],
    })),
    { charts: [curveChart(pack)], tables: [], details: [tables.curve(pack)] },
    { charts: [], tables: [tables.assumptions(pack), tables.refusals(pack)], details: [] },
  ];
}

/** What a page shows of a pack, with its charts as `draw` gives them. */
export function packLayout(pack: RiskPack, draw: (chart: Chart) => unknown): object {
  const format = amountFormat(isShownWhole(pack.income.base) ? 0 : decimalsIn(pack.income.base));
  const laidOut = (some: readonly tables.Table[]): object[] =>
    some.filter(({ rows }) => rows.length > 0).map((table) => layoutOf(table, format));
  return {
    summary: laidOut([tables.summary(pack), tables.outlierTests(pack)]),
    sections: packSections(pack).map((section) => ({
      charts: section.charts.map(draw),
      tables: laidOut(section.tables),
      details: laidOut(section.details),
    })),
    basis: [
      ...tables.BASIS,
      ...(pack.refusals.length === 0 ? ['Nothing was refused while income was projected.'] : []),
      ...(pack.outliers ? [] : ['There are no outlier tests, since no tier 1 capital was given.']),
      'Each figure is rounded on its own, so a column may not sum exactly.',
    ],
  };
}

export function packPage(pack: RiskPack): string {
  return templates.render('risk', { ...pack, day: longDay(pack.as_of), ...packLayout(pack, chartSvg) });
}

function layoutOf({ caption, columns, rows, defaults }: tables.Table, format: AmountFormat): object {
  const kinds = Object.values(columns);
  return {
    caption,
    defaults,
    lead: tables.LEFT_TO_DEFAULT,
    isDense: kinds.length > ROOMY_COLUMNS,
    columns: Object.entries(columns).map(([name, kind]) => ({ name, isText: kind === 'text' })),
    rows: rows.map((row) => ({
      ...row,
      // No account is behind a figure of nothing.
      behind: row.behind?.map((each, index) => (Number(row.cells[index]) === 0 ? null : each)),
      cells: row.cells.map((cell, index) => tables.worded(cell, kinds[index], format)),
    })),
  };
}
