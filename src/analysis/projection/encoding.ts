/** How a projection's data is stored: in the serialization of Node's own, which has bigints, and compressed. */

import { promisify } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { deflate, inflateSync } from 'node:zlib';

const compress = promisify(deflate);

export function encode(value: unknown): Promise<Buffer> {
  return compress(serialize(value), { level: 1, chunkSize: 2 ** 18 });
}

/** The caller knows what it stored. */
export function decode(stored: Buffer): unknown {
  return deserialize(inflateSync(stored, { chunkSize: 2 ** 18 }));
}

/** Many records as one list for each field, which is smaller and much quicker to serialize. */
export type Columnar<Row> = {
  readonly count: number;
  readonly columns: Partial<Record<keyof Row, unknown[]>>;
};

/** Every record must have the fields of the first. */
export function toColumns<Row extends object>(rows: readonly Row[]): Columnar<Row> {
  const columns: Columnar<Row>['columns'] = {};
  for (const key of Object.keys(rows[0] ?? {}) as (keyof Row)[]) {
    const cells = rows.map((row) => row[key]);
    // A field that never varies is given once.
    columns[key] = cells.every((cell) => cell === cells[0]) ? cells.slice(0, 1) : cells;
  }
  return { count: rows.length, columns };
}

export function fromColumns<Row extends object>({ count, columns }: Columnar<Row>): Row[] {
  const entries = Object.entries(columns) as [string, unknown[]][];
  const template = Object.fromEntries(entries.map(([key, cells]) => [key, interned(cells[0])]));
  const rows = Array.from({ length: count }, () => ({ ...template }));
  for (const [key, cells] of entries)
    if (cells.length > 1) rows.forEach((row, index) => (row[key] = cells[index]));
  return rows as Row[];
}

/** V8 keeps one copy of a text that has been a key, and compares such texts by their addresses alone. */
function interned(cell: unknown): unknown {
  return typeof cell === 'string' ? Object.keys({ [cell]: null })[0] : cell;
}
