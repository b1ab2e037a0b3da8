/** The text that a bank stores, checked the same way from a file, a command or a request. */

import { readWith } from './fields.js';

export const MAX_NAME_LENGTH = 100;
const MAX_TEXT_LENGTH = 500;

const UNPRINTABLE = /[\p{Control}\p{Surrogate}]/u;
const SUBJECT_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_ .&+%()'-]*$/u;

function printable(text: string, limit: number): string {
  if (text.length > limit) throw new RangeError(`is longer than the limit of ${limit} characters`);
  if (UNPRINTABLE.test(text)) throw new RangeError('holds a control character or a broken one');
  return text;
}

/** Like the others here, throws a RangeError that says what is wrong with the text. */
export function parseAccountId(text: string): string {
  if (text === '') throw new RangeError('is empty');
  return printable(text, MAX_NAME_LENGTH);
}

/** Whether any account could have this name. */
export function isAccountId(value: unknown): value is string {
  return (
    typeof value === 'string' && value !== '' && value.length <= MAX_NAME_LENGTH && !UNPRINTABLE.test(value)
  );
}

export function parseShortText(text: string): string {
  return printable(text, MAX_TEXT_LENGTH);
}

function parseSubjectName(text: string): string {
  if (SUBJECT_NAME.test(parseAccountId(text))) return text;
  throw new RangeError(
    `"${text}" must start with a letter or digit, then hold only those, spaces and _ . & + % ( ) ' -`,
  );
}

/** Whatever a file may be called, so long as it is also one segment of a URL's path. */
function parseBankName(text: string): string {
  if (/^\.+$|[/\\]/.test(parseAccountId(text))) {
    throw new RangeError(`"${text}" may not hold a slash, or be only dots`);
  }
  return text;
}

export const accountId = readWith(parseAccountId);

/** What starts the id of a customer whom the bank makes for a name that comes with an account. */
export const MADE_CUSTOMER = 'account:';

/** As an account's id, with room for the bank to make one from that. */
function parseCustomerId(text: string): string {
  return text.startsWith(MADE_CUSTOMER) ? printable(text, 2 * MAX_NAME_LENGTH) : parseAccountId(text);
}

export const customerId = readWith(parseCustomerId);

/** The name of a product, a policy or a market series. */
export const subjectName = readWith(parseSubjectName);

export const bankName = readWith(parseBankName);

/** A reference, a holder's name or a reason. May be empty. */
export const shortText = readWith(parseShortText);

export const UNSTORABLE = 'holds a NUL or a broken character';

/** Postgres stores JSON that spells NUL or half of a surrogate pair, but then cannot read a field of it. */
export function isStorable(value: unknown): boolean {
  return !/\\u(0000|d[89a-f])/.test(JSON.stringify(value).replaceAll('\\\\', ''));
}
