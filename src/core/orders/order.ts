/**
 * A standing order is a root with its terms as data, and its next run parked under it. That continuation carries the
 * terms too, so whatever has an account's continuations, as a fork or a projection does, can run its orders.
 */

import type { Roll } from '../../values/calendar/business-days.js';
import { civil, LAST_YEAR, parseDay, type Day, type Instant } from '../../values/calendar/day.js';
import { addPeriods, parsePeriod } from '../../values/calendar/period.js';
import type { Json } from '../../values/json.js';
import type { PaymentDetails } from '../record.js';

export const ORDER_STATUSES = ['active', 'cancelled', 'ended'] as const;

/** Spelt as users read them. Null is outside the bank. */
export type OrderTerms = Readonly<{
  from: string | null;
  to: string | null;
  amount: string;
  reference: string | null;
  first: string;
  every: string;
  count: number | null;
  until: string | null;
  roll: Roll;
  retry_days: number;
}> &
  Pick<PaymentDetails, 'from_ledger' | 'to_ledger' | 'type' | 'external_id' | 'metadata'>;

/** The data of an order's continuation. */
export type Run = Readonly<{
  /** The account that it pays, where whatever reads ahead or splits a book looks for the names of accounts. */
  to: string | null;
  terms: OrderTerms;
  /** Which of the order's dates it is for, from 1. */
  number: number;
  /** Once a try has failed: the day that it was due, the last day for another, and how many there have been. */
  tried?: Readonly<{ due: string; until: string; times: number }>;
}>;

/** A continuation of an order that has yet to run. */
export interface ParkedRun {
  readonly at: Instant;
  readonly run: Run;
}

export interface Order {
  readonly id: number;
  readonly terms: OrderTerms;
  /** Its next date, if it has one, and any earlier ones that are being tried again. */
  readonly parked: readonly ParkedRun[];
}

/** A pending continuation that is for a business day. */
export interface Rolling {
  readonly event: { readonly id: number };
  readonly data: Json;
}

/** The account that its continuations are parked on: the payer, or for money from outside, the payee. */
export function accountOf({ from, to }: Pick<OrderTerms, 'from' | 'to'>): string {
  return from ?? to ?? '';
}

/** One of its dates, before any rolling. Undefined past the last. */
export function dateOf({ first, every, count, until }: OrderTerms, number: number): Day | undefined {
  const date = addPeriods(parseDay(first), parsePeriod(every), number - 1);
  const isPastEnd = number > (count ?? Infinity) || (until !== null && date > parseDay(until));
  return isPastEnd || civil(date).year > LAST_YEAR ? undefined : date;
}

export function nextOf(parked: readonly ParkedRun[]): ParkedRun | undefined {
  return parked.find(({ run }) => !run.tried);
}

/** The days whose payments are being tried again, in order. */
export function retryingOf(parked: readonly ParkedRun[]): string[] {
  return parked.flatMap(({ run }) => run.tried?.due ?? []).sort();
}

/** Begins the source of each payment that an order makes. */
const SOURCE = 'standing_order:';

/** No two roots share a source, so no date can be paid twice. */
export function sourceOfRun(order: number, number: number): string {
  return `${SOURCE}${order}.${number}`;
}

/** The order that made the payment whose root has this source, if one did. */
export function orderIn(source: string | null): number | undefined {
  return source?.startsWith(SOURCE) ? parseInt(source.slice(SOURCE.length), 10) : undefined;
}

/** For the digest, in which no id may count. Postgres reads this pattern too. */
export const ID_IN_SOURCE = `^(${SOURCE})[0-9]+`;
