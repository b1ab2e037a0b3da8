/** Plugins are plain JavaScript once built, so each intent is checked. By hand: zod is too slow here. */

import { inspect } from 'node:util';
import { dayFrom, DAY_MS, FIRST_YEAR, LAST_DAY } from '../../values/calendar/day.js';
import { MAX_AMOUNT } from '../../values/money/amount.js';
import { Limit } from '../../values/money/decimal.js';
import { PRODUCT_CHANGES, type Ask, type Intent } from '../../rules/intents.js';
import { CHANGE_DATA } from '../../values/change-types.js';
import { toJsonText } from '../../values/json.js';
import { accountId, customerId, isAccountId, shortText } from '../../values/names.js';

const STEP = /^[a-z][a-z0-9_]{0,39}(\.[\w-]{1,40}){0,3}$/;

const KEY = /^[a-z][a-z0-9_]{0,62}$/;

/** Refusal codes and ledger accounts. */
export const WORD = /^[a-z][a-z0-9_]{0,59}$/;

const MESSAGE_TYPE = /^[a-z][a-z0-9_]{0,39}(\.[a-z0-9_]{1,40}){0,3}$/;

const MAX_JSON_LENGTH = 32_768;

/** Far beyond any real amount or accrual, and well inside what Postgres stores. */
const MAX_INTEGER = new Limit(10n ** 36n);

/** What a column of 64 bits is trusted with. */
export const MAX_STORED = new Limit(10n ** 18n);

const FIRST_DAY = dayFrom(FIRST_YEAR, 1, 1);

/** What a rule returned, if it is a list of sound intents. */
export function checkIntents(answer: unknown): readonly Intent[] {
  if (answer instanceof Promise) {
    // Unheard, its rejection would end the process.
    answer.catch(() => undefined);
    throw new Error('a rule must return a list of intents, not a promise');
  }
  if (!Array.isArray(answer)) fail('a rule must return a list of intents', answer);
  for (const intent of answer as Intent[]) checkIntent(intent);
  return answer as Intent[];
}

function checkLedgerAccount(name: string): void {
  if (!isWord(name) || name === 'transfers')
    fail('a ledger account must be a snake_case name other than transfers', name);
}

/** Throws an Error that says what is wrong with the intent's own fields. */
function checkIntent(intent: Intent): void {
  switch (intent?.kind) {
    case 'accrue':
      return checkInteger(intent.accrual, 'an accrual');
    case 'arrears':
      return checkInteger(intent.amount, 'arrears', MAX_STORED);
    case 'post':
      checkLedgerAccount(intent.ledgerAccount);
      return checkPosting(intent, intent.amount);
    case 'transfer':
      if (intent.counterparty !== null && !isAccountId(intent.counterparty)) {
        fail('a counterparty must be an account or null', intent.counterparty);
      }
      if (intent.ledgerAccount !== undefined) {
        if (intent.counterparty !== null)
          fail('only a transfer outside has a ledger account', intent.ledgerAccount);
        checkLedgerAccount(intent.ledgerAccount);
      }
      return checkPosting(intent, intent.amount);
    case 'post_interest':
      if (intent.rounding !== 'toward_zero' && intent.rounding !== 'half_even') {
        fail('rounding must be toward_zero or half_even', intent.rounding);
      }
      if (intent.remainder !== 'carry' && intent.remainder !== 'drop') {
        fail('a remainder must be carry or drop', intent.remainder);
      }
      if (intent.rate !== undefined) checkInteger(intent.rate, 'a rate', MAX_STORED);
      return checkPosting(intent, intent.accrual);
    case 'continue':
      checkInstant(intent.at, 'a continuation');
      return checkStep(intent.step);
    case 'postpone':
      return checkInstant(intent.at, 'a postponement');
    case 'ask':
      return checkQuestion(intent);
    case 'send':
    case 'call':
      if (typeof intent.type !== 'string' || !MESSAGE_TYPE.test(intent.type)) {
        fail('a message needs a type such as kyc.reminder', intent.type);
      }
      if (!isWord(intent.endpoint ?? 'default'))
        fail('an endpoint must be a snake_case name', intent.endpoint);
      return checkStep(intent.step);
    case 'open':
      if (typeof intent.product !== 'string') fail('an opening needs a product', intent.product);
      checkInteger(intent.balance ?? 0n, 'an opening balance', new Limit(MAX_AMOUNT));
      if (intent.customer !== undefined) customerId.parse(intent.customer);
      return checkStatus(intent.status ?? 'open');
    case 'verified':
      if (typeof intent.isSo !== 'boolean') fail('verified is true or false', intent.isSo);
      return void customerId.parse(intent.customer);
    case 'status':
      return checkStatus(intent.status);
    case 'cancel':
      return checkStep(intent.step);
    case 'refuse':
    case 'fail_payment':
      if (!isWord(intent.code)) fail('a refusal needs a snake_case code', intent.code);
      return;
    case 'set':
      if (typeof intent.key !== 'string' || !KEY.test(intent.key))
        fail('a key must be snake_case', intent.key);
      return;
    case 'close':
      if ((intent.payee ?? null) !== null && !isAccountId(intent.payee))
        fail('a payee must be an account or null', intent.payee);
      return;
    case 'note':
      if (typeof intent.basis !== 'object' || !intent.basis) fail('a note must be a map', intent.basis);
      return;
    case 'announce':
      if (!PRODUCT_CHANGES.includes(intent.type))
        fail(`a product announces one of ${PRODUCT_CHANGES.join(', ')}`, intent.type);
      if (!CHANGE_DATA[intent.type].strict().safeParse(intent.data).success)
        fail(`${intent.type} needs the data that the API documents`, intent.data);
      return;
    case 'keep':
    case 'defer':
      return;
    default:
      fail('a rule must return a list of intents', intent);
  }
}

