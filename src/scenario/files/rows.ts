/** What a list in a scenario and a CSV file have in common: rows of named fields. */

import type { Json, Values } from '../../values/json.js';
import type { DateOrder } from './dates.js';
import type { Findings } from './findings.js';
import type { DecimalMark } from './numbers.js';
import type { TextFile } from './records.js';
import type { AmountUnit } from './units.js';
import type { Headers } from './vocabulary.js';

/**
 * How a file's cell is respelled. `text` is put on one line; a `word` is one of a fixed set; a `date` may have a
 * time, and a `day` may not; `months` and `days` are counts that may name their unit; a column of `any` holds several kinds.
 */
export type CellKind =
  | 'verbatim'
  | 'text'
  | 'word'
  | 'date'
  | 'day'
  | 'amount'
  | 'accrual'
  | 'rate'
  | 'count'
  | 'months'
  | 'days'
  | 'any';

/** Stands for the column that says whether an amount is a debit or a credit. */
export const DIRECTION = 'direction';

export interface Sign {
  readonly column: string;
  /** The words' keys. Without `credit`, any other word is one. */
  readonly debit: readonly string[];
  readonly credit?: readonly string[] | undefined;
}

export interface FileSource extends TextFile {
  readonly sheet?: string | undefined;
  /** From a field to the header that the file gives it. */
  readonly columns: Readonly<Record<string, string>>;
  /** For a field whose column is absent or whose cell is empty. */
  readonly defaults: Values;
  readonly ignore: readonly string[];
  /** From a field to what each of its codes stands for. */
  readonly values: Readonly<Record<string, Values>>;
  /** From a header to the values of the rows to take. */
  readonly where: Readonly<Record<string, readonly string[]>>;
  readonly sign?: Sign | undefined;
  /** That a column of rates is meant to stop its accounts tracking. */
  readonly rates?: 'own' | undefined;
  readonly rateUnit?: 'percent' | 'fraction' | undefined;
  readonly amountUnit?: AmountUnit | undefined;
  /** Which way a statement's plain amounts go. A card's are `out`. */
  readonly positive?: 'in' | 'out' | undefined;
  readonly dateOrder: DateOrder | undefined;
  readonly decimalMark: DecimalMark | undefined;
  /** Where the scenario gives one of these options. */
  placeOf(...path: string[]): string;
}

export abstract class Row {
  /** Whether any of its fields has been rejected. */
  bad = false;
  readonly #findings: Findings;

  constructor(findings: Findings) {
    this.#findings = findings;
  }

  /** Its line in a file, or its index in a list. */
  abstract readonly position: number;

  /** Whether the field is there at all, even if empty. */
  abstract has(field: string): boolean;

  /** Where the field is; in another row of the same source, given that row's position. */
  abstract placeOf(field: string, position?: number): string;

  /** Undefined if empty. Throws a RangeError if the value is not of its kind. */
  protected abstract valueOf(field: string, kind: CellKind | undefined): Json | undefined;

  reject(field: string, cause: string): undefined {
    this.bad = true;
    this.#findings.error(this.placeOf(field), cause);
  }

  /** Undefined if the field is empty or has been rejected. */
  value(field: string, kind?: CellKind): Json | undefined {
    try {
      return this.valueOf(field, kind);
    } catch (error) {
      return this.#rejectFor(field, error);
    }
  }

  /** A single value through `parse`, which throws a RangeError to reject it. */
  optional<T>(field: string, parse: (text: string) => T, kind?: CellKind): T | undefined {
    return this.#parsed(field, parse, false, kind);
  }

  required<T>(field: string, parse: (text: string) => T): T | undefined {
    return this.#parsed(field, parse, true);
  }

  /** As `optional`, for a second look: a value that is wrong is undefined, and is not reported. */
  quietly<T>(field: string, parse: (text: string) => T): T | undefined {
    try {
      const value = this.valueOf(field, undefined);
      return value === undefined || typeof value === 'object' ? undefined : parse(String(value));
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  }

  #parsed<T>(field: string, parse: (text: string) => T, required: boolean, kind?: CellKind): T | undefined {
    try {
      const value = this.valueOf(field, kind) ?? null;
      if (value === null) return required ? this.reject(field, 'is required') : undefined;
      if (typeof value === 'object') return this.reject(field, 'must be a single value');
      return parse(String(value));
    } catch (error) {
      return this.#rejectFor(field, error);
    }
  }

  #rejectFor(field: string, error: unknown): undefined {
    if (!(error instanceof RangeError)) throw error;
    return this.reject(field, error.message);
  }
}

export type Has = (field: string) => boolean;

/** The fields of one kind of row. */
export interface Layout {
  readonly fields: ReadonlyMap<string, CellKind>;
  readonly headers?: Headers;
  /** Fields that no column gives until the scenario names it. */
  readonly onlyIfMapped?: readonly string[];
  /** The field that every row has and a row of totals lacks, and the fields that such a row adds up. */
  readonly totals?: { readonly key: string; readonly summed: readonly string[] };
  /** Whether its columns, a date and a rate, may have any names. */
  readonly byContent?: boolean;
  /** The fields that a file with these lacks. */
  lacks(has: Has): readonly string[];
  /** Optional fields so seldom left out that, in a file without them, any unknown column may be one. */
  expects?(has: Has): readonly string[];
  /** Fields that a file with these has no use for, so that no unknown column is taken for one. */
  spares?(has: Has): readonly string[];
  /** Whether a file with these has an amount that a column of directions could sign. */
  direction?(has: Has): boolean;
}

/** A value that a scenario gives, with padding dropped; undefined if that leaves nothing. */
export function givenValue(values: Values, field: string): Json | undefined {
  const value = Object.hasOwn(values, field) ? values[field] : undefined;
  return typeof value === 'string' ? value.trim() || undefined : value;
}
