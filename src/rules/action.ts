/** An action: something that a person may do to one account, which its product declares and decides. */

import type { z } from 'zod';
import type { Values } from '../values/json.js';
import type { Intent } from './intents.js';
import type { Kinds } from './kinds.js';
import type { Facts, Terms, TermsOf } from './product.js';

/** One of the bank's products as it stands now, without any value that it leaves to its accounts. */
export interface Offer<T = Terms> {
  readonly terms: Partial<T>;
  /** As they were written, which is how `set` takes them. A tracking rate is still its formula here. */
  readonly values: Values;
}

/** Finds a product by its name, among those whose rules are the account's own. */
export type FindOffer<T = Terms> = (product: string) => Offer<T> | undefined;

export interface Action<T = Terms, S = unknown, Input = Terms> {
  /** What it does, in a line. */
  readonly summary: string;
  /** Its fields, declared as parameters are. Default: none. */
  input?(kinds: Kinds): z.ZodRawShape;
  run(facts: Facts<T, S>, input: Input, findOffer: FindOffer<T>): readonly Intent[];
}

/** What stands beside an action's own fields, in a command, a scenario's row or a form. */
export const RESERVED_FIELDS = [
  'account',
  'action',
  'at',
  'as',
  'command',
  'effective_at',
  'do',
  'copy',
  'csrf',
];

/** Types an action's input from its fields. */
export function defineAction<T, S, Declared extends z.ZodRawShape>(
  action: Omit<Action<T, S, TermsOf<Declared>>, 'input'> & { input?(kinds: Kinds): Declared },
): Action<T, S> {
  return action as Action<T, S>;
}