export function boundedJson(value: unknown, what: string): string {
  const text: unknown = toJsonText(value);
  if (typeof text !== 'string') fail(`${what} must be JSON`, value);
  if (text.length > MAX_JSON_LENGTH) throw new Error(`${what} is over ${MAX_JSON_LENGTH} characters as JSON`);
  return text;
}

function checkStep(step: unknown): void {
  if (typeof step !== 'string' || !STEP.test(step)) fail('it needs a step such as fee or instalment.7', step);
}

function checkQuestion({ step, question, person, role, until }: Ask): void {
  if (!shortText.safeParse(question).data) fail('a question needs a line of text', question);
  if (person !== undefined && accountId.safeParse(person).data !== person)
    fail('a person needs a name', person);
  if (role !== undefined && role !== 'checker' && role !== 'admin')
    fail('a role must be checker or admin', role);
  if (until !== undefined) checkInstant(until, 'a deadline');
  checkStep(step);
}

function checkStatus(status: string): void {
  if (status !== 'pending' && status !== 'open' && status !== 'restricted') {
    fail('a status must be pending, open or restricted', status);
  }
}

export function checkInstant(at: number, what: string): void {
  if (!isDay(Math.floor(at / DAY_MS)) || !Number.isInteger(at)) {
    fail(`${what} needs an instant in whole milliseconds`, at);
  }
}

function checkPosting({ step, valueDate }: { step: string; valueDate?: number }, amount: unknown): void {
  checkStep(step);
  checkInteger(amount, `the amount of step ${step}`);
  if (valueDate !== undefined && !isDay(valueDate)) fail('a value date must be a day', valueDate);
}

export function checkInteger(value: unknown, what: string, limit = MAX_INTEGER): void {
  if (typeof value !== 'bigint') fail(`${what} must be a whole number, as a bigint`, value);
  if (limit.isPassedBy(value)) throw new Error(`${what} is too large`);
}

function isWord(value: unknown): boolean {
  return typeof value === 'string' && WORD.test(value);
}

function isDay(value: number): boolean {
  return Number.isInteger(value) && value >= FIRST_DAY && value <= LAST_DAY;
}

function fail(rule: string, found: unknown): never {
  throw new Error(`${rule}, not ${inspect(found, { depth: 0, breakLength: Infinity })}`);
}
