/**
 * Keeps a plugin's rule that never returns, or that fills the memory, from stopping anything but its own account.
 * Built-in rules are called directly, and pay nothing for this.
 */

import { createContext, Script } from 'node:vm';
import type { Action } from './action.js';
import type { Facts, QuietDays } from './product.js';
import type { Repricing } from './repricing.js';
import { runningRule } from './running-rule.js';

const LONGEST_MS = 1000;
const SHORTEST_MS = 50;

/** Each time that code is stopped it gets half as long, so that many failing accounts do not add up to an outage. */
function limitAfter(stops: number): number {
  return Math.max(Math.floor(LONGEST_MS / 2 ** stops), SHORTEST_MS);
}

const STOPPED = Symbol('stopped');

const script = new Script('work()');
let context: { work?: () => unknown } | undefined;
let isTimed = false;
let allStops = 0;

/** A stop is no exception: no `catch` or `finally` inside `work` runs. */
function within<T>(timeout: number, work: () => T): T | typeof STOPPED {
  context ??= createContext({});
  context.work = work;
  isTimed = true;
  try {
    return script.runInContext(context, { timeout, displayErrors: false }) as T;
  } catch (error) {
    if ((error as { code?: unknown } | null)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return STOPPED;
    throw error;
  } finally {
    isTimed = false;
    context.work = undefined;
    runningRule.end();
  }
}

/**
 * Runs synchronous work that calls many rules under one timer, since a timer costs far more than a rule. Undefined
 * means that it was stopped at an arbitrary point: discard whatever it was changing, and do it again without this
 * function. Each call is then timed alone, and the one at fault throws.
 */
export function underOneTimer<T extends object>(work: () => T): T | undefined {
  const result = within(limitAfter(allStops), work);
  return result === STOPPED ? undefined : result;
}

type Rule = (...given: never[]) => unknown;

/** A copy of a plugin's definition, whose rules throw if they run away. `version` is such as `club@1`. */
export function guarded<Definition extends object>(definition: Definition, version: string): Definition {
  const entries = Object.entries(definition).map(([name, value]: [string, unknown]) => [
    name,
    typeof value === 'function'
      ? Object.assign(
          guardedRule(`${version} ${name}`, value.bind(definition) as Rule),
          promiseOf(value, version),
        )
      : name === 'actions' && value
        ? guardedActions(value as Record<string, Action>, version)
        : value,
  ]);
  return Object.fromEntries(entries) as Definition;
}

function guardedActions(actions: Record<string, Action>, version: string): Record<string, Action> {
  const entries = Object.entries(actions).map(([name, each]) => [name, guarded(each, `${version} ${name}`)]);
  return Object.fromEntries(entries) as Record<string, Action>;
}

/** A day rule's promise of quiet days is a plugin's code too, and so is the function that it may return. */
function promiseOf({ quiet }: object & { quiet?: unknown }, version: string): { quiet?: Rule } {
  if (typeof quiet !== 'function') return {};
  const promise = guardedRule(`${version} quiet`, quiet as Rule) as (facts: Facts) => QuietDays | undefined;
  const later = guardedRule(`${version} quiet`, (_facts, code: () => object) => code()) as (
    facts: Facts,
    code: () => object,
  ) => object;
  return {
    quiet(facts: Facts) {
      const days = promise(facts);
      const stateAfter = days?.stateAfter;
      if (typeof stateAfter !== 'function') return days;
      return { ...days, stateAfter: (count: number) => later(facts, () => stateAfter(count)) };
    },
  };
}

function guardedRule(name: string, rule: Rule): Rule {
  let stops = 0;

  function call(account: string, code: () => unknown): unknown {
    if (runningRule.hasCrashed(name, account))
      throw new Error(
        'processes died while it ran, probably out of memory; once it is fixed, retry the account',
      );
    const noted = (): unknown => runningRule.during(name, account, code);
    let answer = isTimed ? noted() : within(limitAfter(stops), noted);
    // A process that was merely paused must not block an account, and a rule may always be run again.
    if (answer === STOPPED) answer = within(limitAfter(stops), noted);
    if (answer === STOPPED) {
      stops += 1;
      allStops += 1;
      throw new Error('it did not return in time, and was stopped');
    }
    if (Array.isArray(answer)) return withGuardedCallbacks(account, answer);
    const legs = (answer as Repricing | null | undefined)?.legs;
    return Array.isArray(legs)
      ? { ...(answer as Repricing), legs: withGuardedCallbacks(account, legs) }
      : answer;
  }

  /** Intents, or a swap's legs. */
  function withGuardedCallbacks(account: string, items: unknown[]): unknown[] {
    if (!items.some(hasCallback)) return items;
    return items.map((item) => {
      if (!hasCallback(item)) return item;
      const copy = { ...item };
      for (const key of CALLBACKS) {
        const callback = item[key];
        if (typeof callback === 'function')
          copy[key] = (...given: never[]) => call(account, () => (callback as Rule).apply(item, given));
      }
      return copy;
    });
  }

  return (...given) => call(accountIn(given[0]), () => rule(...given));
}

const CALLBACKS = ['accepted', 'refused', 'basis', 'interestBy'] as const;

function hasCallback(item: unknown): item is Record<(typeof CALLBACKS)[number], unknown> {
  const fields = item as Record<string, unknown> | null | undefined;
  return CALLBACKS.some((key) => typeof fields?.[key] === 'function');
}

/** From a workflow's or a product's facts. Other rules, such as `check`, are about no one account. */
function accountIn(facts: { accountId?: string; account?: { id?: string } } | undefined): string {
  return facts?.accountId ?? facts?.account?.id ?? '';
}
