/** A risk pack on the terminal: its totals, each product's, and what was left to a default. */

import type { AmountFormat } from '../analysis/charts/figures.js';
import * as tables from '../analysis/risk/outputs/tables.js';
import type { RiskPack } from '../analysis/risk/pack.js';
import { grouped, signed, tabulate } from './output.js';

const FORMAT: AmountFormat = { value: grouped, difference: signed };

export function riskSummary(pack: RiskPack): string[] {
  const shown = [
    tables.summary(pack),
    tables.outlierTests(pack),
    tables.byProduct(pack, 'eve'),
    tables.byProduct(pack, 'income'),
    tables.refusals(pack),
  ];
  return [
    pack.title,
    `${pack.source} on ${pack.as_of}, in ${pack.currency}`,
    ...shown.filter(({ rows }) => rows.length > 0).flatMap(linesOf),
    '',
    ...pack.notes.map((note) => `Note: ${note}`),
    'For the gap, the ladder and every assumption, add --output pack.html or --output pack.xlsx.',
  ];
}

function linesOf({ caption, columns, rows, defaults }: tables.Table): string[] {
  const kinds = Object.values(columns);
  const [head = '', ...lines] = tabulate(
    Object.keys(columns),
    rows.map(({ cells }) => cells.map((cell, index) => tables.worded(cell, kinds[index], FORMAT))),
  );
  const remark = (text: string | undefined): string[] =>
    text ? [`  ${tables.LEFT_TO_DEFAULT}: ${text}`] : [];
  return [
    '',
    caption,
    head,
    ...lines.flatMap((line, index) => [line, ...remark(rows[index]?.defaults)]),
    ...remark(defaults),
  ];
}
