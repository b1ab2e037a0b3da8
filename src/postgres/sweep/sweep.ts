/** What the pass and the cascade have in common: one event, run for each account that it concerns. */

import { sql, type FragmentSqlToken } from 'slonik';
import type { Day } from '../../values/calendar/day.js';
import { arrayOf, asDate, asTimestamp } from '../driver/columns.js';
import type { Point } from '../../rules/parameters/history.js';
import type { Reading } from '../accounts/read.js';
import { table, type Bank } from '../bank.js';
import type { SweptEvent } from '../events/swept.js';
import type { StoredRulebook } from '../parameters/rulebook.js';
import type { Account } from '../../core/runner/account.js';
import type { Occasion } from '../../core/runner/effects.js';
import type { Runner } from '../../core/runner/runner.js';

export interface Sweep {
  readonly kind: 'pass' | 'cascade';
  readonly bank: Bank;
  readonly event: SweptEvent;
  readonly rulebook: StoredRulebook;
  readonly occasion: Occasion;
  /** Of an account's row `a`: the event has work for it, done or not. */
  readonly concerns: FragmentSqlToken;
  /** Of such a row: the fact that would prove that work is missing. */
  readonly lacksFact: FragmentSqlToken;
  /** How to read the accounts that are owed the work. */
  readonly reading: Reading;
  /** The clock's, as a job read it. Its commits fail if a restore or a failover has come since. */
  readonly idsSkipped?: number;
  visit(runner: Runner, account: Account): void;
}

export function sweepOf(bank: Bank, event: SweptEvent, rulebook: StoredRulebook): Sweep {
  const { id, root_id, at, ordinal } = event;
  const today = bank.calendar.dayOf(at);
  const occasion = { cause: root_id, event: id, at, now: at, today, ordinal, depth: 0 };
  const shared = { bank, event, rulebook, occasion };
  if (event.kind === 'day') {
    const concerns = wasOpenBefore(today);
    return {
      ...shared,
      kind: 'pass',
      concerns,
      lacksFact: sql.fragment`(
        select true from ${table(bank, 'positions')} where day = ${asDate(today)} and account_id = a.id) is null`,
      reading: { day: today - 1, where: concerns, withoutNextDay: true },
      visit: (runner, account) => runner.startDay(account, occasion),
    };
  }
  const point = { at, ordinal };
  const concerns = hearsOfChanges(rulebook, point);
  const lacksFact = isAppliedBefore(point);
  return {
    ...shared,
    kind: 'cascade',
    concerns,
    lacksFact,
    reading: { day: today, where: sql.fragment`${concerns} and ${lacksFact}`, withAppliedTo: true },
    visit: (runner, account) => runner.applyChange(account, occasion, point),
  };
}

function wasOpenBefore(day: Day): FragmentSqlToken {
  return sql.fragment`a.first_day < ${asDate(day)} and (a.last_day is null or a.last_day >= ${asDate(day)})`;
}

export function isAppliedBefore({ at, ordinal }: Point): FragmentSqlToken {
  return sql.fragment`(a.applied_at, a.applied_ordinal) < (${asTimestamp(at)}, ${ordinal})`;
}

/**
 * A day earns on the rate at its end, so most accounts need no visit when one moves. Left out are those on
 * their product's version, where this build has it and it does not answer `parameterChange`.
 */
export function hearsOfChanges({ parameters, catalogue }: StoredRulebook, point: Point): FragmentSqlToken {
  const deaf = parameters.products(point).flatMap((product) => {
    const rules = parameters.rulesOf(product, point, null) ?? '';
    const version = catalogue.product(rules);
    return version && !version.parameterChange ? [`${rules} ${product}`] : [];
  });
  return sql.fragment`a.last_day is null and a.rules || ' ' || a.product <> all (${arrayOf('text', deaf)})`;
}
