/** A pack's tables, as the terminal, the workbook and the page all show them. */

import type { AmountFormat } from '../../charts/figures.js';
import { formatTenor } from '../curve.js';
import type { AccountsQuery } from '../detail.js';
import { CASES, SHOCKS, type Assumption, type Case, type RiskPack } from '../pack.js';
import { shockedRate } from './shocked-rate.js';

/** A `change` is an amount that is shown with its sign either way. */
export type Kind = 'text' | 'count' | 'day' | 'amount' | 'change' | 'percent';

export interface Row {
  /** Figures are plain decimals. */
  readonly cells: readonly (string | null)[];
  /** The defaults that this row's figures rest on, where its table has none for all of its rows. */
  readonly defaults?: string;
  /** By cell: which accounts make up its figure. */
  readonly behind?: readonly (Partial<AccountsQuery> | null)[];
  readonly isTotal?: boolean;
  readonly isAlarming?: boolean;
}

export interface Table {
  readonly caption: string;
  readonly columns: Readonly<Record<string, Kind>>;
  readonly rows: readonly Row[];
  /** The defaults that all of its figures rest on. */
  readonly defaults?: string;
}

type Measure = Assumption['affects'][number];

export const CASE_NAMES: Readonly<Record<Case, string>> = {
  base: 'Base',
  parallel_up: 'Parallel up',
  parallel_down: 'Parallel down',
  steepener: 'Steepener',
  flattener: 'Flattener',
  short_up: 'Short up',
  short_down: 'Short down',
};

export const MEASURE_NAMES: Readonly<Record<Measure, string>> = {
  eve: 'Economic value',
  income: 'Income',
  gap: 'Gap',
  ladder: 'Ladder',
};

const TREASURY = 'Treasury (net cash)';

const each = (names: readonly string[], kind: Kind): Record<string, Kind> =>
  Object.fromEntries(names.map((name) => [name, kind]));

const SHOCK_NAMES = SHOCKS.map((shock) => CASE_NAMES[shock]);

/** A few words for each default of one product that bears on these measures; with null, for each of the bank's. */
function briefsOf({ assumptions }: RiskPack, measures: readonly Measure[], product: string | null): string {
  return assumptions
    .filter((one) => one.is_default && one.product === product)
    .filter(({ affects }) => affects.some((measure) => measures.includes(measure)))
    .map(({ brief }) => brief)
    .join(', ');
}

/** A total rests on the bank's defaults, and on every product's. */
function defaultsOfTotal(pack: RiskPack, ...measures: Measure[]): string {
  const ofProducts = pack.products.flatMap(({ product }) => {
    const briefs = briefsOf(pack, measures, product);
    return briefs ? `${product} (${briefs})` : [];
  });
  return [...ofProducts, briefsOf(pack, measures, null)].filter(Boolean).join('; ');
}

export function summary(pack: RiskPack): Table {
  return {
    caption: 'Summary',
    columns: {
      Case: 'text',
      'Economic value': 'amount',
      'Change in value': 'change',
      'Income, 12 months': 'amount',
      'Change in income': 'change',
    },
    rows: CASES.map((name) => {
      const change = (figures: RiskPack['eve']): string | null => (name === 'base' ? null : figures[name]);
      const [value, income] = [
        { figure: 'eve', shock: name },
        { figure: 'income', shock: name },
      ] as const;
      return {
        cells: [
          CASE_NAMES[name],
          pack.eve[name],
          change(pack.eve_change),
          pack.income[name],
          change(pack.income_change),
        ],
        behind: [null, value, value, income, income],
      };
    }),
    defaults: defaultsOfTotal(pack, 'eve', 'income'),
  };
}

/** It has no rows unless the file gives `tier_1`. */
export function outlierTests(pack: RiskPack): Table {
  const { outliers } = pack;
  return {
    caption: 'Outlier tests',
    columns: {
      Test: 'text',
      'Worst shock': 'text',
      Loss: 'amount',
      'Tier 1': 'amount',
      'Of tier 1': 'percent',
      Limit: 'percent',
      Result: 'text',
    },
    rows: (['eve', 'income'] as const).flatMap((measure) => {
      if (!outliers) return [];
      const { shock, loss, percent, limit, is_outlier } = outliers[measure];
      const [worst, result] = [
        shock ? CASE_NAMES[shock] : 'None loses',
        is_outlier ? 'Outlier' : 'Within the limit',
      ];
      return {
        cells: [MEASURE_NAMES[measure], worst, loss, outliers.tier_1, percent, limit, result],
        behind: [null, null, shock && { figure: measure, shock }],
        defaults: defaultsOfTotal(pack, measure),
        isAlarming: is_outlier,
      };
    }),
  };
}

export function byProduct(pack: RiskPack, measure: 'eve' | 'income'): Table {
  const cellsOf = (name: string, balance: string, figures: RiskPack['treasury']): string[] => [
    name,
    balance,
    figures[measure].base,
    ...SHOCKS.map((shock) => figures[`${measure}_change`][shock]),
  ];
  const behind = (product?: string): NonNullable<Row['behind']> => [
    null,
    null,
    ...CASES.map((shock) => ({ figure: measure, shock, product })),
  ];
  return {
    caption: `${MEASURE_NAMES[measure]} by product, and its change in each shock`,
    columns: { Product: 'text', Balance: 'amount', Base: 'amount', ...each(SHOCK_NAMES, 'change') },
    rows: [
      ...pack.products.map((one) => ({
        cells: cellsOf(one.product, one.balance, one),
        behind: behind(one.product),
        defaults: briefsOf(pack, [measure], one.product),
      })),
      { cells: cellsOf(TREASURY, pack.balance_sheet.cash, pack.treasury) },
      {
        cells: cellsOf('Total', pack.balance_sheet.net, pack),
        behind: behind(),
        defaults: briefsOf(pack, [measure], null),
        isTotal: true,
      },
    ],
  };
}

