/**
 * What an operation is: one command or read, declared once. The API, its OpenAPI document, the command line, the
 * console's forms and the library all follow from these declarations.
 *
 * The command line loads every declaration in order to read its arguments. So a declaration imports whatever reaches
 * the database only when that is needed, with `import()`.
 */

import { z } from 'zod';
import { fieldsOf, type CommandKind, type Fields } from '../core/commands/command.js';
import type { Bank } from '../postgres/bank/bank.js';
import type { Json, Values } from '../values/json.js';
import { ANY_BANK, parsed, type FieldWords } from './input.js';
import { demand, demandEveryBank, type Caller, type Permission } from './roles.js';
import type { Execute, Runtime } from './runtime.js';

/** One use of an operation. */
export interface Call {
  readonly runtime: Runtime;
  readonly caller: Caller;
  /** An idempotency key. */
  readonly key?: string | undefined;
  /** Runs a command in place of the runtime's own way, such as inside the caller's transaction. */
  readonly execute?: Execute | undefined;
}

export interface BankCall extends Call {
  readonly bank: Bank;
}

/** What it works on: one bank; those that the caller reaches; or the whole database, which the caller must reach. */
export type Scope = 'bank' | 'banks' | 'database';

export type CallIn<Where extends Scope> = Where extends 'bank' ? BankCall : Call;

/** Why an operation is not on a surface. */
export interface Absent {
  readonly absent: string;
}

export interface Route {
  /** A bank's own path comes before it. Each `:name` is a field of the input; the rest are the query, or the body. */
  readonly path: string;
  /** For a read whose input is too rich for a query. */
  readonly method?: 'post';
  /** By default 201 for a command, and otherwise 200. */
  readonly status?: 200 | 201 | 202;
  readonly hasLargeBody?: boolean;
  readonly requiresKey?: boolean;
  /** For a command whose refusal does not say whether the path's own subject is missing. Throws NotFound if it is. */
  find?(call: BankCall, input: Values): Promise<unknown>;
}

/** How it is typed on the command line. Each field that is no argument is an option: `--linked-account`. */
export interface Spelling {
  /** Such as `accounts open`. */
  readonly words: string;
  /** The fields that are given by position, in order. */
  readonly arguments?: readonly string[];
  /** Where the input takes other fields too, the argument that gives them as KEY=VALUE. */
  readonly rest?: {
    readonly name: string;
    readonly help: string;
    readonly isText?: boolean;
    /** With this key among them, the last of `arguments` may be left out. */
    readonly inPlaceOfLast?: string;
  };
  /** It is what the first word means by itself. */
  readonly isDefault?: boolean;
  /** The options that are not named after their fields. */
  readonly options?: Readonly<Record<string, string>>;
  /** How to give null for the last argument: a word in its place, or a flag such as `--none`. */
  readonly forNull?: string;
  /** The fields that these words settle. One that is undefined is left out. */
  readonly fixed?: Readonly<Record<string, Json | undefined>>;
  /** In place of the operation's own. */
  readonly summary?: string;
  /** Its other spellings. */
  readonly also?: readonly Spelling[];
  /** Why the command line declares it by hand, where arguments and options cannot say it all. */
  readonly byHand?: string;
}

export type FileFormat = 'csv' | 'xlsx' | 'html';

/** The reply as a file. */
export interface FileOf<Reply, Given> {
  readonly summary: string;
  /** `call` is for a file that has more than the reply, such as every page of it. */
  write(reply: Reply, given: Given, call: BankCall): Promise<string | Buffer | AsyncGenerator<string>>;
}

interface Described<Given, Reply> {
  readonly summary: string;
  readonly route: Route | Absent;
  readonly cli: Spelling | Absent;
  /** What people are told of its fields, where their names and schemas say too little. */
  readonly fields?: Readonly<Record<string, FieldWords>>;
  /** What was done, as a sentence for people. */
  say?(reply: Reply, given: Given): string;
  readonly files?: Partial<Record<FileFormat, FileOf<Reply, Given>>>;
  /** For the OpenAPI document, where `input` leaves some of the checking to the work itself. */
  fullInput?(fields: Fields): Promise<z.ZodType>;
}

/** `Waits` is `Waiting` where that may be the answer in place of the reply, and otherwise `never`. */
export interface Operation<
  Given = unknown,
  Reply = unknown,
  Where extends Scope = Scope,
  Waits = Waiting,
> extends Described<Given, Reply> {
  /** A command is decided by the core, and an action is any other change. */
  readonly kind: 'command' | 'action' | 'read';
  readonly scope: Where;
  readonly permission: Permission;
  /** A command's decision, which has its input's schema and says when it needs approval. */
  readonly command?: CommandKind<Given>;
  readonly mayWait: boolean;
  input(fields: Fields): z.ZodType<unknown, Given>;
  reply(): Promise<z.ZodType<Reply>>;
  /** Checks the input, but not the permission: see `perform`. Throws a Refusal, InvalidInput or Unavailable. */
  run(call: CallIn<Where>, given: Given): Promise<Reply | Waits>;
}

export type InputOf<Of extends Operation> = Parameters<Of['run']>[1];

