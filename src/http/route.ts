/** What a route is. Routing, access, the OpenAPI document and the test of every role all come from these. */

import { z } from 'zod';
import type { Fields } from '../core/commands/command.js';
import { bareKey } from '../core/batch/keys.js';
import type { Bank } from '../postgres/bank/bank.js';
import type { Banks } from '../postgres/banks/banks.js';
import { parseDay } from '../values/calendar/day.js';
import { InvalidInput } from '../values/errors.js';
import { readWith } from '../values/fields.js';
import type { Json } from '../values/json.js';
import type { Permission } from '../operations/roles.js';
import type { Holder } from './access/tokens.js';
import { Problem } from './problem.js';
import type { Web } from './web.js';

const BANK_PATH = '/v1/banks/:bank';

export interface Description {
  /** The operation's id in the OpenAPI document, and its label in metrics and logs. */
  readonly name: string;
  readonly method: 'get' | 'post';
  readonly path: string;
  readonly summary: string;
  readonly permission: Permission;
  readonly params?: z.ZodObject;
  readonly query?: z.ZodObject;
  /** For the document. Whatever takes the body checks it, with the same schema. */
  readonly body?: (fields: Fields) => z.ZodType;
  readonly hasLargeBody?: boolean;
  readonly requiresKey?: boolean;
  /** By status. Any other reply is a problem document. */
  readonly replies: Readonly<Record<number, z.ZodType>>;
  /** Where the replies are text and not JSON. */
  readonly mediaType?: string;
}

/** A request from someone who may make it. */
export interface Call<Params = unknown, Query = unknown> {
  readonly web: Web;
  readonly holder: Holder;
  readonly params: Params;
  readonly query: Query;
  readonly body: Json;
  /** The Idempotency-Key. */
  readonly key: string | undefined;
}

export interface BankCall<Params = unknown, Query = unknown> extends Call<Params, Query> {
  readonly bank: Bank;
}

export interface Answer {
  readonly status: number;
  readonly body: unknown;
  /** In place of the body, for text too long to hold. */
  readonly stream?: AsyncGenerator<string>;
}

export type Route = Description &
  (
    | { readonly scope: 'root'; handle(call: Call): Promise<Answer> }
    | { readonly scope: 'bank'; handle(call: BankCall): Promise<Answer> }
  );

interface Typed<Params, Query> extends Description {
  readonly params?: z.ZodObject & z.ZodType<Params>;
  readonly query?: z.ZodObject & z.ZodType<Query>;
}

/** Its path is under `BANK_PATH`. */
export function bankRoute<Params, Query>(
  route: Typed<Params, Query> & { handle(call: BankCall<Params, Query>): Promise<Answer> },
): Route {
  return { ...route, scope: 'bank', path: BANK_PATH + route.path };
}

export function rootRoute<Params, Query>(
  route: Typed<Params, Query> & { handle(call: Call<Params, Query>): Promise<Answer> },
): Route {
  return { ...route, scope: 'root' };
}

interface Reading<Params, Query, View> extends Omit<
  Typed<Params, Query>,
  'method' | 'permission' | 'replies'
> {
  readonly reply: z.ZodType<View>;
  readonly read: (call: BankCall<Params, Query>) => Promise<NoInfer<View>>;
}

/** A GET in a bank, for every role. */
export function readRoute<Params, Query, View>({
  reply,
  read,
  ...rest
}: Reading<Params, Query, View>): Route {
  return bankRoute<Params, Query>({
    ...rest,
    method: 'get',
    permission: 'read',
    replies: { 200: reply },
    handle: async (call) => ({ status: 200, body: await call.web.inTurn(() => read(call)) }),
  });
}

/** Takes its turn at work that spans the database's banks, for a token that does too. */
export function forEveryBank<T>({ web, holder }: Call, work: (banks: Banks) => Promise<T>): Promise<T> {
  if (holder.bank_id !== null) throw new Problem(403, 'forbidden', 'This token is for one bank only');
  return web.inTurn(() => work(web.banks));
}

/** Throws InvalidInput that names each field at fault. */
export function parsed<T>(schema: z.ZodType<T>, given: unknown): T {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  throw InvalidInput.of(result.error.issues);
}

export function wholeNumber(min: number, max: number): z.ZodType<number, string> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z
    .string()
    .regex(/^\d+$/, error)
    .transform(Number)
    .refine((number) => number >= min && number <= max, { error, when: ({ issues }) => issues.length === 0 });
}

/** A body or a query with no fields. */
export const NOTHING = z.strictObject({});

export const serialId = wholeNumber(0, Number.MAX_SAFE_INTEGER);

export const idParams = z.object({ id: serialId });

export const pageLimit = wholeNumber(1, 1000).prefault('100');

/** For a list whose cursor is an id. */
export const paging = { after: serialId.optional(), limit: pageLimit };

export const day = readWith(parseDay).describe('A day, as 2026-01-31');

export const period = { from: day.optional(), to: day.optional() };

export const idempotencyKey = z
  .string()
  .refine((key) => /^[ -~]{1,255}$/.test(bareKey(key)), 'must be 1 to 255 printable ASCII characters')
  .describe('1 to 255 printable ASCII characters, in double quotes or not');
