/** How each column of a file writes its dates and numbers, decided from all of its cells. */

import type { Currency } from '../../values/money/amount.js';
import { cleanDate, isAllDigits, isIso, needsFormat, orderShownBy, type DateOrder } from './dates.js';
import {
  cleanCount,
  cleanNumber,
  cleanRate,
  isCurrencyOtherThan,
  markShownBy,
  percentOf,
  rounded,
  unitsOf,
  type DecimalMark,
} from './numbers.js';
import type { CsvRecord } from './records.js';
import type { CellKind, FileSource } from './rows.js';
import { NEVER_DATE } from './vocabulary.js';

/** How most amounts are written, which needs no respelling. */
const TWO_DECIMALS = /^-?\d+\.\d\d$/;

const BREAK = /[\t\r\n]+/;

/** A workbook's rates and accruals are often a formula's result, with more decimals than anyone meant. */
const FINEST_DECIMALS = 6;

/** How a system writes that a date, a rate or a count does not apply. */
const NO_VALUE = /^(?:-|n\/?a|null)$/i;

/** One choice that a column makes throughout. The first cell that can be read only one way settles it. */
class Convention<Style extends string> {
  style: Style | undefined;
  /** The line that settled it. */
  line: number | undefined;
  /** Whether a cell has been met that cannot be read without it. */
  needed = false;
  readonly #shownBy: (text: string) => Style | 'either' | undefined;

  constructor(shownBy: (text: string) => Style | 'either' | undefined, given: Style | undefined) {
    this.#shownBy = shownBy;
    this.style = given;
  }

  learn(records: readonly CsvRecord[], index: number): void {
    for (const { line, cells, numbers } of records) {
      if (this.style !== undefined) return;
      if (numbers?.includes(index) && !isAllDigits(cells[index] ?? '')) continue;
      const shown = this.#shownBy(cells[index] ?? '');
      if (shown === 'either') this.needed = true;
      else if (shown !== undefined) [this.style, this.line] = [shown, line];
    }
  }

  /** Throws a RangeError if the cell is written the other way. */
  check(text: string, subject: string): void {
    const shown = this.#shownBy(text);
    if (this.style === undefined || shown === undefined || shown === 'either' || shown === this.style) return;
    const witness = this.line === undefined ? 'the scenario gives' : `line ${this.line} has`;
    throw new RangeError(`"${text}" has another ${subject} than ${witness}`);
  }
}

/**
 * A spreadsheet that opens a file from abroad swaps day and month wherever it can, and leaves the other dates as
 * text. So date cells that could all be swapped, among text that none could, are suspect.
 */
class HalfConverted {
  #cleared = false;
  #text: string | undefined;
  #date: { readonly line: number; readonly text: string } | undefined;

