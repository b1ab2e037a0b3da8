/** Where messages may go. The process's environment is the only source, so no stored row can name an address. */

import { z } from 'zod';
import { InvalidInput } from '../../rules/errors.js';

export interface Endpoint {
  readonly name: string;
  readonly url: string;
  readonly secret: string;
  readonly dailyCap: number | null;
  readonly deduplicates: boolean;
}

/** By bank, then by the endpoint's name. */
export type Endpoints = ReadonlyMap<string, ReadonlyMap<string, Endpoint>>;

const VARIABLE = 'DAYBOOK_ENDPOINTS';

/** Standard Webhooks asks for 24 bytes at least, which is this many in base64. */
const MIN_SECRET_LENGTH = 32;

const Given = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL', abort: true })
    .refine((url) => !new URL(url).username && !new URL(url).password, 'may not hold a user or a password'),
  secret: z
    .string()
    .transform((secret) => secret.trim().replace(/^whsec_/, ''))
    .pipe(
      z.base64('must be base64, with or without whsec_').min(MIN_SECRET_LENGTH, 'must be 24 bytes or more'),
    ),
  daily_cap: z.int32().min(0).nullish(),
  deduplicates: z.boolean().default(false),
});

/** A bank with one endpoint need not name it. */
const Named = z.preprocess(
  (given) => (z.object({ url: z.string() }).safeParse(given).success ? { default: given } : given),
  z.record(
    z.string().regex(/^[a-z][a-z0-9_]*$/),
    Given,
    'must be an endpoint, or map snake_case names to endpoints',
  ),
);

const Variable = z.record(z.string(), Named);

/** Throws InvalidInput, in words that never quote a value. */
export function readEndpoints(text = process.env[VARIABLE]): Endpoints {
  if (!text?.trim()) return new Map();
  const { data, error } = Variable.safeParse(jsonOf(text));
  if (error)
    throw InvalidInput.of(error.issues.map(({ path, message }) => ({ path: [VARIABLE, ...path], message })));
  const endpointsOf = (named: (typeof data)[string]): Map<string, Endpoint> =>
    new Map(
      Object.entries(named).map(([name, { daily_cap, ...rest }]) => [
        name,
        { ...rest, name, dailyCap: daily_cap ?? null },
      ]),
    );
  return new Map(Object.entries(data).map(([bank, named]) => [bank, endpointsOf(named)]));
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, secrets and all.
    throw new InvalidInput(`${VARIABLE}: is not JSON. Write {"BANK": {"url": "…", "secret": "…"}}`);
  }
}
