/** The parameters that rules declare, as fields that a row may hold. */

import { z } from 'zod';
import type { Currency } from '../values/money/amount.js';
import type { Definition } from '../rules/catalogue.js';
import type { Json } from '../values/json.js';
import { kindsFor, type Kinds } from '../rules/kinds.js';
import { Memo } from '../values/memo.js';
import type { CellKind, Row } from './files/rows.js';
import { findFaults } from './document.js';
import { isNested, parseYaml } from './yaml.js';

const MAX_NESTED_LENGTH = 5000;

const CELL_KINDS: Readonly<Record<keyof Kinds, CellKind>> = {
  amount: 'amount',
  limit: 'amount',
  rate: 'rate',
  day: 'day',
  count: 'count',
};

/** Each parameter's kind, by which a file's cells are respelled. Where versions disagree, cells stay as written. */
export function kindsOfParameters(
  definitions: Iterable<Definition>,
  currency: Currency,
): Map<string, CellKind> {
  const kinds = kindsFor(currency);
  const known = new Map<unknown, CellKind>(
    Object.entries(CELL_KINDS).map(([name, kind]) => [kinds[name as keyof Kinds], kind]),
  );
  const count = (min: number, max: number): z.ZodType<number, number | string> => {
    const schema = kinds.count(min, max);
    known.set(schema, CELL_KINDS.count);
    return schema;
  };
  const kindOf = (schema: z.core.$ZodType | undefined): CellKind => {
    if (schema === undefined) return 'text';
    if (schema instanceof z.ZodEnum)
      return schema.options.some((each) => /\p{Lu}/u.test(String(each))) ? 'text' : 'word';
    // A refinement is a copy that remembers its parent; a default, an optional or a transform is a wrapper.
    const { parent, def } = schema._zod as {
      parent?: z.ZodType;
      def: { innerType?: z.ZodType; in?: z.ZodType };
    };
    return known.get(schema) ?? kindOf(parent ?? def.innerType ?? def.in);
  };
  const found = new Map<string, CellKind>();
  for (const definition of definitions) {
    for (const [key, schema] of Object.entries(definition.parameters({ ...kinds, count }))) {
      const declared = kindOf(schema);
      const kind = declared === 'count' ? countKind(key) : declared;
      found.set(key, (found.get(key) ?? kind) === kind ? kind : 'text');
    }
  }
  return found;
}

/** A count's name says its unit, if it has one: `term_months`, `days_past_due`. */
function countKind(key: string): CellKind {
  return (['months', 'days'] as const).find((unit) => key.split('_').includes(unit)) ?? 'count';
}

const nested = new Memo<string, Json>(10_000);

function parseNested(text: string): Json {
  if (text.length > MAX_NESTED_LENGTH)
    throw new RangeError(`is longer than the limit of ${MAX_NESTED_LENGTH} characters`);
  return checked(parseYaml(text).value);
}

function checked(value: Json): Json {
  findFaults(value, [], (_path, cause) => {
    throw new RangeError(cause);
  });
  return value;
}

/** A parameter's value in a row. A cell may hold a map or a list, such as `{ tracks: base }`, in YAML. */
export function parameterIn(row: Row, field: string, kind: CellKind): Json | undefined {
  const written = row.value(field, 'verbatim');
  if (typeof written !== 'string') return written;
  if (isNested(written)) return row.optional(field, (text) => nested.get(text, parseNested), 'verbatim');
  return row.optional(field, checked, kind);
}