  learn(records: readonly CsvRecord[], index: number): void {
    for (const { line, cells, numbers } of records) {
      if (this.#cleared || !numbers) return;
      const text = cells[index] ?? '';
      if (numbers.includes(index) && isIso(text)) {
        const [month, day] = [text.slice(5, 7), text.slice(8, 10)];
        this.#cleared = day > '12';
        if (day !== month) this.#date ??= { line, text };
      } else if (text.includes('/') && !NEVER_DATE.test(text)) {
        const shown = orderShownBy(text);
        this.#cleared = shown === 'either';
        if (shown) this.#text ??= text;
      }
    }
  }

  get doubt(): { readonly line: number; readonly cause: string } | undefined {
    if (this.#cleared || !this.#text || !this.#date) return undefined;
    const format = orderShownBy(this.#text) === 'dmy' ? 'DD/MM/YYYY' : 'MM/DD/YYYY';
    return {
      line: this.#date.line,
      cause: `is the date ${this.#date.text}, among text such as "${this.#text}", so a spreadsheet may have swapped its day and month; load the file that this was made from, or give date_format: ${format} if its dates are right`,
    };
  }
}

/** Under 0.3, and not zero. */
const SMALL_RATE = /^0?[.,](?=[0-2])\d*[1-9]/;

/** The style of a column that shows none itself: that of the file's other columns, if they agree. */
function sharedStyle<Style extends string>(columns: Map<number, Convention<Style>>): Style | undefined {
  const styles = new Set([...columns.values()].flatMap(({ style }) => style ?? []));
  return styles.size === 1 ? [...styles][0] : undefined;
}

export class Notation {
  readonly #orders = new Map<number, Convention<DateOrder>>();
  readonly #marks = new Map<number, Convention<DecimalMark>>();
  readonly halfConverted = new Map<number, HalfConverted>();
  /** For each column of rates, a cell with a percent sign and one that may be a fraction. Absent given `rate_unit`. */
  readonly #rateForms = new Map<number, { percent?: string; small?: string }>();
  readonly #givenOrder: DateOrder | undefined;
  readonly #currency: Currency;
  readonly #units: readonly string[];
  /** Semicolons are what spreadsheets write where the comma is the decimal mark. */
  readonly #mayBeContinental: boolean;
  readonly #inFractions: boolean;

  constructor(
    columns: readonly { readonly index: number; readonly kind: CellKind }[],
    source: FileSource,
    delimiter: string | undefined,
    currency: Currency,
  ) {
    for (const { index, kind } of columns) {
      if (kind === 'date' || kind === 'day' || kind === 'any') {
        this.#orders.set(index, new Convention(orderShownBy, source.dateOrder));
      }
      if ((kind === 'date' || kind === 'day') && !delimiter && !source.dateOrder)
        this.halfConverted.set(index, new HalfConverted());
      if (kind === 'rate' && !source.rateUnit) this.#rateForms.set(index, {});
      if (kind === 'amount' || kind === 'accrual' || kind === 'any') {
        this.#marks.set(index, new Convention(markShownBy, source.decimalMark));
      }
    }
    this.#givenOrder = source.dateOrder;
    this.#inFractions = source.rateUnit === 'fraction';
    this.#currency = currency;
    this.#units = unitsOf(currency);
    this.#mayBeContinental = delimiter === ';';
  }

  learn(records: readonly CsvRecord[]): void {
    for (const [index, convention] of [...this.#orders, ...this.#marks, ...this.halfConverted])
      convention.learn(records, index);
  }

  /** Whether some cell that was learnt from waits on one further down. */
  get undecided(): boolean {
    const conventions = [...this.#orders.values(), ...this.#marks.values()];
    return conventions.some(({ needed, style }) => needed && style === undefined);
  }

  isForeign(unit: string): boolean {
    return !this.#units.includes(unit.toLowerCase()) && isCurrencyOtherThan(unit, this.#currency);
  }

  /** The cell as ISO 8601 or a plain decimal, if it has a value. Throws a RangeError that says why it cannot be. */
  clean(text: string, index: number, kind: CellKind, isNumber: boolean): string | undefined {
    switch (kind) {
      case 'text':
        return BREAK.test(text) ? text.split(BREAK).join(' ') : text;
      case 'word':
        return text.toLowerCase();
      case 'amount':
      case 'accrual':
        if (isNumber && kind === 'accrual')
          return rounded(cleanNumber(text, '.', this.#units), FINEST_DECIMALS);
        if (isNumber) return cleanNumber(text, '.', this.#units);
        return this.#money(text, index, kind === 'accrual' || this.#currency.decimals >= 3);
      case 'verbatim':
      case 'any':
        return text;
      default: {
        if (NO_VALUE.test(text)) return undefined;
        const clean = this.#measure(text, index, kind);
        return isNumber && kind === 'rate' ? rounded(clean, FINEST_DECIMALS) : clean;
      }
    }
  }

  #measure(text: string, index: number, kind: 'date' | 'day' | 'rate' | 'count' | 'months' | 'days'): string {
    switch (kind) {
      case 'date':
        return this.#date(text, index);
      case 'day':
        return this.#date(text, index).replace(/[T ]00:00(?::00(?:\.0+)?)?$/, '');
      case 'rate':
        return this.#inFractions ? percentOf(text) : this.#percent(text, index);
      default:
        return cleanCount(text, kind);
    }
  }

  #percent(text: string, index: number): string {
    const forms = this.#rateForms.get(index);
    if (forms && text.endsWith('%')) forms.percent = text;
    else if (forms && text < '1' && SMALL_RATE.test(text)) forms.small = text;
    else return cleanRate(text);
    if (!forms.percent || !forms.small) return cleanRate(text);
    throw new RangeError(
      `this column has both "${forms.percent}" and "${forms.small}"; give rate_unit: fraction if its plain figures are fractions, or rate_unit: percent if not`,
    );
  }

  #date(text: string, index: number): string {
    if (isIso(text)) return text;
    if (this.#givenOrder !== undefined) return cleanDate(text, this.#givenOrder);
    const column = this.#orders.get(index);
    column?.check(text, 'order of day and month');
    if (isAllDigits(text)) return cleanDate(text, column?.style);
    // Only dates with no separators can show that the year comes first, and it need not in those that have them.
    const order = column?.style ?? sharedStyle(this.#orders);
    return cleanDate(text, needsFormat(text) || order === 'ymd' ? undefined : order);
  }

  #money(text: string, index: number, hasThirdDecimal: boolean): string {
    const column = this.#marks.get(index);
    if (column?.style === '.' && TWO_DECIMALS.test(text)) return text;
    column?.check(text, 'decimal mark');
    const mark = column?.style ?? sharedStyle(this.#marks);
    if (mark === undefined && markShownBy(text) === 'either') {
      // With nothing else to go by, only the reading that is usual and also fits the currency is safe.
      const fits = text.includes('.') === hasThirdDecimal;
      if (!fits || this.#mayBeContinental) {
        const decimals = hasThirdDecimal ? 'three' : `more than ${this.#currency.decimals}`;
        throw new RangeError(
          `"${text}" has ${decimals} decimals, or else is in thousands; give decimal_mark: "." or "," if it is ambiguous`,
        );
      }
    }
    return cleanNumber(text, mark ?? '.', this.#units);
  }
}
