import { z } from 'zod';
import type { Calendar } from '../values/calendar/calendar.js';
import { parseDay, type Day, type Instant } from '../values/calendar/day.js';
import { readWith } from '../values/fields.js';
import { parseAmount, type Amount, type Currency } from '../values/money/amount.js';
import { parseRate, type Rate } from '../values/money/rate.js';

/** A live bank is one on the wall clock. */
export type BankKind = 'live' | 'simulation' | 'fork';

/** Schemas for declaring parameters. Each takes text too, since that is all a CSV cell holds. */
export interface Kinds {
  readonly amount: z.ZodType<Amount, string>;
  /** An amount of zero or more. */
  readonly limit: z.ZodType<Amount, string>;
  /** A user may give a tracking rate here; the rule sees the rate in force. */
  readonly rate: z.ZodType<Rate, string>;
  readonly day: z.ZodType<Day, string>;
  /** A whole number from `min` to `max`. */
  count(min: number, max: number): z.ZodType<number, number | string>;
}

export interface ProductKinds extends Kinds {
  /** Where the rules run, for a default that differs between real money and a model of it. */
  readonly bank: BankKind;
}

/** ISO 8601. A time with no offset is local, and a bare date is its first instant. */
export function instantIn(calendar: Calendar): z.ZodType<Instant> {
  return readWith((text) => calendar.parseInstant(text));
}

export function kindsFor(currency: Currency, bank: BankKind = 'simulation'): ProductKinds {
  return {
    bank,
    amount: readWith((text) => parseAmount(text, currency)),
    limit: readWith((text) => parseLimit(text, currency)),
    rate: readWith(parseRate),
    day: readWith(parseDay),
    count: (min, max) => readWith((text) => parseCount(text, min, max)),
  };
}

function parseLimit(text: string, currency: Currency): Amount {
  const amount = parseAmount(text, currency);
  if (amount < 0n) throw new RangeError(`"${text}" is below zero`);
  return amount;
}

function parseCount(text: string, min: number, max: number): number {
  const count = /^-?\d+$/.test(text) ? Number(text) : NaN;
  if (count >= min && count <= max) return count;
  throw new RangeError(`"${text}" is not a whole number from ${min} to ${max}`);
}
