/** Where messages may go. The process's environment is the only source, so no stored row can name an address. */

import { z } from 'zod';
import { InvalidInput } from '../../values/errors.js';

export interface Endpoint {
  readonly name: string;
  readonly url: string;
  /** Each signs every request, so that a receiver can change from one to another at any time. */
  readonly secrets: readonly string[];
  readonly dailyCap: number | null;
  readonly deduplicates: boolean;
}

/** By bank, then by the endpoint's name. */
export type Endpoints = ReadonlyMap<string, ReadonlyMap<string, Endpoint>>;

const VARIABLE = 'DAYBOOK_ENDPOINTS';

/** The sizes that Standard Webhooks allows a secret. */
const SECRET_BYTES = { min: 24, max: 64 };

const MAX_OLD_SECRETS = 3;

const bytesIn = (base64: string): number => Buffer.from(base64, 'base64').length;

const Secret = z
  .string()
  .transform((secret) => secret.trim().replace(/^whsec_/, ''))
  .pipe(
    z
      .base64({ error: 'must be base64, with or without whsec_', abort: true })
      .refine((secret) => bytesIn(secret) >= SECRET_BYTES.min, `must be ${SECRET_BYTES.min} bytes or more`)
      .refine((secret) => bytesIn(secret) <= SECRET_BYTES.max, `must be ${SECRET_BYTES.max} bytes or fewer`),
  );

const Given = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL', abort: true })
    .refine((url) => !new URL(url).username && !new URL(url).password, 'may not hold a user or a password'),
  secret: Secret,
  old_secrets: z.array(Secret).max(MAX_OLD_SECRETS).default([]),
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
      Object.entries(named).map(([name, { daily_cap, secret, old_secrets, ...rest }]) => [
        name,
        { ...rest, name, secrets: [secret, ...old_secrets], dailyCap: daily_cap ?? null },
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
