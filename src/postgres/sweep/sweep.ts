/** What the pass and the cascade have in common: one event, run for each account that it concerns. */

import { sql, type FragmentSqlToken } from 'slonik';
import type { RecordedRulebook } from '../../core/bank.js';
import type { Rulebook } from '../../core/runner/facts.js';
import { sweepRuleOf, versionsPassedOver, type SweepRule } from '../../core/sweep.js';
import type { Point } from '../../rules/parameters/history.js';
import type { Day } from '../../values/calendar/day.js';
import type { Reading } from '../accounts/read.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, asDate, asTimestamp } from '../driver/columns.js';
import type { SweptRow } from '../events/swept.js';

export interface Sweep extends SweepRule {
  readonly bank: Bank;
  readonly event: SweptRow;
  readonly rulebook: RecordedRulebook;

  /** Of an account's row `a`: the event has work for it, done or not. */
  readonly concerns: FragmentSqlToken;
  /** Of such a row: the fact that would prove that work is missing. */
  readonly lacksFact: FragmentSqlToken;
  /** How to read the accounts that are owed the work. */
  readonly reading: Reading;
  /** The clock's, as a job read it. Its commits fail if a restore or a failover has come since. */
  readonly idsSkipped?: number;
}

export function sweepOf(bank: Bank, event: SweptRow, rulebook: RecordedRulebook): Sweep {
  const shared = { bank, event, rulebook, ...sweepRuleOf(rulebook, event) };
  const { today, at, ordinal } = shared.context;
  if (shared.kind === 'pass') {
    const concerns = wasOpenBefore(today);
    return {
      ...shared,

      concerns,
      lacksFact: sql.fragment`(
        select true from ${table(bank, 'positions')} where day = ${asDate(today)} and account_id = a.id) is null`,
      reading: { day: today - 1, where: concerns, withoutNextDay: true },
    };
  }
  const point = { at, ordinal };
  const concerns = hearsOfChanges(rulebook, point);
  const lacksFact = isAppliedBefore(point);
  return {
    ...shared,

    concerns,
    lacksFact,
    reading: { day: today, where: sql.fragment`${concerns} and ${lacksFact}`, withAppliedTo: true },
  };
}

function wasOpenBefore(day: Day): FragmentSqlToken {
  return sql.fragment`a.first_day < ${asDate(day)} and (a.last_day is null or a.last_day >= ${asDate(day)})`;
}

export function isAppliedBefore({ at, ordinal }: Point): FragmentSqlToken {
  return sql.fragment`(a.applied_at, a.applied_ordinal) < (${asTimestamp(at)}, ${ordinal})`;
}

/** Of an account's row `a`: a cascade visits it. */
function hearsOfChanges(rulebook: Rulebook, point: Point): FragmentSqlToken {
  const deaf = [...versionsPassedOver(rulebook, point)].map(([product, rules]) => `${rules} ${product}`);
  return sql.fragment`a.last_day is null and a.rules || ' ' || a.product <> all (${arrayOf('text', deaf)})`;
}
