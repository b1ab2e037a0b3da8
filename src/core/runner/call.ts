/** Calls one of an account's rules. Whatever goes wrong in it is that account's fault. */

import type { Day } from '../../values/calendar/day.js';
import { reasonOf } from '../../values/errors.js';
import { isBuiltIn } from '../../rules/catalogue.js';
import type { Intent } from '../../rules/intents.js';
import { endOf, type Point } from '../../rules/parameters/history.js';
import type { Facts, Product, Terms } from '../../rules/product.js';
import type { Account } from './account.js';
import type { EventContext } from './effects.js';
import { RuleFacts, type Rulebook } from './facts.js';
import { Fault } from './fault.js';
import type { Hook } from './hooks.js';
import { checkIntents, checkSizes } from './intent-checks.js';

export interface Call {
  readonly hook: Hook;
  readonly account: Account;
  readonly context: EventContext;
  /** Where its terms are read. */
  readonly point: Point;
  readonly day: Day;
  /** For `postPosting`, the step of the posting that it is told of. */
  readonly posted?: string;
}

export type ProductRule = (product: Product, facts: Facts) => readonly Intent[];

export const NO_INTENTS: readonly Intent[] = [];

export function callOn(
  { calendar }: Rulebook,
  hook: Hook,
  account: Account,
  context: EventContext,
  posted?: string,
): Call {
  const day = context.at === context.now ? context.today : calendar.dayOf(context.at);
  return { hook, account, context, point: endOf(context.at), day, posted };
}

export function ask(rulebook: Rulebook, call: Call, rule: ProductRule): readonly Intent[] {
  const { account, context, day } = call;
  const terms = termsOf(rulebook, call);
  const product = productOf(rulebook, account);
  try {
    return checked(product, rule(product, new RuleFacts(rulebook, product, account, terms, context.at, day)));
  } catch (error) {
    throw faultOf(call, error);
  }
}

/** Runs a function that the account's rules gave with an intent, and checks what it returns. */
export function answer(rulebook: Rulebook, call: Call, code: () => readonly Intent[]): readonly Intent[] {
  try {
    return checked(productOf(rulebook, call.account), code());
  } catch (error) {
    throw faultOf(call, error);
  }
}

function checked(product: Product, intents: readonly Intent[]): readonly Intent[] {
  return isBuiltIn(product) ? checkSizes(intents) : checkIntents(intents);
}

export function productOf({ catalogue }: Rulebook, { name, rules }: Account): Product {
  const product = catalogue.product(rules);
  if (!product) throw new Fault(name, `this build lacks the rules ${rules}; see DAYBOOK_PLUGINS`);
  return product;
}

export function termsOf(rulebook: Rulebook, call: Call): Terms {
  const { account, point } = call;
  try {
    return rulebook.parameters.terms(account.product, account.rules, point, account.own);
  } catch (error) {
    // A version that is missing is the better reason.
    productOf(rulebook, account);
    throw faultOf(call, error);
  }
}

export function faultOf({ account, hook }: Call, error: unknown): Fault {
  return new Fault(account.name, `${account.rules} ${hook}: ${reasonOf(error)}`);
}
