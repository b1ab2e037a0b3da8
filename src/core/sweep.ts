/** A sweep runs one event for many accounts: the pass starts their day, and a cascade tells them of a change to terms. */

import type { Point } from '../rules/parameters/history.js';
import { Calendar } from '../values/calendar/calendar.js';
import { formatDay, type Day } from '../values/calendar/day.js';
import { ordinalOf } from './ordinal.js';
import type { Root } from './record.js';
import type { Account } from './runner/account.js';
import type { EventContext } from './runner/effects.js';
import type { Rulebook } from './runner/facts.js';
import { Runner } from './runner/runner.js';

/** A start of day, or a change that accounts share. */
export interface SweptEvent extends Point {
  readonly id: number;
  readonly root_id: number;
  readonly kind: string;
}

export interface SweepRule {
  readonly kind: 'pass' | 'cascade';
  readonly context: EventContext;
  visit(runner: Runner, account: Account): void;
}

export function sweepRuleOf(
  { calendar }: Rulebook,
  { id, root_id, kind, at, ordinal }: SweptEvent,
): SweepRule {
  const context = { cause: root_id, event: id, at, now: at, today: calendar.dayOf(at), ordinal, depth: 0 };
  const point = { at, ordinal };
  return kind === 'day'
    ? { kind: 'pass', context, visit: (runner, account) => runner.startDay(account, context) }
    : { kind: 'cascade', context, visit: (runner, account) => runner.applyChange(account, context, point) };
}

/**
 * A day earns on the rate at its end, so most accounts need no visit when one moves. A cascade passes over those
 * on their product's version, where this build has it and it does not answer `parameterChange`. These are those
 * versions, by product.
 */
export function versionsPassedOver({ parameters, catalogue }: Rulebook, point: Point): Map<string, string> {
  const versions = parameters.products(point).map((product) => {
    return [product, parameters.rulesOf(product, point, null) ?? ''] as const;
  });
  return new Map(
    versions.filter(([, rules]) => {
      const version = catalogue.product(rules);
      return version && !version.parameterChange;
    }),
  );
}

/** The root of a start of day, but for its id. */
export function dayRoot(calendar: Calendar, day: Day): Omit<Root, 'id'> {
  return {
    kind: 'day',
    at: calendar.startOf(day),
    ordinal: ordinalOf('day'),
    status: 'pending',
    swept: true,
    raisedBy: 'clock',
    source: `day:${formatDay(day)}`,
  };
}

/** A runner for a sweep, whose rules may touch only the account that they are run for. */
export function sweepRunner(rulebook: Rulebook): Runner {
  return new Runner(rulebook, (name) => {
    throw new Error(`a sweep cannot reach ${name}`);
  });
}
