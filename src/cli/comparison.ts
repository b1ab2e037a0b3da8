/** A comparison on the terminal, and in files. */

import { asCsv } from '../postgres/exports/exports.js';
import { BALANCE_SHEETS, comparisonSvg } from '../analysis/compare/charts.js';
import {
  refusedOwnRows,
  type Compared,
  type CompareOptions,
  type Comparison,
  type Figures,
  type Measure,
  type Span,
} from '../analysis/compare/comparison.js';
import { comparisonPage } from '../analysis/compare/page.js';
import {
  changesOf,
  comparisonSheet,
  comparisonSheets,
  linesIn,
  shareOfFirst,
  showsArrears,
} from '../analysis/compare/sheet.js';
import { SPREAD } from '../analysis/inquiry/answers.js';
import { asWorkbook } from '../postgres/exports/xlsx.js';
import { shortText } from '../values/names.js';
import { readArgument, readDay } from './arguments.js';
import type { FORMATS } from './declare/forking.js';
import { jsonText, prepareOutput, sheetRenderers } from './files.js';
import { grouped, pour, show, signed, tabulate, tell } from './output.js';
import { printable } from './printable.js';

export interface ComparisonOptions {
  readonly format: (typeof FORMATS)[number];
  readonly json?: boolean;
  readonly monthly?: boolean;
  readonly output?: readonly string[];
}

const RENDERERS = {
  html: comparisonPage,
  svg: comparisonSvg,
  ...sheetRenderers('comparison', comparisonSheet),
  xlsx: (comparison: Comparison) => asWorkbook(comparisonSheets(comparison)),
  json: jsonText,
};

/** Before the work, so that a long run is not lost to a mistyped name. */
export async function checkOutputs({ output = [] }: ComparisonOptions): Promise<void> {
  for (const file of output) await prepareOutput(file, RENDERERS);
}

export interface Comparing extends ComparisonOptions {
  readonly from?: string;
  readonly to?: string;
  readonly title?: string;
}

export async function readComparing(options: Comparing): Promise<CompareOptions> {
  await checkOutputs(options);
  return {
    from: readDay('--from', options.from),
    to: readDay('--to', options.to),
    title: readArgument('--title', shortText.optional(), options.title),
  };
}

export async function showComparison(comparison: Comparison, options: ComparisonOptions): Promise<void> {
  const format = options.json ? 'json' : options.format;
  if (format === 'json' || format === 'table') {
    show({ json: format === 'json' }, comparison, () => describe(comparison, options));
  } else if (format === 'csv') {
    await pour(asCsv(comparisonSheet(comparison)));
    for (const note of comparison.notes) tell(`Note: ${note}`);
  } else await pour([RENDERERS[format](comparison)]);
  for (const file of options.output ?? []) await (await prepareOutput(file, RENDERERS))(comparison);
  if (comparison.banks.some(({ seek }) => seek?.value === null)) {
    tell('A seek has no answer in its range.');
    process.exitCode = 1;
  }
  if (!refusedOwnRows(comparison)) return;
  tell("Some of a variant's own accounts or payments were refused, so its figures leave them out.");
  process.exitCode = 1;
}

function describe(comparison: Comparison, { monthly }: ComparisonOptions): string[] {
  const { title, from, to, notes, banks } = comparison;
  const summary = banks.map((bank) => [
    bank.label,
    BALANCE_SHEETS[bank.balance_sheet],
    bank.currency,
    grouped(bank.total.net_interest_income),
    signed(bank.total.difference?.net_interest_income),
    shareOfFirst(comparison, bank),
    changesOf(bank).join('; '),
  ]);
  const hasArrears = showsArrears(comparison);
  const measures: [string, Measure][] = [
    ['Net interest income', 'net_interest_income'],
    ['Closing balance', 'closing_balance'],
    ...(hasArrears ? [['Arrears', 'arrears'] as [string, Measure]] : []),
  ];
  const whole = measures.map(([name, measure]) =>
    table(
      banks,
      name,
      measure,
      byProduct(banks, measure, (bank) => bank),
    ),
  );
  const months = measures
    .slice(0, monthly ? undefined : 1)
    .map(([name, measure]) => table(banks, name, measure, byMonth(comparison, measure, monthly)));
  return [
    `${title}: ${from} to ${to}`,
    '',
    ...tabulate(['Bank', 'Balance sheet', '', 'Net interest income', 'Difference', '', 'Changes'], summary),
    ...[...pathsTable(banks), ...months, ...bridgeTable(banks), ...whole].flatMap((lines) => ['', ...lines]),
    '',
    ...(hasArrears ? [] : ["There are no arrears at any month's end."]),
    ...notes,
  ];
}

function pathsTable(banks: readonly Compared[]): string[][] {
  const given = banks.flatMap(({ label, paths }) => (paths ? { label, paths } : []));
  const rows = [
    ['Base path', ...given.map(({ paths }) => grouped(paths.base))],
    ...SPREAD.map(([key, name]) => [name, ...given.map(({ paths }) => grouped(paths.income[key]))]),
  ];
  return given.length > 0
    ? [tabulate(['Income on the paths', ...given.map(({ label }) => printable(label))], rows)]
    : [];
}

function bridgeTable(banks: readonly Compared[]): string[][] {
  const rows = banks.flatMap(({ label, bridge, total }) =>
    bridge
      ? [
          [
            label,
            ...[bridge.volume, bridge.mix, bridge.rate, total.difference?.net_interest_income].map((each) =>
              signed(each),
            ),
          ],
        ]
      : [],
  );
  return rows.length > 0 ? [tabulate(['Difference from', 'Volume', 'Mix', 'Rate', 'Total'], rows)] : [];
}

/** Its name, and each bank's figures. */
type Row = readonly [string, readonly (Figures | undefined)[]];

function byProduct(
  banks: readonly Compared[],
  measure: Measure,
  spanOf: (bank: Compared) => Span | undefined,
  prefix = '',
): Row[] {
  const spans = banks.flatMap((bank) => spanOf(bank) ?? []);
  const lines = spans.map((each) => linesIn(each, measure));
  return [
    ...(lines[0] ?? []).map(({ product }, index): Row => [
      prefix + product,
      lines.map((each) => each[index]),
    ]),
    [`${prefix}Total`, spans.map(({ total }) => total)],
  ];
}

function byMonth({ banks, months }: Comparison, measure: Measure, withProducts = false): Row[] {
  return months.flatMap(({ month }, index): Row[] =>
    withProducts
      ? byProduct(banks, measure, (bank) => bank.months[index], `${month} `)
      : [[month, banks.map((bank) => bank.months[index]?.total)]],
  );
}

function table(banks: readonly Compared[], name: string, measure: Measure, rows: readonly Row[]): string[] {
  const cells = (figures: Figures | undefined): string[] => [
    grouped(figures?.[measure] ?? ''),
    ...(figures?.difference ? [signed(figures.difference[measure])] : []),
  ];
  return tabulate(
    [name, ...banks.flatMap(({ label, total }) => [printable(label), ...(total.difference ? ['diff'] : [])])],
    rows.map(([first, figures]) => [first, ...figures.flatMap(cells)]),
  );
}
