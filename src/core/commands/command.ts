/** What a command is. The command line, the API, the console and gates all build them here. */

import { z } from 'zod';
import { kindsFor, type Kinds } from '../../rules/kinds.js';
import type { Calendar } from '../../values/calendar/calendar.js';
import type { Instant } from '../../values/calendar/day.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { readWith } from '../../values/fields.js';
import type { Json, Values } from '../../values/json.js';
import type { Currency } from '../../values/money/amount.js';
import type { BankConfig } from '../bank.js';
import { blockedRefusal } from '../batch/accounts.js';
import type { Outcome } from '../batch/acts.js';
import type { Batch } from '../batch/batch.js';
import type { Asked, Reply } from '../batch/keys.js';
import type { CustomerDetails } from '../customers/customer.js';
import type { Leg, Origin, PaymentSides, Root } from '../record.js';
import { Fault } from '../runner/fault.js';

/** Schemas for the fields of a command, in a bank's currency and time zone. */
export interface Fields extends Kinds {
  /** ISO 8601. A bare date is its first instant, or `bareTime` milliseconds into it. */
  instant(bareTime?: number): z.ZodType<Instant, string>;
}

export interface Sender extends Origin {
  /** A checker has agreed to it. */
  readonly approved: boolean;
  /** It came with a `service` or a `scheme` token. */
  readonly isService?: boolean | undefined;
  /** It came with a `scheme` token, which speaks for a payment scheme whose word the bank must take. */
  readonly isScheme?: boolean | undefined;
}

export type Result = Reply | Refusal | InvalidInput;

/** One value, as it stands and as a command would leave it. `at` is there only where that lies ahead. */
export type Difference = Readonly<{
  at?: string;
  scope: string;
  subject: string;
  key: string;
  before: Json;
  after: Json;
}>;

/** What a checker is shown of a command. */
export interface Proposal {
  readonly title: string;
  /** A later proposal with the same subject supersedes it. */
  readonly subject?: readonly Json[];
  readonly changes: readonly Difference[];
  /** What to keep in place of the input as given, where that left something to a default that could change. */
  readonly input?: Json;
  /** The customer to add for the input's `name`, and the fields to keep in its place, since a gate has no name in it. */
  readonly named?: { readonly customer: CustomerDetails; readonly fields: Values } | undefined;
}

/** What a command would pay. With `legs`, it has no sides of its own and its amount is their sum. */
export interface Moved extends PaymentSides {
  readonly legs?: readonly Leg[] | undefined;
}

interface Definition<Input, Given> {
  readonly kind: string;
  /** What people call it, such as `pay`, where that is not its kind. */
  readonly verb?: string;
  readonly schema: (fields: Fields) => z.ZodType<Input, Given>;
  /** It may share a batch with others, since whatever it looks up takes in the batch's own changes. */
  readonly gathers?: boolean;
  /** Its fields that take the id of another command's result. A scenario gives that result's name instead. */
  readonly idFields?: readonly string[];
  /** The accounts to read beforehand. */
  readonly accounts?: (input: Input) => readonly (string | null | undefined)[];
  /** The hold to read beforehand, with its accounts. */
  readonly hold?: (input: Input) => number;
  /** Why a `service` token may not send this, if it may not. */
  readonly beyondService?: (batch: Batch, input: Input, sender: Sender) => string | null;
  /** It can move money, so its key remembers a refusal. */
  readonly movesMoney?: boolean;
  /** The payment that it would make, to list if it is refused. */
  readonly movement?: (batch: Batch, input: Input) => Moved;
  /** The input in one spelling, where a key should match any other. */
  readonly meaning?: (bank: BankConfig, input: Input) => Json;
  readonly needsApproval?: (batch: Batch, input: Input, sender: Sender) => boolean;
  /** Asked of one that needs approval, with the reply of a trial run; that is null where funds were lacking. */
  readonly describe?: (batch: Batch, input: Input, reply: Reply | null) => Proposal;
  /** Whether this is the reply to this input. For a payment and a hold, whose reply `Keys` rebuilds and does not store. */
  readonly isAnsweredBy?: (bank: BankConfig, input: Input, reply: Reply) => boolean;
  /** It must make every look-up, and throw any Refusal or InvalidInput, before it adds anything to the batch. */
  readonly run: (batch: Batch, input: Input, sender: Sender) => Reply;
}