export function byMonth(pack: RiskPack): Table {
  const cellsOf = (name: string, income: RiskPack['income']): string[] => [
    name,
    ...CASES.map((one) => income[one]),
  ];
  return {
    caption: 'Income by month',
    columns: { Month: 'text', ...each([CASE_NAMES.base, ...SHOCK_NAMES], 'amount') },
    rows: [
      ...pack.months.map(({ month, income }) => ({ cells: cellsOf(month, income) })),
      { cells: cellsOf('Total', pack.income), isTotal: true },
    ],
    defaults: defaultsOfTotal(pack, 'income'),
  };
}

const BRIDGE = each(['Volume', 'Mix', 'Rate'], 'change');

export function bridge(pack: RiskPack): Table {
  return {
    caption: 'From the base to each shock: volume, mix and rate',
    columns: { Shock: 'text', ...BRIDGE, 'Change in income': 'change' },
    rows: pack.bridge.map(({ shock, volume, mix, rate }) => ({
      cells: [CASE_NAMES[shock], volume, mix, rate, pack.income_change[shock]],
      behind: [null, null, null, null, { figure: 'income', shock }],
    })),
    defaults: defaultsOfTotal(pack, 'income'),
  };
}

export function bridgeByProduct(pack: RiskPack): Table {
  return {
    caption: 'Volume, mix and rate by product',
    columns: { Shock: 'text', Product: 'text', ...BRIDGE },
    rows: pack.bridge.flatMap(({ shock, products }) =>
      products.map(({ product, volume, mix, rate }) => ({
        cells: [CASE_NAMES[shock], product, volume, mix, rate],
        defaults: briefsOf(pack, ['income'], product),
      })),
    ),
  };
}

const BUCKET_CAPTIONS = { gap: 'Repricing gap', ladder: 'Maturity ladder' } as const;

export function buckets(pack: RiskPack, measure: 'gap' | 'ladder'): Table {
  return {
    caption: BUCKET_CAPTIONS[measure],
    columns: {
      Bucket: 'text',
      Until: 'day',
      ...each(['Cash', 'Assets', 'Liabilities', 'Swaps', 'Net', 'Cumulative', 'Interest'], 'amount'),
    },
    rows: pack[measure].map(
      ({ bucket, until, cash, assets, liabilities, swaps, net, cumulative, interest }) => ({
        cells: [bucket, until, cash, assets, liabilities, swaps, net, cumulative, interest],
        behind: [
          null,
          null,
          null,
          ...(['asset', 'liability', 'swaps', undefined] as const).map((side) => ({
            figure: measure,
            bucket,
            side,
          })),
        ],
      }),
    ),
    defaults: defaultsOfTotal(pack, measure),
  };
}

export function bucketsByProduct(pack: RiskPack, measure: 'gap' | 'ladder'): Table {
  return {
    caption: `${BUCKET_CAPTIONS[measure]} by product`,
    columns: { Bucket: 'text', Product: 'text', Side: 'text', Principal: 'amount', Interest: 'amount' },
    rows: pack[measure].flatMap(({ bucket, products }) =>
      products.map(({ product, side, principal, interest }) => ({
        cells: [bucket, product, side, principal, interest],
        behind: [null, null, null, { figure: measure, bucket, product, side }],
        defaults: briefsOf(pack, [measure], product),
      })),
    ),
  };
}

export function curve(pack: RiskPack): Table {
  return {
    caption: 'Zero rates at the tenors of the curve',
    columns: { Tenor: 'text', ...each([CASE_NAMES.base, ...SHOCK_NAMES], 'percent') },
    rows: pack.curve.points.map(({ years }) => ({
      cells: [formatTenor(years), ...CASES.map((name) => shockedRate(pack, name, years).toFixed(4))],
    })),
  };
}

export function assumptions(pack: RiskPack): Table {
  return {
    caption: 'Assumptions',
    columns: { Of: 'text', Key: 'text', Default: 'text', 'Bears on': 'text', Assumption: 'text' },
    rows: pack.assumptions.map(({ product, key, is_default, affects, text }) => ({
      cells: [
        product ?? 'The bank',
        key,
        is_default ? 'default' : null,
        affects.map((measure) => (measure === 'eve' ? 'value' : measure)).join(', '),
        text,
      ],
    })),
  };
}

export function refusals(pack: RiskPack): Table {
  return {
    caption: 'Refused while income was projected',
    columns: {
      Case: 'text',
      Kind: 'text',
      Reason: 'text',
      Count: 'count',
      Amount: 'amount',
      Example: 'text',
    },
    rows: pack.refusals.map(({ case: name, kind, reason, count, amount, example }) => ({
      cells: [CASE_NAMES[name], kind, reason, String(count), amount, example],
    })),
  };
}

/** A cell as people read it. */
export function worded(cell: string | null, kind: Kind | undefined, format: AmountFormat): string {
  if (cell === null) return '';
  if (kind === 'amount') return format.value(cell);
  if (kind === 'change') return format.difference(cell);
  return kind === 'percent' ? `${cell}%` : cell;
}

export const LEFT_TO_DEFAULT = 'Left to a default';

/** What every reader of a pack is told. */
export const BASIS = [
  'Every amount is positive for the bank, so deposits are negative.',
  "Economic value is net cash plus the discounted cash flows of today's accounts, each until its rate can next change.",
  'Income is net interest income over 12 months, on a constant balance sheet.',
  'The gap has principal by when its rate can next change, and the ladder by when its contract repays it. Interest stands apart.',
  'Credit losses, transfer pricing, options and the pipeline of offers are not modelled. This is not a regulatory return.',
] as const;
