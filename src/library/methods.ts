/** The library's methods: one for each operation, named in camel case and typed from its declaration. */

import { z } from 'zod';
import { parsed } from '../operations/input.js';
import { perform, type InputOf, type Operation, type ReplyOf, type Scope } from '../operations/operation.js';
import { idempotencyKey } from '../operations/payments.js';
import { ROLES, type Role } from '../operations/roles.js';
import type { Execute, Runtime } from '../operations/runtime.js';
import { NAMED_OPERATIONS, type Operations } from '../operations/table.js';
import type { Bank } from '../postgres/bank/bank.js';
import { executeIn } from '../postgres/batch/joined.js';

import { InvalidInput, reasonOf } from '../values/errors.js';
import { accountId, isStorable, UNSTORABLE } from '../values/names.js';
import type pg from 'pg';

export interface CallOptions {
  /** An idempotency key. */
  readonly key?: string;
  /** The person to record, and their role, in place of the connection's. */
  readonly by?: string;
  readonly role?: Role;
}

export interface CommandOptions extends CallOptions {
  /** A client of yours that is in a transaction, which the command joins. */
  readonly transaction?: pg.ClientBase;
}

type CamelCase<Name> = Name extends `${infer First}_${infer Rest}`
  ? `${First}${Capitalize<CamelCase<Rest>>}`
  : Name;

type Method<Of extends Operation, Options> =
  Record<never, never> extends InputOf<Of>
    ? (input?: InputOf<Of>, options?: Options) => Promise<ReplyOf<Of>>
    : (input: InputOf<Of>, options?: Options) => Promise<ReplyOf<Of>>;

type MethodsIn<Where extends Scope, Options> = {
  readonly [
    Name in keyof Operations as Operations[Name]['scope'] extends Where ? CamelCase<Name> : never
  ]: Method<Operations[Name], Options>;
};

/** The operations on one bank. */
export type BankClient = MethodsIn<'bank', CommandOptions> & { readonly name: string };

/** Those that span banks. */
export type DatabaseMethods = MethodsIn<'banks' | 'database', CallOptions>;

export const Identity = z.strictObject({ by: accountId, role: z.enum(ROLES) });

const isClient = (value: unknown): boolean =>
  typeof (value as pg.ClientBase | null)?.query === 'function' && !('totalCount' in (value as object));

/** Strict, since a misspelt key or transaction would let a payment be made twice, or outlive a rollback. */
const Options = Identity.partial().extend({
  key: idempotencyKey.optional(),
  transaction: z.custom<pg.ClientBase>(isClient, 'must be a pg client, and not a pool').optional(),
});

type Identity = z.infer<typeof Identity>;

export function bankClient(runtime: Runtime, defaults: Identity, bank: Bank): BankClient {
  return { ...methodsOf(runtime, defaults, bank), name: bank.name } as BankClient;
}

export function databaseMethods(runtime: Runtime, defaults: Identity): DatabaseMethods {
  return methodsOf(runtime, defaults, undefined) as DatabaseMethods;
}

function methodsOf(runtime: Runtime, defaults: Identity, bank: Bank | undefined): object {
  const operations = NAMED_OPERATIONS.filter(([, { scope }]) => (scope === 'bank') === (bank !== undefined));
  const methods = operations.map(([name, operation]) => {
    const method = async (input: unknown = {}, options: CommandOptions = {}): Promise<unknown> => {
      const { by = defaults.by, role = defaults.role, key, transaction } = parsed(Options, options);
      if (runtime.banks.host.database.closing.aborted)
        throw new Error('This connection to Daybook has been closed');
      if (transaction && operation.kind !== 'command')
        throw new InvalidInput('transaction: only a command that the bank records as an event can join one');
      const execute: Execute | undefined = transaction && ((...asked) => executeIn(transaction, ...asked));
      const call = {
        runtime,
        bank,
        execute,
        key,
        caller: { person: by, role, bank_id: null },
      };
      return perform(operation, call, asJson(input));
    };
    return [name.replaceAll(/_(.)/g, (_, letter: string) => letter.toUpperCase()), method] as const;
  });
  return Object.fromEntries(methods);
}

/** As it would come over HTTP, so that a key or a gate stores what was meant, and nothing can change it meanwhile. */
function asJson(input: unknown): unknown {
  let json: unknown;
  try {
    json = JSON.parse(JSON.stringify(input, refuseUnsetSide));
  } catch (error) {
    if (error instanceof InvalidInput) throw error;
    throw new InvalidInput(`The input must be JSON, with amounts as decimal text: ${reasonOf(error)}`);
  }
  if (!isStorable(json)) throw new InvalidInput(`The input ${UNSTORABLE}`);
  return json;
}

/** A side that is left out is outside the bank, so a variable that was never set would send the money there. */
function refuseUnsetSide(this: object, key: string, value: unknown): unknown {
  if (value === undefined && (key === 'from' || key === 'to') && 'amount' in this)
    throw new InvalidInput(`${key}: is undefined. For outside the bank, leave it out or give null`);
  return value;
}
