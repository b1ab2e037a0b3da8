/** A product's `service_may_set`: the own values that a `service` token may give an account as it opens. */

import { z } from 'zod';
import type { Problem } from '../../values/errors.js';
import { anyText, readWith } from '../../values/fields.js';
import type { Json, Values } from '../../values/json.js';
import { parseDecimal } from '../../values/money/decimal.js';
import { parseValue, problemsFrom, under, unknownKeys } from './values.js';

export const SERVICE_MAY_SET = 'service_may_set';

/** Finer than any amount or rate. */
const SCALE = 12;

const decimal = readWith((text) => parseDecimal(text, SCALE));

const Range = z.union([
  z.strictObject({ min: decimal.default(0n), max: decimal }),
  z.tuple([decimal, decimal]).transform(([min, max]) => ({ min, max })),
]);

const Limit = z
  .union([Range, z.strictObject({ one_of: z.array(anyText).min(1) })], {
    error: 'must be a range, such as { min: 0, max: 500 }, or { one_of: [...] }',
  })
  .refine((limit) => 'one_of' in limit || limit.min <= limit.max, 'has a min above its max');

const Limits = z.record(z.string(), Limit, { error: 'must give each key its range' });

/** What is wrong with a product's list, given the keys that its accounts may have. `amount` limits what is lent. */
export function serviceLimitProblems(product: Values, keys: readonly string[]): Problem[] {
  const given = product[SERVICE_MAY_SET] ?? {};
  const wrong = problemsFrom(() => parseValue(Limits, given));
  return under(
    [SERVICE_MAY_SET],
    wrong.length > 0 ? wrong : unknownKeys(given as Values, [...keys, 'amount']),
  );
}

/** The keys of `own` that the product does not list, or whose values are outside what it allows. */
export function keysBeyondLimits(product: Values, own: Values): string[] {
  const limits = new Map(Object.entries(Limits.parse(product[SERVICE_MAY_SET] ?? {})));
  return Object.entries(own).flatMap(([key, value]) =>
    value === null || allows(limits.get(key), value) ? [] : key,
  );
}

function allows(limit: z.infer<typeof Limit> | undefined, value: Json): boolean {
  if (!limit) return false;
  if ('one_of' in limit) return limit.one_of.some((each) => each === anyText.safeParse(value).data);
  const { data } = decimal.safeParse(value);
  return data !== undefined && data >= limit.min && data <= limit.max;
}
