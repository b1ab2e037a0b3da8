/** Tells one scenario from another by what it means, so that moving or reformatting it changes nothing. */

import { createHash, hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { InvalidInput } from '../values/errors.js';
import { isValues } from '../values/json.js';
import { causeOf } from './document.js';
import type { Eager } from './eager.js';
import type { FileSource } from './files/rows.js';
import type { Source } from './sources.js';

const PIECE_BYTES = 2 ** 20;

export async function* bytesOf(...paths: string[]): AsyncGenerator<Buffer> {
  for (const path of paths) {
    try {
      yield* createReadStream(path, { highWaterMark: PIECE_BYTES });
    } catch (error) {
      throw new InvalidInput(`${path}: ${causeOf(error)}`);
    }
  }
}

/** A file stands for itself by its bytes and the options that it is read with. */
export function contentOf(source: Source): Eager<object> {
  if ('files' in source) return Promise.all(source.files.map(contentOfFile));
  return 'list' in source ? source.list.map(withPlainFigures) : contentOfFile(source.file);
}

async function contentOfFile(file: FileSource): Promise<object> {
  const { path, columns, defaults, ignore, dateOrder, decimalMark, encoding } = file;
  const { sheet, sign, rates, rateUnit, amountUnit, positive, values, where } = file;
  const bytes = createHash('sha256');
  for await (const piece of bytesOf(path)) bytes.update(piece);
  // An option that is not given must leave no trace, or a bank would no longer know its scenario.
  const maps = Object.entries({ values, where }).filter(([, map]) => Object.keys(map).length > 0);
  const options = {
    columns,
    defaults,
    ignore,
    dateOrder,
    decimalMark,
    encoding,
    sheet,
    sign,
    rates,
    rateUnit,
    amountUnit,
    positive,
  };
  return { bytes: bytes.digest('hex'), ...options, ...Object.fromEntries(maps) };
}

/** In these, `1.50` and `1.5` are different text. */
const TEXT_FIELDS = new Set([
  'account',
  'product',
  'linked_account',
  'name',
  'customer',
  'from',
  'to',
  'reference',
  'tracks',
]);

/** Parameters or a row, with trailing zeros dropped from its decimals. */
export function withPlainFigures(value: unknown): unknown {
  if (typeof value === 'string') return /^-?\d+\.\d+$/.test(value) ? value.replace(/\.?0+$/, '') : value;
  if (Array.isArray(value)) return value.map(withPlainFigures);
  if (!isValues(value)) return value;
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([key, each]) => [key, TEXT_FIELDS.has(key) ? each : withPlainFigures(each)]),
  );
}

/** The same whatever the order of keys, and whether or not a number is quoted. */
export function fingerprintOf(meaning: unknown): string {
  const text = JSON.stringify(meaning, (_key, value: unknown) => {
    if (typeof value === 'number' || typeof value === 'bigint') return String(value);
    return isValues(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  });
  return hash('sha256', text);
}