export type ReplyOf<Of extends Operation> = Awaited<ReturnType<Of['run']>>;

/** The API knows this reply as `Held`. */
export const Waiting = z
  .object({ gate: z.object({ id: z.int() }) })
  .meta({ id: 'Held', description: 'It waits for approval at this gate, and has reserved nothing' });

export type Waiting = z.infer<typeof Waiting>;

export function isWaiting({ mayWait }: Pick<Operation, 'mayWait'>, reply: unknown): reply is Waiting {
  return mayWait && 'gate' in (reply as object);
}

/** Runs an operation for a caller whose role allows it. */
export async function perform<Given, Reply, Where extends Scope, Waits>(
  operation: Operation<Given, Reply, Where, Waits>,
  call: CallIn<Where>,
  given: Given,
): Promise<Reply | Waits> {
  demand(call.caller.role, operation.permission);
  return operation.run(call, given);
}

type Lazy<Schema> = Schema | (() => Promise<Schema>);

function loading<Reply>(reply: Lazy<z.ZodType<Reply>>): () => Promise<z.ZodType<Reply>> {
  return typeof reply === 'function' ? reply : () => Promise.resolve(reply);
}

/** A program's token, which changes no terms and undoes no person's decision. */
export function isService({ role }: Caller): boolean {
  return role === 'service' || role === 'scheme';
}

interface CommandDeclaration<Given, Reply> extends Described<NoInfer<Given>, NoInfer<Reply>> {
  readonly command: CommandKind<Given>;
  readonly permission: Permission;
  readonly reply: Lazy<z.ZodType<Reply>>;
  say(reply: NoInfer<Reply>, given: NoInfer<Given>): string;
}

/** One of the core's commands. */
export function command<Given, Reply>(
  declaration: CommandDeclaration<Given, Reply>,
): Operation<Given, Reply, 'bank'> {
  const { command: decision } = declaration;
  return {
    ...declaration,
    kind: 'command',
    scope: 'bank',
    mayWait: true,
    input: (fields) => decision.schema(fields),
    reply: loading(declaration.reply),
    // Payments come this way, so it adds no promise and no copy of its own.
    run: ({ runtime, caller, bank, key, execute = runtime.execute }, given) =>
      execute(bank, {
        command: decision.read(bank, given as Json),
        by: caller.person,
        key,
        isService: isService(caller),
        isScheme: caller.role === 'scheme',
      }) as Promise<Reply | Waiting>,
  };
}

interface Declaration<Input, Given, Reply, Where extends Scope, MayWait extends boolean> extends Described<
  NoInfer<Given>,
  NoInfer<Reply>
> {
  /** By default, one bank. */
  readonly scope?: Where;
  /** A function, where it has an amount or an instant, which are read in the bank's currency and time zone. */
  readonly input: z.ZodType<Input, Given> | ((fields: Fields) => z.ZodType<Input, Given>);
  readonly reply: Lazy<z.ZodType<Reply>>;
  /** It may answer `Waiting`. */
  readonly mayWait?: MayWait;
  /** The queue in which it waits its turn; by default, that of reads. With `none`, `run` limits itself. */
  readonly queue?: 'reads' | 'decisions' | 'none';
  /** `given` is the input as it came, for a key to remember. */
  run(call: CallIn<Where>, input: Input, given: Values): Promise<NoInfer<Reply | WaitsIf<MayWait>>>;
}

type WaitsIf<MayWait> = MayWait extends true ? Waiting : never;

/** A change that is no command of the core's, such as resolving a gate or making a fork. */
export function action<Input, Given, Reply, Where extends Scope = 'bank', MayWait extends boolean = false>(
  declaration: Declaration<Input, Given, Reply, Where, MayWait> & { readonly permission: Permission },
): Operation<Given, Reply, NoInfer<Where>, WaitsIf<NoInfer<MayWait>>> {
  const { input, permission, scope = 'bank' as Where, mayWait = false, queue = 'reads' } = declaration;
  const schemaIn = (call: Call & { bank?: Bank }): z.ZodType<Input> =>
    typeof input === 'function' ? input(call.bank ? fieldsOf(call.bank) : ANY_BANK) : input;
  return {
    ...declaration,
    kind: 'action',
    scope,
    permission,
    mayWait,
    input: typeof input === 'function' ? input : () => input,
    reply: loading(declaration.reply),
    async run(call, given) {
      if (scope === 'database') demandEveryBank(call.caller);
      const read = parsed(schemaIn(call), given);
      const work = (): Promise<Reply | WaitsIf<MayWait>> => declaration.run(call, read, given as Values);
      return queue === 'none' ? work() : call.runtime.inTurn(work, queue);
    },
  };
}

/** It changes nothing, and every role may ask. */
export function read<Input, Given, Reply, Where extends Scope = 'bank', MayWait extends boolean = false>(
  declaration: Declaration<Input, Given, Reply, Where, MayWait>,
): Operation<Given, Reply, NoInfer<Where>, WaitsIf<NoInfer<MayWait>>> {
  return { ...action({ ...declaration, permission: 'read' }), kind: 'read' };
}
