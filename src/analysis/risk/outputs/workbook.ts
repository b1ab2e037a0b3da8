/** A pack as one workbook, with a sheet for each table. */

import type { ColumnKind, Sheet } from '../../../postgres/exports/exports.js';
import { asWorkbook } from '../../../postgres/exports/xlsx.js';
import type { RiskPack } from '../pack.js';
import * as tables from './tables.js';

const KINDS: Readonly<Record<tables.Kind, ColumnKind>> = {
  text: 'text',
  count: 'id',
  day: 'day',
  amount: 'amount',
  change: 'amount',
  percent: 'rate',
};

export function packWorkbook(pack: RiskPack): Promise<Buffer> {
  const named = {
    Summary: tables.summary(pack),
    ...(pack.outliers && { 'Outlier tests': tables.outlierTests(pack) }),
    About: about(pack),
    'Value by product': tables.byProduct(pack, 'eve'),
    'Income by product': tables.byProduct(pack, 'income'),
    'Income by month': tables.byMonth(pack),
    Bridge: tables.bridge(pack),
    'Bridge by product': tables.bridgeByProduct(pack),
    Gap: tables.buckets(pack, 'gap'),
    'Gap by product': tables.bucketsByProduct(pack, 'gap'),
    Ladder: tables.buckets(pack, 'ladder'),
    'Ladder by product': tables.bucketsByProduct(pack, 'ladder'),
    Curve: tables.curve(pack),
    Assumptions: tables.assumptions(pack),
    Refusals: tables.refusals(pack),
  };
  return asWorkbook(Object.fromEntries(Object.entries(named).map(([name, table]) => [name, sheetOf(table)])));
}

function about({ title, source, as_of, at, currency, notes }: RiskPack): tables.Table {
  const rows = [
    ['Title', title],
    ['Book', source],
    ['As of', as_of],
    ['Clock', at],
    ['Currency', currency],
    ...notes.map((note) => ['Note', note]),
    ...tables.BASIS.map((line) => ['Basis', line]),
    [
      'Basis',
      "In the sheets of value and income by product, each shock's column is its change from the base.",
    ],
  ];
  return {
    caption: 'About',
    columns: { Item: 'text', Detail: 'text' },
    rows: rows.map((cells) => ({ cells })),
  };
}

/** A row may be copied or filtered on its own, so each carries the defaults that it rests on. */
function sheetOf({ columns, rows, defaults: shared }: tables.Table): Sheet {
  const hasDefaults = Boolean(shared) || rows.some(({ defaults }) => defaults);
  const headers = Object.entries(columns).map(
    ([name, kind]) => [kind === 'percent' ? `${name} (%)` : name, KINDS[kind]] as const,
  );
  return {
    columns: { ...Object.fromEntries(headers), ...(hasDefaults && { [tables.LEFT_TO_DEFAULT]: 'text' }) },
    chunks: [rows.map(({ cells, defaults = shared }) => [...cells, ...(defaults ? [defaults] : [])])],
  };
}
