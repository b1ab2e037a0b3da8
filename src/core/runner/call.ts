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
import { checkIntents } from './intent-checks.js';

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

export type ProductRule<Given = undefined> = (
  product: Product,
  facts: Facts,
  given: Given,
) => readonly Intent[];

export const NO_INTENTS: readonly Intent[] = [];

export function callOn(
  { calendar }: Rulebook,
  hook: Hook,
  account: Account,
  context: EventContext,
  posted?: string,
  point = endOf(context.at),
): Call {
  const day = context.at === context.now ? context.today : calendar.dayOf(context.at);
  return { hook, account, context, point, day, posted };
}

/** `given` is passed on to the rule, which spares the busiest ones a closure for each call. */
export function ask<Given>(
  rulebook: Rulebook,
  call: Call,
  rule: ProductRule<Given>,
  given?: Given,
): readonly Intent[] {
  const { account, context, day } = call;
  const terms = termsOf(rulebook, call);
  const product = productOf(rulebook, account);
  try {
    const facts = new RuleFacts(rulebook, product, account, terms, context.at, day);
    return checked(rulebook, account, rule(product, facts, given as Given));
  } catch (error) {
    throw faultOf(call, error);
  }
}

/** Runs a function that the account's rules gave with an intent, and checks what it returns. */
export function answer(rulebook: Rulebook, call: Call, code: () => readonly Intent[]): readonly Intent[] {
  try {
    return checked(rulebook, call.account, code());
  } catch (error) {
    throw faultOf(call, error);
  }
}

/** The compiler has checked a built-in rule's intents, but for sizes, which are checked as they are carried out. */
function checked(rulebook: Rulebook, account: Account, intents: readonly Intent[]): readonly Intent[] {
  return rulebook.catalogue.hasPlugins && !isBuiltIn(productOf(rulebook, account))
    ? checkIntents(intents)
    : intents;
}

export function productOf({ catalogue }: Rulebook, { name, rules }: Account): Product {
  const product = catalogue.product(rules);
  if (!product) throw new Fault(name, `this build lacks the rules ${rules}; see DAYBOOK_PLUGINS`);
  return product;
}

export function termsOf(rulebook: Rulebook, call: Call, point = call.point): Terms {
  const { account } = call;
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
