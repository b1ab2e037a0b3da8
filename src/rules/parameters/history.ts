/** The recorded decisions and publications from which every parameter's value is derived. */

import type { Instant } from '../../values/calendar/day.js';
import type { Rate } from '../../values/money/rate.js';
import type { Json, Values } from '../../values/json.js';

/** An instant, and the order within it. */
export interface Point {
  readonly at: Instant;
  readonly ordinal: number;
}

export interface TermsChange extends Point {
  /** The root that made it; null for history from before the bank's start. */
  readonly cause: number | null;
}

export interface Publication extends TermsChange {
  readonly series: string;
  readonly rate: Rate;
}

/** One value from a point on. Null removes it. */
export interface KeyChange extends TermsChange {
  readonly key: string;
  readonly value: Json;
}

export type Scope = 'treasury' | 'policy' | 'product' | 'account';

/** The chart of ledger accounts, the holidays and the bank's own terms are settings too, which only a definition gives. */
export type RecordedScope = Scope | 'ledger' | 'calendar' | 'bank';

export interface Setting extends KeyChange {
  readonly scope: RecordedScope;
  /** The name of the policy, product or account; empty for the treasury, the chart and the calendar. */
  readonly subject: string;
}

export const LAST_READ = Symbol('last read');

/** An account's own values: those it was opened with, as JSON text, then its settings in order. */
export interface OwnHistory {
  readonly opening: string | null;
  readonly settings: readonly KeyChange[];
  /** Where `Parameters` remembers what it last made of them. */
  [LAST_READ]?: unknown;
}

/** Products, policies and the treasury's terms as a scenario or `apply` gives them. */
export interface Definitions {
  readonly treasury: Values;
  /** The kind of each. Absent where there are none. */
  readonly ledger_accounts?: Values | undefined;
  /** All of the bank's, as dates in order. Absent where there are none. */
  readonly holidays?: readonly string[] | undefined;
  /** What the bank is to ask of its customers, in place of what it was made with. */
  readonly customers?: Values | undefined;
  readonly policy: Readonly<Record<string, Values>>;
  readonly products: Readonly<Record<string, Values>>;
}

export function comparePoints(a: Point, b: Point): number {
  return a.at - b.at || a.ordinal - b.ordinal;
}

let latestEnd: Point = { at: NaN, ordinal: 0 };

/** The point after everything at an instant. Every rule that runs at the instant asks for it. */
export function endOf(at: Instant): Point {
  return at === latestEnd.at ? latestEnd : (latestEnd = { at, ordinal: Number.MAX_SAFE_INTEGER });
}

export function earlier(a: Point | null, b: Point | null): Point | null {
  return a && b ? (comparePoints(a, b) <= 0 ? a : b) : (a ?? b);
}
