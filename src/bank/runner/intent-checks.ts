/** Plugins are plain JavaScript once built, so each intent is checked. By hand: zod is too slow here. */

import { inspect } from 'node:util';
import { dayFrom, DAY_MS, FIRST_YEAR, LAST_YEAR } from '../../calendar/day.js';
import { abs } from '../../money/decimal.js';
import type { Intent } from '../../rules/intents.js';
import { toJsonText } from '../../rules/json.js';
import { isAccountId } from '../names.js';

const STEP = /^[a-z][a-z0-9_]{0,39}(\.[\w-]{1,40}){0,3}$/;

const KEY = /^[a-z][a-z0-9_]{0,62}$/;

/** Refusal codes and ledger accounts. */
export const WORD = /^[a-z][a-z0-9_]{0,59}$/;

const MAX_JSON_LENGTH = 32_768;

/** Far beyond any real amount or accrual, and well inside what Postgres stores. */
const MAX_INTEGER = 10n ** 36n;

const [FIRST_DAY, LAST_DAY] = [dayFrom(FIRST_YEAR, 1, 1), dayFrom(LAST_YEAR, 12, 31)];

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

/** Throws an Error that says what is wrong with the intent's own fields. */
export function checkIntent(intent: Intent): void {
  switch (intent?.kind) {
    case 'accrue':
      return checkInteger(intent.accrual, 'an accrual');
    case 'arrears':
      return checkInteger(intent.amount, 'arrears', 10n ** 18n);
    case 'post':
      if (!isWord(intent.ledgerAccount) || intent.ledgerAccount === 'transfers') {
        fail('a ledger account must be a snake_case name other than transfers', intent.ledgerAccount);
      }
      return checkPosting(intent, intent.amount);
    case 'transfer':
      if (intent.counterparty !== null && !isAccountId(intent.counterparty)) {
        fail('a counterparty must be an account or null', intent.counterparty);
      }
      return checkPosting(intent, intent.amount);
    case 'post_interest':
      if (intent.rounding !== 'toward_zero' && intent.rounding !== 'half_even') {
        fail('rounding must be toward_zero or half_even', intent.rounding);
      }
      if (intent.remainder !== 'carry' && intent.remainder !== 'drop') {
        fail('a remainder must be carry or drop', intent.remainder);
      }
      if (intent.rate !== undefined) checkInteger(intent.rate, 'a rate', 10n ** 18n);
      return checkPosting(intent, intent.accrual);
    case 'continue':
      if (!isDay(Math.floor(intent.at / DAY_MS)) || !Number.isInteger(intent.at)) {
        fail('a continuation needs an instant in whole milliseconds', intent.at);
      }
      return checkStep(intent.step);
    case 'cancel':
      return checkStep(intent.step);
    case 'refuse':
      if (!isWord(intent.code)) fail('a refusal needs a snake_case code', intent.code);
      return;
    case 'set':
      if (typeof intent.key !== 'string' || !KEY.test(intent.key))
        fail('a key must be snake_case', intent.key);
      return;
    case 'keep':
    case 'defer':
    case 'close':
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

export function checkStep(step: unknown): void {
  if (typeof step !== 'string' || !STEP.test(step)) fail('it needs a step such as fee or instalment.7', step);
}

function checkPosting({ step, valueDate }: { step: string; valueDate?: number }, amount: unknown): void {
  checkStep(step);
  checkInteger(amount, `the amount of step ${step}`);
  if (valueDate !== undefined && !isDay(valueDate)) fail('a value date must be a day', valueDate);
}

function checkInteger(value: unknown, what: string, limit = MAX_INTEGER): void {
  if (typeof value !== 'bigint') fail(`${what} must be a whole number, as a bigint`, value);
  if (abs(value) > limit) throw new Error(`${what} is too large`);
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
