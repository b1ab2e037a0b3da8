/** The one way that the command line runs an operation, and prints its reply. */

import { ReplayedRefusal } from '../core/batch/keys.js';
import { inputFields, MAX_PAGE } from '../operations/input.js';
import { isWaiting, perform, type Call, type Operation } from '../operations/operation.js';
import { NotFound } from '../operations/replies.js';
import { Runtime } from '../operations/runtime.js';
import type { Bank } from '../postgres/bank/bank.js';
import { InvalidInput, Refusal } from '../values/errors.js';
import type { Values } from '../values/json.js';
import { accountId } from '../values/names.js';
import { localUser, readArgument } from './arguments.js';
import type { SendOptions } from './declare/options.js';
import { layoutOf } from './layouts/table.js';
import { show } from './output.js';
import { withRegistry } from './with-bank.js';

/** `input` is a function where it is read in the bank's currency or time zone, as a file is. */
export function send(
  name: string,
  operation: Operation,
  input: Values | ((bank: Bank) => Promise<Values>),
  options: SendOptions,
): Promise<void> {
  const { by, key } = operation.kind === 'read' ? { by: '', key: undefined } : senderOf(options);
  // Whoever can reach the database has every role, though still not that of checking their own request.
  const caller = { person: by, role: 'admin', bank_id: null } as const;
  return withRegistry(async (banks) => {
    const bank = operation.scope === 'bank' ? await banks.choose(options.bank) : undefined;
    const given = typeof input === 'function' ? await input(bank as Bank) : input;
    const call = { runtime: new Runtime(banks), caller, key, bank };
    const reply = await performWhole(operation, call, given).catch((error: unknown) => fail(error, options));
    if (isWaiting(operation, reply))
      return show(options, reply, () => [`Held for approval, at gate ${reply.gate.id}.`]);
    const { lines, json, fails } = layoutOf(name, operation, given);
    show(options, json?.(reply) ?? reply, () => lines(reply, bank as Bank));
    if (fails?.(reply)) process.exitCode = 1;
  }, options);
}

/** What replies call the list that goes on from page to page. Any other list in them is whole on every page. */
const PAGED_LISTS = ['data', 'postings', 'entries', 'accounts'];

/** `--limit` may ask for more than a page has room for, so this joins pages. A read that has no pages refuses it. */
async function performWhole(operation: Operation, call: Call, given: Values): Promise<unknown> {
  const { limit } = given;
  const isLong = typeof limit === 'number' && limit > MAX_PAGE;
  if (!isLong || !inputFields(operation).some(({ name }) => name === 'after'))
    return perform(operation, call, given);
  const first = (await perform(operation, call, { ...given, limit: MAX_PAGE })) as Values;
  if (!first.next || first.has_more === false) return first;
  const rest = (await performWhole(operation, call, {
    ...given,
    after: first.next,
    limit: limit - MAX_PAGE,
  })) as Values;
  const joined = Object.entries(rest).map(([field, value]) => [
    field,
    PAGED_LISTS.includes(field) ? [first[field], value].flat() : value,
  ]);
  return Object.fromEntries(joined);
}

/** Asking after something that is not there is bad input, though a gate's commands all call it a refusal. */
function fail(error: unknown, options: SendOptions): never {
  if (error instanceof NotFound && error.code !== 'unknown_gate') throw new InvalidInput(`${error.message}.`);
  if (error instanceof Refusal && options.json) {
    const replayed = error instanceof ReplayedRefusal && { replayed: true };
    show(options, { code: error.code, detail: error.message, ...replayed }, () => []);
  }
  throw error;
}

export function senderOf(options: SendOptions): { by: string; key: string | undefined } {
  return {
    by: readArgument('--by', accountId, options.by ?? localUser()),
    key: readArgument('--key', accountId.optional(), options.key),
  };
}
