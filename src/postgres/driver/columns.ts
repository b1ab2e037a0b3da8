/** Many rows in one statement, as one array for each column; and the schemas that read columns back. */

import { sql, type FragmentSqlToken, type ValueExpression } from 'slonik';
import { z } from 'zod';
import { formatInstant, type Day, type Instant } from '../../values/calendar/day.js';
import { BinaryArray, type Cell, type MemberType } from './binary-array.js';

/** `day` and `instant` travel as numbers, and become `date` and `timestamptz`. */
export type ColumnType = MemberType | 'day' | 'instant';

export type Columns<Row> = Readonly<Record<string, readonly [ColumnType, (row: Row, index: number) => Cell]>>;

/** SQL text before and after a value. */
type Around = readonly [before: string, after: string];

const AS_IT_IS: Around = ['', ''];
const AS_DATE: Around = ["(date '1970-01-01' + ", ')'];
const AS_TIMESTAMP: Around = ["timezone('UTC', timestamp 'epoch' + ", " * interval '1 millisecond')"];

/** From this many rows, a column that never varies is sent once. Below it, a statement's text never varies. */
const MANY_ROWS = 200;

function wireType(type: ColumnType): MemberType {
  return type === 'day' ? 'int4' : type === 'instant' ? 'int8' : type;
}

/**
 * A template whose text is made here, from this module's constants and the code's column names. Nesting a
 * fragment for each column instead would have slonik renumber every parameter at every level.
 */
export function template(parts: string[], values: readonly ValueExpression[]): FragmentSqlToken {
  return sql.fragment(asTemplate(parts), ...values);
}

export function asTemplate(parts: string[]): TemplateStringsArray {
  return Object.assign(parts, { raw: Object.freeze([...parts]) });
}

/** One bound parameter that holds an array. `sql.array` costs more for each member than the rule that made it. */
export function arrayOf(type: ColumnType, cells: readonly Cell[]): FragmentSqlToken {
  return bound(arrayWith(type, cells));
}

function arrayWith(type: ColumnType, cells: readonly Cell[]): BinaryArray {
  const array = new BinaryArray(wireType(type), cells.length);
  cells.forEach((cell) => array.push(cell));
  return array;
}

function bound(array: BinaryArray): FragmentSqlToken {
  return template(['', `::${array.type}[]`], [sql.binary(array.toBuffer())]);
}

interface Filling<Row> {
  readonly array: BinaryArray;
  readonly cellOf: Columns<Row>[string][1];
  /** Null until there is one, and undefined for a column that has none. */
  usual: Cell | undefined;
}

/** An array for each column, filled a row at a time. Each stops at its last value, since `unnest` adds the nulls. */
export class ColumnArrays<Row> {
  readonly #columns: Filling<Row>[];

  /**
   * A column that `repeats` takes its first value for its usual one, and has null in its place. So a null of
   * its own can be told only from another column.
   */
  constructor(columns: Columns<Row>, repeats: readonly string[] = []) {
    this.#columns = Object.entries(columns).map(([name, [type, cellOf]]) => ({
      array: new BinaryArray(wireType(type)),
      cellOf,
      usual: repeats.includes(name) ? null : undefined,
    }));
  }

  /** Indexes must rise. Those that are passed over are null in every column. */
  put(index: number, row: Row): void {
    for (const filling of this.#columns) {
      const { array, cellOf } = filling;
      const cell = cellOf(row, index);
      if (filling.usual === null) filling.usual = cell;
      if (cell === null || cell === filling.usual) continue;
      while (array.length < index) array.push(null);
      array.push(cell);
    }
  }

  /** Each column's array, after its usual value if it repeats. */
  values(): ValueExpression[] {
    return this.#columns.flatMap(({ array, usual }) =>
      usual === undefined ? [bound(array)] : [usual, bound(array)],
    );
  }
}

/** A `select` that gives the rows, with the columns' names. */
export function selectRows<Row>(rows: readonly Row[], columns: Columns<Row>): FragmentSqlToken {
  return rowsAfter('', rows, columns);
}

/** What follows `insert into TABLE`. */
export function insertRows<Row>(rows: readonly Row[], columns: Columns<Row>): FragmentSqlToken {
  return rowsAfter(`("${Object.keys(columns).join('", "')}") `, rows, columns);
}

function rowsAfter<Row>(opening: string, rows: readonly Row[], columns: Columns<Row>): FragmentSqlToken {
  const parts: string[] = [];
  let text = `${opening}select `;
  const values = Object.entries(columns).map(([name, [type, cellOf]], index) => {
    const cells = rows.map(cellOf);
    const [first = null] = cells;
    const isConstant = index > 0 && rows.length >= MANY_ROWS && cells.every((cell) => cell === first);
    const [before, after] = type === 'day' ? AS_DATE : type === 'instant' ? AS_TIMESTAMP : AS_IT_IS;
    parts.push(`${text}${index > 0 ? ', ' : ''}${before}${isConstant ? '' : 'unnest('}`);
    text = `::${wireType(type)}${isConstant ? '' : '[])'}${after} as "${name}"`;
    return isConstant ? first : sql.binary(arrayWith(type, cells).toBuffer());
  });
  return template([...parts, text], values);
}

export function commas(members: Parameters<typeof sql.join>[0]): ReturnType<typeof sql.join> {
  return sql.join(members, sql.fragment`, `);
}

export function asDate(day: Day | null | FragmentSqlToken): FragmentSqlToken {
  return template([AS_DATE[0], `::int4${AS_DATE[1]}`], [day]);
}

export function asTimestamp(instant: Instant | null | FragmentSqlToken): FragmentSqlToken {
  return template([AS_TIMESTAMP[0], `::int8${AS_TIMESTAMP[1]}`], [instant]);
}

/** A `timestamptz` as an Instant, for JSON and packed columns, which the driver does not parse. */
export function millisecondsOf(timestamp: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`(date_part('epoch', ${timestamp}) * 1000)::int8`;
}

/** Schemas for result columns whose driver type is not the one that the code wants. */
export const column = {
  /** An `int8` id or count. */
  number: z.coerce.number(),
  /** A `numeric`, such as an accrual or a sum. */
  bigint: z.coerce.bigint(),
  bytes: z.instanceof(Buffer),
  day: z.number() as z.ZodType<Day>,
  instant: z.number() as z.ZodType<Instant>,
  /** A `timestamptz`, as users read it. */
  instantText: z.number().transform(formatInstant),
};

/** An `insert`, `update` or `delete`, for `writeTogether`. */
export type Write = FragmentSqlToken;

/**
 * An aggregate that gives a whole column as one string, for `unpack`. For thousands of rows this is several
 * times cheaper than the driver's rows. No value may hold a line break, and null comes back as empty text.
 */
export function packed(expression: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`string_agg(coalesce((${expression})::text, ''), E'\\n')`;
}

export function unpack(text: string | null): string[] {
  return text === null ? [] : text.split('\n');
}

/** A function that gives a packed column's values in turn, and empty text after the last. */
export function unpacker(text: string | null): () => string {
  const values = text ?? '';
  let start = 0;
  return () => {
    const found = values.indexOf('\n', start);
    const end = found < 0 ? values.length : found;
    const value = values.slice(start, end);
    start = end + 1;
    return value;
  };
}
