/** The fields of operations' inputs. Each takes text too, since that is all a URL, a form or a command line has. */

import { z } from 'zod';
import { fieldsOf, type Fields } from '../core/commands/command.js';
import { Calendar } from '../values/calendar/calendar.js';
import { parseDay } from '../values/calendar/day.js';
import { InvalidInput } from '../values/errors.js';
import { readWith } from '../values/fields.js';
import { currencyOf } from '../values/money/amount.js';

/** For describing an input. A bank's currency and time zone change how a field is read, and not its shape. */
export const ANY_BANK = fieldsOf({ currency: currencyOf('GBP'), calendar: new Calendar('UTC') });

/** The same, with each kind of value marked, so that a form knows an amount from a name. */
const MARKED: Fields = {
  ...ANY_BANK,
  amount: ANY_BANK.amount.meta({ format: 'amount' }),
  limit: ANY_BANK.limit.meta({ format: 'amount' }),
  rate: ANY_BANK.rate.meta({ format: 'rate' }),
  day: ANY_BANK.day.meta({ format: 'date' }),
  instant: (bareTime) => ANY_BANK.instant(bareTime).meta({ format: 'instant' }),
};

const FORMATS = ['amount', 'rate', 'date', 'instant'] as const;

/** Throws InvalidInput that names each field at fault. */
export function parsed<T>(schema: z.ZodType<T>, given: unknown): T {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  throw InvalidInput.of(result.error.issues);
}

export function wholeNumber(min: number, max: number): z.ZodType<number, number | string> {
  return readWith<number, number | string>((text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new RangeError(`must be a whole number from ${min} to ${max}`);
  });
}

export const NOTHING = z.strictObject({});

export const flag = z.union([z.boolean(), z.stringbool()], 'must be true or false');

export const serialId = wholeNumber(0, Number.MAX_SAFE_INTEGER);

export const ById = z.strictObject({ id: serialId });

export const MAX_PAGE = 1000;

export const pageLimit = wholeNumber(1, MAX_PAGE).prefault(100).describe('At most this many');

/** For a list whose cursor is an id. */
export const paging = {
  after: serialId.optional().describe('The `next` of the page before'),
  limit: pageLimit,
};

export const day = readWith(parseDay).meta({ format: 'date', description: 'A day, as 2026-01-31' });

export const period = {
  from: day.optional().describe('The first day, as 2026-01-31'),
  to: day.optional().describe('The last day'),
};

/** The object that an input is read from, before anything transforms it. */
export function objectOf(schema: z.core.$ZodType): z.ZodObject {
  if (schema instanceof z.ZodPipe) return objectOf(schema.in);
  if (schema instanceof z.ZodObject) return schema;
  throw new TypeError("an operation's input must be an object");
}

export interface FieldWords {
  /** Beside its box in a form. By default, its name. */
  readonly label?: string;
  /** By default, its schema's description. */
  readonly help?: string;
}

/** One field of an input, as an option or a form shows it. */
export interface InputField {
  readonly name: string;
  readonly label: string;
  readonly description: string | undefined;
  readonly isRequired: boolean;
  /** `json` is any value, which a person writes as a scenario would. */
  readonly type: 'text' | 'flag' | 'list' | 'json';
  /** What its text stands for. A `number` takes no text at all. */
  readonly format: (typeof FORMATS)[number] | 'number' | undefined;
  readonly choices: readonly string[] | undefined;
  readonly default: unknown;
}

export function inputFields(operation: {
  input(fields: Fields): z.ZodType;
  readonly fields?: Readonly<Record<string, FieldWords>>;
}): InputField[] {
  const schema = objectOf(operation.input(MARKED));
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).map(([name, field]) => ({
    name,
    label:
      operation.fields?.[name]?.label ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' '),
    description: operation.fields?.[name]?.help ?? field.description,
    isRequired: required.includes(name),
    type: typeOf(field),
    format: formatOf(field),
    choices: field.enum?.map(String),
    default: field.default,
  }));
}

type Described = z.core.JSONSchema.JSONSchema;

function typesOf({ type, anyOf }: Described): unknown[] {
  return anyOf?.flatMap(typesOf) ?? [type].flat();
}

function formatOf(field: Described): InputField['format'] {
  const marked = ({ format, anyOf = [] }: Described): unknown[] => [format, ...anyOf.flatMap(marked)];
  const isNumber = typesOf(field).every((type) => type === 'number' || type === 'integer' || type === 'null');
  return isNumber ? 'number' : FORMATS.find((format) => marked(field).includes(format));
}

function typeOf(field: Described): InputField['type'] {
  const types = typesOf(field);
  if (types.includes(undefined) || types.includes('object')) return 'json';
  if (types.includes('array'))
    return (field.items as typeof field | undefined)?.type === 'object' ? 'json' : 'list';
  return types.includes('boolean') ? 'flag' : 'text';
}
