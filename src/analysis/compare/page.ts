/** A comparison as one HTML page that loads nothing and runs nothing, so it can be mailed or printed. */

import { TREASURY } from '../../postgres/exports/report-sheets.js';
import { decimalsIn } from '../../values/money/decimal.js';
import { colourOf, chartSvg } from '../charts/chart.js';
import { amountFormat, isShownWhole, longDay, type AmountFormat } from '../charts/figures.js';
import { SPREAD } from '../inquiry/answers.js';
import { BALANCE_SHEETS, comparisonCharts, monthName } from './charts.js';
import type { Compared, Comparison, Figures, Measure, Span } from './comparison.js';
import { changesOf, linesIn, shareOfFirst, showsArrears } from './sheet.js';
import { templates } from '../charts/templates.js';

interface Table {
  readonly caption: string;
  readonly corner: string;
  readonly rows: readonly {
    name: string;
    isTotal?: boolean;
    cells: { value: string; difference: string }[];
  }[];
}

export function comparisonPage(comparison: Comparison): string {
  const { title, from, to, notes, banks } = comparison;
  const tables = new Tables(comparison);
  const first = banks[0] as Compared;
  const hasArrears = showsArrears(comparison);
  const sources = new Set(banks.map(({ fork }) => fork?.source));
  return templates.render('comparison', {
    title,
    notes,
    source: sources.size === 1 ? first.fork?.source : undefined,
    period: `${longDay(from)} to ${longDay(to)}`,
    currencies: [...new Set(banks.map(({ currency }) => currency))],
    sheets: [...new Set(banks.map(({ balance_sheet }) => balance_sheet))],
    banks: banks.map((bank, place) => ({
      label: bank.label,
      currency: bank.currency,
      colour: colourOf(place),
      changes: bank.fork?.changes.length === 0 ? ['no changes'] : changesOf(bank),
      sheet: BALANCE_SHEETS[bank.balance_sheet],
      ...tables.cell(bank, bank.total, 'net_interest_income'),
      share: shareOfFirst(comparison, bank).replace('-', '−'),
      margin: bank.total.margin === null ? '' : `${bank.total.margin.replace('-', '−')}%`,
    })),
    charts: comparisonCharts(comparison).map(chartSvg),
    hasArrears,
    tables: [
      ...tables.paths(),
      tables.byProduct('Net interest income by product', 'net_interest_income'),
      ...tables.bridge(),
      tables.byMonth('Net interest income by month', 'net_interest_income', ({ total }) => total),
      tables.byProduct('Closing balances by product (loans are negative)', 'closing_balance'),
      ...(hasArrears ? [tables.byProduct('Closing arrears by product', 'arrears')] : []),
    ],
    products: first.products.map(({ product }, index) => {
      const pick = ({ products }: Span): Figures | undefined => products[index];
      const monthly = [
        tables.byMonth('Net interest income', 'net_interest_income', pick),
        tables.byMonth('Closing balance', 'closing_balance', pick),
        ...(hasArrears ? [tables.byMonth('Closing arrears', 'arrears', pick)] : []),
      ];
      return { product, tables: monthly };
    }),
  });
}

class Tables {
  readonly #comparison: Comparison;
  readonly #formats = new Map<string, AmountFormat>();

  constructor(comparison: Comparison) {
    this.#comparison = comparison;
    const isWhole = comparison.banks.some(({ total }) => isShownWhole(total.net_interest_income));
    for (const { bank, total } of comparison.banks)
      this.#formats.set(bank, amountFormat(isWhole ? 0 : decimalsIn(total.net_interest_income)));
  }

  cell(
    bank: Compared,
    figures: Figures | undefined,
    measure: Measure,
  ): { value: string; difference: string } {
    return {
      value: this.#worded(bank, 'value', figures?.[measure]),
      difference: this.#worded(bank, 'difference', figures?.difference?.[measure]),
    };
  }

  #worded({ bank }: Compared, kind: 'value' | 'difference', amount: string | undefined): string {
    return amount === undefined ? '' : (this.#formats.get(bank)?.[kind](amount) ?? '');
  }

  byProduct(caption: string, measure: Measure): Table {
    const { banks } = this.#comparison;
    const lines = banks.map((bank) => linesIn(bank, measure));
    const rows = (lines[0] ?? []).map(({ product }, index) => ({
      name: product === TREASURY ? 'Treasury (net cash)' : product,
      cells: banks.map((bank, place) => this.cell(bank, lines[place]?.[index], measure)),
    }));
    return { caption, corner: 'Product', rows: [...rows, this.#total(measure, ({ total }) => total)] };
  }

  /** None where no variant has paths. */
  paths(): Table[] {
    const { banks } = this.#comparison;
    const rows = SPREAD.map(([key, name]) => ({
      name,
      cells: banks.map((bank) => ({
        value: this.#worded(bank, 'value', bank.paths?.income[key]),
        difference: '',
      })),
    }));
    return banks.some(({ paths }) => paths)
      ? [{ caption: 'Net interest income on the paths', corner: 'Paths', rows }]
      : [];
  }

  /** None where no bank has a difference. */
  bridge(): Table[] {
    const { banks } = this.#comparison;
    const row = (name: string, of: (bank: Compared) => string | undefined): Table['rows'][number] => ({
      name,
      cells: banks.map((bank) => ({ value: this.#worded(bank, 'difference', of(bank)), difference: '' })),
    });
    const rows = [
      row('Volume', ({ bridge }) => bridge?.volume),
      row('Mix', ({ bridge }) => bridge?.mix),
      row('Rate', ({ bridge }) => bridge?.rate),
      { ...row('Difference', ({ total }) => total.difference?.net_interest_income), isTotal: true },
    ];
    return banks.some(({ bridge }) => bridge)
      ? [{ caption: 'Where the difference comes from', corner: 'Part', rows }]
      : [];
  }

  byMonth(caption: string, measure: Measure, pick: (span: Span) => Figures | undefined): Table {
    const { banks, months } = this.#comparison;
    const rows = months.map((month, index) => ({
      name: monthName(month),
      cells: banks.map((bank) => this.cell(bank, bank.months[index] && pick(bank.months[index]), measure)),
    }));
    return {
      caption,
      corner: 'Month',
      rows: measure === 'net_interest_income' ? [...rows, this.#total(measure, pick)] : rows,
    };
  }

  #total(measure: Measure, pick: (span: Span) => Figures | undefined): Table['rows'][number] {
    const cells = this.#comparison.banks.map((bank) => this.cell(bank, pick(bank), measure));
    return { name: measure === 'closing_balance' ? 'Deposits less loans' : 'Total', isTotal: true, cells };
  }
}
