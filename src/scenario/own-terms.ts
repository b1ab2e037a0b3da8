/** The fields that an extract gives in place of a parameter, worked into an account's own values. */

import {
  addMonths,
  civil,
  formatDay,
  monthsSince,
  parseDay,
  type Day,
  type Instant,
} from '../values/calendar/day.js';
import { dayShare, type DayCount } from '../values/calendar/day-count.js';
import { interestOn, type Accrual } from '../values/money/accrual.js';
import { abs } from '../values/money/decimal.js';
import type { Amount } from '../values/money/amount.js';
import { formatRate, parseRate, type Rate } from '../values/money/rate.js';
import type { Json } from '../values/json.js';
import { endOf } from '../rules/parameters/history.js';
import type { Parameters } from '../rules/parameters/parameters.js';
import { isTracking } from '../rules/parameters/values.js';
import type { Terms } from '../rules/product.js';
import { FileRow } from './files/file-row.js';
import { asYaml } from './files/findings.js';
import type { Row } from './files/rows.js';
import { roleOf } from './generator/plan.js';

/** A product as it stands when an account joins. */
export interface Offer {
  readonly product: string;
  readonly role: ReturnType<typeof roleOf>;
  readonly terms: Terms;
  readonly tracks: boolean;
}

export function offerOf(parameters: Parameters, product: string, at: Instant): Offer | undefined {
  const point = endOf(at);
  const rules = parameters.rulesOf(product, point, null);
  if (rules === undefined) return undefined;
  const tracks = isTracking(parameters.valuesOf('product', product, point).rate);
  return { product, role: roleOf(rules), terms: parameters.productTerms(product, point), tracks };
}

/** An account as it is being read. */
export interface Draft {
  readonly row: Row;
  readonly offer: Offer;
  /** The day that it joins the books. */
  readonly today: Day;
  readonly balance: Amount;
  readonly own: Record<string, Json>;
  /** Undefined where the row does not say. */
  opened: Day | undefined;
}

export const DERIVED = ['matures', 'months_left', 'current_rate'];

/** Works those of the `DERIVED` fields that the row has into the draft. A date says more than a count of months. */
export function derive(draft: Draft): void {
  const { row } = draft;
  const matures = row.optional('matures', parseDay);
  const left = matures === undefined ? row.optional('months_left', parseMonths) : undefined;
  const current = row.optional('current_rate', parseRate);
  if (matures !== undefined) applyMaturity(draft, matures, 'matures');
  // An extract of several products has a zero where there is no term.
  if (left || (left === 0 && draft.offer.role === 'loan')) applyMonthsLeft(draft, left);
  if (current !== undefined) applyCurrentRate(draft, current);
}

function parseMonths(text: string): number {
  if (/^\d{1,3}$/.test(text)) return Number(text);
  throw new RangeError(`"${text}" is not a whole number of months`);
}

/** A loan's last instalment may be this many days from a maturity that was moved off a weekend or a holiday. */
const MAX_DAYS_MOVED = 5;

/** Gives the account the term that ends on `matures`, and an opening day too if it has none. */
function applyMaturity(draft: Draft, matures: Day, field: string): void {
  const { row, offer, today, own } = draft;
  const ownTerm = Number(own.term_months) || undefined;
  const usualTerm = ownTerm ?? (Number(offer.terms.term_months) || undefined);
  if (offer.role !== 'loan' && offer.role !== 'term_deposit' && usualTerm === undefined)
    return row.reject(field, `"${offer.product}" is a product with no term`);
  const opened = (draft.opened ??= openingFor(matures, today, usualTerm));
  const months = monthsUntil(opened, matures);
  if (months < 1) return row.reject(field, `is not a month or more after the opening, ${formatDay(opened)}`);
  const ends = addMonths(opened, months);
  if (ends !== matures && offer.role !== 'loan') {
    const fixes =
      row instanceof FileRow
        ? `${row.table.toIgnore('opened')} to count the term back from it, or give values: { matures: { ${asYaml(row.cell(field))}: ${formatDay(ends)} } } to end it then`
        : `leave out opened to count the term back from it, or write ${formatDay(ends)}`;
    return row.reject(
      field,
      `is not a whole number of months after the opening, ${formatDay(opened)}; ${fixes}`,
    );
  }
  // A deposit that has rolled over keeps its first opening day, and is in the last of several like terms.
  const rollsOver = (own.at_maturity ?? offer.terms.at_maturity ?? 'pay_out') !== 'pay_out';
  if (rollsOver && usualTerm && months % usualTerm === 0 && addMonths(opened, months - usualTerm) <= today)
    return;
  if (ownTerm !== undefined && ownTerm !== months) {
    return row.reject(
      field,
      `ends ${months} months after the opening, and term_months is ${ownTerm}; give only one`,
    );
  }
  if (months !== usualTerm) own.term_months = String(months);
}

