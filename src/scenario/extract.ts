/** What a file of accounts shows only as a whole, or beside its products: signs and rates that would be misread. */

import type { Amount } from '../values/money/amount.js';
import { abs } from '../values/money/decimal.js';
import { formatRate, HUNDRED_PERCENT, type Rate } from '../values/money/rate.js';
import type { FileRow, Table } from './files/file-row.js';
import { isMarkedCredit } from './files/numbers.js';
import { DIRECTION } from './files/rows.js';
import { checkSignWords, reportClosed, reportDirections, signOption } from './files/unread-columns.js';
import { isFixed, rateIn, type Draft, type Offer } from './own-terms.js';

/** A column with any rate of this many percent is not one of fractions. */
export const LEAST_PERCENT: Rate = (3n * HUNDRED_PERCENT) / 1000n;

export function fractionOrPercent(largest: Rate, beside = ''): string {
  const [written, percent] = [formatRate(largest), formatRate(100n * largest)];
  return `the largest rate in this column is ${written}${beside}; give rate_unit: fraction if it means ${percent}%, or rate_unit: percent if it means ${written}%`;
}

/** A column of rates, for as long as all of them are small enough to be fractions. */
interface SmallRates {
  largest: Rate;
  line: number;
  /** The highest that its rows' products give, and whether any gives none. */
  usual: Rate;
  uncompared: boolean;
}

export class Extract {
  readonly #table: Table;
  #notedAccrual = false;
  readonly #small = new Map<string, SmallRates>();
  readonly #directions = new Map<string, string | undefined>();
  readonly #stopsTracking: boolean;
  #firstLoan: { readonly line: number; readonly negative: boolean } | undefined;
  #anyNegative = false;

  constructor(table: Table) {
    this.#table = table;
    this.#stopsTracking = table.columns.has('rate') && table.source.rates !== 'own';
    for (const [field, { kind, convert }] of table.source.rateUnit ? [] : table.columns) {
      if (kind === 'rate' && !convert)
        this.#small.set(field, { largest: 0n, line: 0, usual: 0n, uncompared: false });
    }
  }

  /** The balance, with the sign that a column of directions gives it. */
  signed(row: FileRow, balance: Amount, offer: Offer | undefined): Amount {
    if (balance === 0n) return balance;
    const side = row.direction();
    if (row.has(DIRECTION)) {
      const word = row.cell(DIRECTION);
      if (this.#directions.size < 10) this.#directions.set(word, side);
      const option = (): string => signOption(this.#table.headerOf(DIRECTION), [...this.#directions.keys()]);
      if (side === undefined)
        row.reject(DIRECTION, `"${word}" is neither a debit nor a credit; give ${option()}`);
      if (side === 'credit' && balance < 0n) row.reject('balance', `is negative, yet marked "${word}"`);
    }
    this.#anyNegative ||= balance < 0n;
    const signed = side === 'debit' ? -abs(balance) : balance;
    if (offer?.role === 'loan') this.#checkLoanSign(row, signed < 0n, side === 'credit');
    return signed;
  }

  /** A file may write what loans owe in either sign, but one of the other sign is then in credit. */
  #checkLoanSign(row: FileRow, negative: boolean, marked: boolean): void {
    const fix = 'a loan cannot open in credit, so correct the row or leave it out';
    if (marked || (!negative && isMarkedCredit(row.cell('balance'))))
      return row.reject('balance', `"${row.cell('balance')}" is marked as a credit; ${fix}`);
    this.#firstLoan ??= { line: row.position, negative };
    if (negative === this.#firstLoan.negative) return;
    const cause = `differs in sign from the loan on line ${this.#firstLoan.line}, so one of them is in credit`;
    row.reject('balance', `"${row.cell('balance')}" ${cause}; ${fix}`);
  }

  checkRates(row: FileRow, offer: Offer): void {
    // A term deposit's own rate lasts only for its term, so it stops nothing.
    if (
      this.#stopsTracking &&
      offer.tracks &&
      offer.role !== 'term_deposit' &&
      /^[^{]*\d/.test(row.cell('rate'))
    ) {
      row.reject(
        'rate',
        `would stop this account tracking, as "${offer.product}" does; give columns: { current_rate: ${this.#table.headerOf('rate')} } to keep it following at this rate's margin, or rates: own to fix it at this rate`,
      );
    }
    if (this.#small.size === 0) return;
    for (const [field, small] of this.#small) {
      const rate = row.cell(field) === '' ? undefined : row.quietly(field, rateIn);
      if (!rate) continue;
      if (abs(rate) >= LEAST_PERCENT || row.cell(field).includes('%')) this.#small.delete(field);
      if (rate > small.largest) [small.largest, small.line] = [rate, row.position];
      // A small bonus is no sign of anything, so it is compared with the product's bonus alone.
      const usual = rateIn(offer.terms[field] ?? offer.terms.rate);
      if (usual === undefined) small.uncompared = true;
      else if (usual > small.usual) small.usual = usual;
    }
  }

  /** What a loan's rules would refuse for want of a column, and so in every such row. */
  checkLoan(draft: Draft): void {
    const { row, offer, own, opened, today } = draft;
    const table = this.#table;
    if (own.days_past_due !== undefined && Number(own.days_past_due) > 0 && !row.has('arrears')) {
      row.reject(
        'days_past_due',
        `is past due, and no column says by how much; give columns: { arrears: HEADER }, or ${table.toIgnore('days_past_due')} to bring every loan in as up to date`,
      );
    }
    if (
      own.fixed_until !== undefined &&
      own.rate !== undefined &&
      !row.has('fixed_rate') &&
      !row.has('current_rate')
    ) {
      if (offer.terms.fixed_rate === undefined && isFixed(draft)) {
        row.reject(
          'rate',
          `is read as the rate after the fix, which leaves the fix with none; if it is the rate today, give columns: { current_rate: ${table.headerOf('rate')} }, and no rate there`,
        );
      }
    }
    if (this.#notedAccrual || opened === undefined || opened >= today) return;
    this.#notedAccrual = true;
    if (row.has('accrued')) return;
    table.findings.note(
      table.header.grid.name,
      'has no accrued, so its loans owe no interest from before they join; unless their balances include it, give defaults: { accrued: worked_out }',
    );
  }

  /** After the last row. */
  finish(): void {
    const table = this.#table;
    for (const [field, { largest, line, usual, uncompared }] of this.#small) {
      if (largest === 0n || !(uncompared || usual > 10n * largest)) continue;
      const beside = usual > 0n ? `, and the product's is ${formatRate(usual)}%` : '';
      table.findings.error(table.placeOfField(field, line), fractionOrPercent(largest, beside));
    }
    reportClosed(table);
    checkSignWords(table, this.#directions);
    if (!this.#anyNegative && !table.columns.has(DIRECTION) && table.columns.has('balance'))
      reportDirections(table, 'usual');
  }
}
