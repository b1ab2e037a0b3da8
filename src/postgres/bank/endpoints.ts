/** Where messages may go. The process's environment is the only source, so no stored row can name an address. */

import { z } from 'zod';
import type { Instant } from '../../values/calendar/day.js';
import { typePattern, typesIn, type ChangeType } from '../../values/change-types.js';
import { InvalidInput } from '../../values/errors.js';

export interface Endpoint {
  readonly name: string;
  readonly url: string;
  /** Each signs every request, so that a receiver can change from one to another at any time. */
  readonly secrets: readonly string[];
  readonly dailyCap: number | null;
  readonly deduplicates: boolean;
  /** Null if it is sent only messages, and no changes. */
  readonly subscription: Subscription | null;
}

export interface Subscription {
  /** Its `types` as they were given, and those that they stand for. */
  readonly patterns: readonly string[];
  readonly types: readonly ChangeType[];
  /** The cursor that it was given. */
  readonly after: number | null;
  /** When this process learned of it, on the wall. */
  readonly knownSince: Instant;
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

const NOT_A_CURSOR = 'must be the `next` of a page of changes, or 0 for the beginning';

const Cursor = z.union(
  [z.int().min(0), z.string().regex(/^\d+$/).transform(Number).pipe(z.int())],
  NOT_A_CURSOR,
);

const Keys = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL', abort: true })
    .refine((url) => !new URL(url).username && !new URL(url).password, 'may not hold a user or a password'),
  secret: Secret,
  old_secrets: z.array(Secret).max(MAX_OLD_SECRETS).default([]),
  daily_cap: z.int32().min(0).nullish(),
  deduplicates: z.boolean().default(false),
  types: z.array(typePattern, 'must be a list, such as ["payment.*"]').default([]),
  after: Cursor.optional(),
});

const Given = Keys.refine(({ types, after }) => types.length > 0 || after === undefined, {
  path: ['after'],
  error: 'is a cursor in the changes, so it needs types',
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
      Object.entries(named).map(
        ([name, { daily_cap, secret, old_secrets, types, after = null, ...rest }]) => [
          name,
          {
            ...rest,
            name,
            secrets: [secret, ...old_secrets],
            dailyCap: daily_cap ?? null,
            subscription:
              types.length === 0
                ? null
                : { patterns: types, types: typesIn(types), after, knownSince: Date.now() },
          },
        ],
      ),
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