/** A command whose input has been read. */
export interface Command extends Asked {
  readonly gathers: boolean;
  readonly accounts: readonly string[];
  readonly hold?: number | undefined;
  readonly movesMoney?: boolean;
  readonly parts?: Parts;
  movement?(batch: Batch): Moved;

  beyondService?(batch: Batch, sender: Sender): string | null;
  needsApproval(batch: Batch, sender: Sender): boolean;
  describe?(batch: Batch, reply: Reply | null): Proposal;

  run(batch: Batch, sender: Sender): Reply;
}

/** The commands that one is made of. Each is accepted or refused by itself, and `run` is never called on the whole. */
export interface Parts {
  readonly commands: readonly (Command | InvalidInput)[];
  replyTo(results: readonly Result[]): Reply;
}

/** `Given` is its input as a caller writes it. */
export interface CommandKind<Given = unknown> {
  readonly kind: string;
  readonly verb: string;
  readonly gathers: boolean;
  readonly idFields: readonly string[];
  /** Whether any bank's approvals could make it wait. */
  readonly mayNeedApproval: boolean;
  schema(fields: Fields): z.ZodType<unknown, Given>;
  /** Throws InvalidInput. */
  read(bank: BankConfig, input: Json): Command;
}

export function defineCommand<Input, Given>(definition: Definition<Input, Given>): CommandKind<Given> {
  const { kind, schema, gathers = false, accounts, needsApproval, describe, isAnsweredBy, run } = definition;
  const { movesMoney, movement, meaning, beyondService } = definition;
  // Compiling one costs milliseconds, and each run of a projection is a bank of its own.
  const schemas = new WeakMap<Calendar, { readonly currency: Currency; readonly known: z.ZodType<Input> }>();
  function schemaFor(bank: BankConfig): z.ZodType<Input> {
    const { calendar, currency } = bank;
    const last = schemas.get(calendar);
    if (last?.currency.code === currency.code && last.currency.decimals === currency.decimals)
      return last.known;
    const known = z.compile(schema(fieldsOf(bank)));
    schemas.set(calendar, { currency, known });
    return known;
  }
  return {
    kind,
    verb: definition.verb ?? kind,
    gathers,
    idFields: definition.idFields ?? [],
    mayNeedApproval: needsApproval !== undefined,
    schema,
    read(bank, input) {
      const parsed = schemaFor(bank).safeParse(input);
      if (!parsed.success) throw InvalidInput.of(parsed.error.issues);
      const { data } = parsed;
      return {
        kind,
        input,
        gathers,
        accounts: accounts?.(data).filter((name) => typeof name === 'string') ?? [],
        hold: definition.hold?.(data),
        movesMoney,
        movement: movement && ((batch) => movement(batch, data)),
        meaning: meaning && (() => meaning(bank, data)),
        beyondService: beyondService && ((batch, sender) => beyondService(batch, data, sender)),
        needsApproval: (batch, sender) => needsApproval?.(batch, data, sender) ?? false,
        describe: describe && ((batch, reply) => describe(batch, data, reply)),
        isAnsweredBy: isAnsweredBy && ((reply) => isAnsweredBy(bank, data, reply)),
        run: (batch, sender) => run(batch, data, sender),
      };
    },
  };
}

export function fieldsOf({ currency, calendar }: Pick<BankConfig, 'currency' | 'calendar'>): Fields {
  return {
    ...kindsFor(currency),
    instant: (bareTime) => readWith((text) => calendar.parseInstant(text, bareTime)),
  };
}

/** A field that takes the id of an event, such as a payment's or a hold's. */
export function eventId(fields: Fields, description = 'Its id'): ReturnType<Fields['count']> {
  return fields.count(1, Number.MAX_SAFE_INTEGER).describe(description);
}

/** The root of an act that a command cannot do without. */
export function accepted(outcome: Outcome): Root {
  if (outcome instanceof Fault) throw blockedRefusal(outcome.account);
  if (outcome instanceof Error) throw outcome;
  return outcome;
}

/** As `accepted`, where rules that fail have stopped nothing else, and so block no account. */
export function acceptedOrRefused({ accounts }: Batch, outcome: Outcome): Root {
  return accepted(outcome instanceof Fault ? accounts.refuseFor(outcome) : outcome);
}
