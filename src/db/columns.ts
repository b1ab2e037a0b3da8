/** Many rows in one statement, as one array for each column; and the schemas that read columns back. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Day, Instant } from '../calendar/day.js';
import type { Session } from './pool.js';

type Cell = string | number | bigint | boolean | null;

/** `day` and `instant` travel as numbers, and become `date` and `timestamptz`. */
export type ColumnType = 'int2' | 'int4' | 'int8' | 'numeric' | 'text' | 'json' | 'bool' | 'day' | 'instant';

export type Columns<Row> = Readonly<Record<string, readonly [ColumnType, (row: Row, index: number) => Cell]>>;

const WIRE_TYPES = {
  int2: sql.fragment`int2`,
  int4: sql.fragment`int4`,
  int8: sql.fragment`int8`,
  numeric: sql.fragment`numeric`,
  text: sql.fragment`text`,
  json: sql.fragment`json`,
  bool: sql.fragment`bool`,
  day: sql.fragment`int4`,
  instant: sql.fragment`int8`,
};

/**
 * One bound parameter that holds an array. `sql.array` checks and quotes each member, which for numbers
 * costs more than the rule that made them.
 */
export function arrayOf(type: ColumnType, cells: readonly Cell[]): FragmentSqlToken {
  const isText = type === 'text' || type === 'json';
  // Neighbouring rows often share a value, and spelling it is most of the cost.
  let previous: Cell = null;
  let member = 'NULL';
  let members = '';
  for (const cell of cells) {
    if (cell !== previous) member = cell === null ? 'NULL' : isText ? quoted(`${cell}`) : `${cell}`;
    previous = cell;
    members += members === '' ? member : `,${member}`;
  }
  return sql.fragment`${`{${members}}`}::${WIRE_TYPES[type]}[]`;
}

function quoted(text: string): string {
  return text.includes('"') || text.includes('\\') ? `"${text.replaceAll(/["\\]/g, '\\$&')}"` : `"${text}"`;
}

export function arraysOf<Row>(rows: readonly Row[], columns: Columns<Row>): FragmentSqlToken[] {
  return Object.values(columns).map(([type, cellOf]) => arrayOf(type, rows.map(cellOf)));
}

/** A `select` that gives the rows, with the columns' names. A column that never varies is sent once. */
export function selectRows<Row>(rows: readonly Row[], columns: Columns<Row>): FragmentSqlToken {
  const outputs = Object.entries(columns).map(([name, [type, cellOf]], index) => {
    const cells = rows.map(cellOf);
    const [first = null] = cells;
    const sent =
      index > 0 && cells.every((cell) => cell === first)
        ? sql.fragment`${first}::${WIRE_TYPES[type]}`
        : sql.fragment`unnest(${arrayOf(type, cells)})`;
    const value = type === 'day' ? asDate(sent) : type === 'instant' ? asTimestamp(sent) : sent;
    return sql.fragment`${value} as ${sql.identifier([name])}`;
  });
  return sql.fragment`select ${commas(outputs)}`;
}

/** What follows `insert into TABLE`. */
export function insertRows<Row>(rows: readonly Row[], columns: Columns<Row>): FragmentSqlToken {
  const names = Object.keys(columns).map((name) => sql.identifier([name]));
  return sql.fragment`(${commas(names)}) ${selectRows(rows, columns)}`;
}

export function commas(members: Parameters<typeof sql.join>[0]): ReturnType<typeof sql.join> {
  return sql.join(members, sql.fragment`, `);
}

export function asDate(day: Day | null | FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`(date '1970-01-01' + ${day}::int4)`;
}

export function asTimestamp(instant: Instant | null | FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`timezone('UTC', timestamp 'epoch' + ${instant}::int8 * interval '1 millisecond')`;
}

/** Schemas for result columns whose driver type is not the one that the code wants. */
export const column = {
  /** An `int8` id or count. */
  number: z.coerce.number(),
  /** A `numeric`, such as an accrual or a sum. */
  bigint: z.coerce.bigint(),
  day: z.number() as z.ZodType<Day>,
  instant: z.number() as z.ZodType<Instant>,
};

/** Runs statements that change different rows as one, in one round trip. None sees another's rows. */
export async function writeTogether(session: Session, writes: readonly (Write | null)[]): Promise<void> {
  const steps = writes
    .filter((write) => write !== null)
    .map((write, index) => sql.fragment`${sql.identifier([`write_${index}`])} as (${write})`);
  if (steps.length > 0) await session.query(sql.unsafe`with ${commas(steps)} select`);
}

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
