/** Many rows in one statement, as one array for each column; and the schemas that read columns back. */

import { sql, type FragmentSqlToken, type ValueExpression } from 'slonik';
import { z } from 'zod';
import { formatInstant, type Day, type Instant } from '../calendar/day.js';

type Cell = string | number | bigint | boolean | null;

/** `day` and `instant` travel as numbers, and become `date` and `timestamptz`. */
export type ColumnType = 'int2' | 'int4' | 'int8' | 'numeric' | 'text' | 'json' | 'bool' | 'day' | 'instant';

export type Columns<Row> = Readonly<Record<string, readonly [ColumnType, (row: Row, index: number) => Cell]>>;

/** SQL text before and after a value. */
type Around = readonly [before: string, after: string];

const AS_IT_IS: Around = ['', ''];
const AS_DATE: Around = ["(date '1970-01-01' + ", ')'];
const AS_TIMESTAMP: Around = ["timezone('UTC', timestamp 'epoch' + ", " * interval '1 millisecond')"];

/** From this many rows, a column that never varies is sent once. Below it, a statement's text never varies. */
const MANY_ROWS = 200;

function wireType(type: ColumnType): string {
  return type === 'day' ? 'int4' : type === 'instant' ? 'int8' : type;
}

/**
 * A template whose text is made here, from this module's constants and the code's column names. Nesting a
 * fragment for each column instead would have slonik renumber every parameter at every level.
 */
export function template(parts: string[], values: readonly ValueExpression[]): FragmentSqlToken {
  return sql.fragment(Object.assign(parts, { raw: Object.freeze([...parts]) }), ...values);
}

/**
 * One bound parameter that holds an array. `sql.array` checks and quotes each member, which for numbers
 * costs more than the rule that made them.
 */
export function arrayOf(type: ColumnType, cells: readonly Cell[]): FragmentSqlToken {
  return template(['', `::${wireType(type)}[]`], [arrayText(type, cells)]);
}

function arrayText(type: ColumnType, cells: readonly Cell[]): string {
  const isText = type === 'text' || type === 'json';
  const [first = null] = cells;
  if (cells.length > 1 && cells.every((cell) => cell === first)) {
    const only = arrayText(type, [first]).slice(1, -1);
    return `{${`${only},`.repeat(cells.length - 1)}${only}}`;
  }
  if (!isText && !cells.includes(null)) return `{${cells.join(',')}}`;
  // Neighbouring rows often share a value, and spelling it is most of the cost.
  let previous: Cell = null;
  let member = 'NULL';
  const members = cells.map((cell) => {
    if (cell !== previous) member = cell === null ? 'NULL' : isText ? quoted(`${cell}`) : `${cell}`;
    previous = cell;
    return member;
  });
  return `{${members.join(',')}}`;
}

function quoted(text: string): string {
  return text.includes('"') || text.includes('\\') ? `"${text.replaceAll(/["\\]/g, '\\$&')}"` : `"${text}"`;
}

/** The arguments of one `unnest`, which fills short arrays with nulls. A null row is null in every column. */
export function arraysOf<Row>(rows: readonly (Row | null)[], columns: Columns<Row>): FragmentSqlToken[] {
  return Object.values(columns).map(([type, cellOf]) => {
    const cells = rows.map((row, index) => (row === null ? null : cellOf(row, index)));
    cells.length = cells.findLastIndex((cell) => cell !== null) + 1;
    return arrayOf(type, cells);
  });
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
    return isConstant ? first : arrayText(type, cells);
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