/** The term ends on the last of this many anniversaries that are still to come. */
function applyMonthsLeft(draft: Draft, months: number): void {
  const { today, opened = today } = draft;
  applyMaturity(draft, addMonths(opened, Math.max(monthsSince(opened, today), 0) + months), 'months_left');
}

/** To the anniversary within a few days of the maturity, or else to the one in its month. */
function monthsUntil(opened: Day, matures: Day): number {
  const near = monthsSince(opened, matures + MAX_DAYS_MOVED);
  if (matures - addMonths(opened, near) <= MAX_DAYS_MOVED) return near;
  return (civil(matures).year - civil(opened).year) * 12 + civil(matures).month - civil(opened).month;
}

/** A usual term before the maturity; or longer, if that day is still to come or is in too short a month. */
function openingFor(matures: Day, today: Day, usualTerm = 1): Day {
  for (let months = Math.max(usualTerm, monthsSince(today, matures)); ; months += 1) {
    const opened = addMonths(matures, -months);
    if (opened <= today && addMonths(opened, months) === matures) return opened;
  }
}

/** Gives the account this rate today: as its fix or its term's rate, or else as a margin over its product's. */
function applyCurrentRate(draft: Draft, current: Rate): void {
  const { row, offer, own, balance } = draft;
  const key = isFixed(draft) ? 'fixed_rate' : 'rate';
  const bonus = rateIn(own.bonus_rate) ?? rateIn(offer.terms.bonus_rate) ?? 0n;
  const wanted = current - bonus;
  if (own[key] !== undefined) {
    if (rateIn(own[key]) !== wanted)
      row.reject('current_rate', `differs from the account's ${key}; give only one`);
    return;
  }
  const tiers = (offer.terms.tiers ?? []) as readonly { from: Amount; rate: Rate }[];
  const tier = tiers.find(({ from }) => from <= balance);
  if (tier || own.tiers !== undefined) {
    if (tier?.rate === wanted && own.tiers === undefined) return;
    return row.reject(
      'current_rate',
      "is not the rate of the account's tier; give it tiers of its own, or no rate",
    );
  }
  const usual = rateIn(offer.terms.rate);
  // No margin takes a rate below zero, so an account that is there already can only keep its rate.
  if (
    key === 'fixed_rate' ||
    offer.role === 'term_deposit' ||
    usual === undefined ||
    (wanted < 0n && wanted < usual)
  )
    own[key] = formatRate(wanted);
  else if (wanted !== usual) own.rate = { margin: formatRate(wanted - usual) };
}

/** A loan's interest from its last anniversary through yesterday, on the balance and at the rate that it joins with. */
export function accruedSinceInstalment(draft: Draft, current: Rate | undefined): Accrual {
  const { row, offer, own, today, opened = today, balance } = draft;
  const key = isFixed(draft) ? 'fixed_rate' : 'rate';
  const rate = current ?? rateIn(own[key] ?? offer.terms[key]);
  if (rate === undefined)
    return row.reject('accrued', "cannot be worked out without the account's current_rate") ?? 0n;
  const dayCount = (own.day_count ?? offer.terms.day_count) as DayCount;
  const since = addMonths(opened, Math.max(monthsSince(opened, today), 0));
  let accrued = 0n;
  for (let day = since; day < today; day += 1)
    accrued += interestOn(abs(balance), rate, dayShare(dayCount, day, since));
  return accrued;
}

export function isFixed({ offer: { terms }, own, today, opened = today }: Draft): boolean {
  const usual = own.fixed_months === undefined ? terms.fixed_until : undefined;
  const until = typeof own.fixed_until === 'string' ? dayIn(own.fixed_until) : usual;
  if (typeof until === 'number') return today < until;
  return today < addMonths(opened, Number(own.fixed_months ?? terms.fixed_months) || 0);
}

/** A value that does not parse is reported when the account's values are checked. */
function unlessWrong<T>(parse: (text: string) => T): (text: string) => T | undefined {
  return (text) => {
    try {
      return parse(text);
    } catch {
      return undefined;
    }
  };
}

const dayIn = unlessWrong(parseDay);
const rateInText = unlessWrong(parseRate);

/** A rate from a product's terms, or one written as a figure. */
export function rateIn(value: unknown): Rate | undefined {
  if (typeof value === 'bigint') return value;
  return typeof value === 'string' || typeof value === 'number' ? rateInText(String(value)) : undefined;
}
