/** A balance sheet that is constant or grows: at every day's end, each product that it holds is brought to its level. */

import { z } from 'zod';
import type { BankConfig } from '../../core/bank.js';
import type { ScenarioRow } from '../../core/blueprint.js';
import { excessBeside } from '../../core/due/new-business.js';
import { shareOf, WHOLE } from '../../rules/behaviour.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Parameters } from '../../rules/parameters/parameters.js';
import { addMonths, formatDay, monthsSince, type Day, type Instant } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { isValues, type Json, type Values } from '../../values/json.js';
import { formatRate, parseRate, type Rate } from '../../values/money/rate.js';
import { percentFrom } from './behaviour.js';
import type { Changes } from './changes.js';
import type { Level } from './origin.js';

/** Growth is in percent a year, by product. A product that it leaves out runs off. */
export type GivenBalanceSheet = 'run_off' | 'constant' | Readonly<Record<string, Rate>>;

const GROWTH = z
  .record(z.string(), percentFrom(-99n, 100n))
  .refine(
    (growth) => Object.keys(growth).length > 0,
    'needs a product and its growth, such as { mortgage: 5 }',
  );

export const NOT_A_SHEET =
  'must be one of run_off and constant, or give growth by product, such as { mortgage: 5 }';

const NAMED = z.enum(['run_off', 'constant'], { error: NOT_A_SHEET });

/** Chosen by what was given, so that a fault is worded for the form that was meant. */
export function sheetSchema(given: Json | undefined): z.ZodType<GivenBalanceSheet | undefined> {
  return isValues(given) ? GROWTH : NAMED.optional();
}

/** Leaves room in an account's id for the rest. */
const PRODUCT_CHARACTERS = 80;

const NEW_BUSINESS = 'new-';

/** Whether a top-up could have this name. */
export function isNewBusiness(account: string): boolean {
  return account.startsWith(NEW_BUSINESS) || account.startsWith('excess-');
}

/** `products` are those with a balance, in order of name, each with the own values of its newest account. Throws InvalidInput. */
export function levelsOf(
  products: readonly Level[],
  { balanceSheet, rateShifts }: Changes,
  parameters: Parameters,
  now: Instant,
  today: Day,
): Level[] {
  const growth = typeof balanceSheet === 'object' ? new Map(Object.entries(balanceSheet)) : undefined;
  const empty = [...(growth?.keys() ?? [])].filter(
    (name) => !products.some(({ product }) => product === name),
  );
  if (empty.length > 0)
    throw new InvalidInput(
      ...empty.map((name) => `balance_sheet.${name}: the product has no balance to grow from`),
    );
  return products
    .filter(({ product }) => growth?.has(product) ?? true)
    .map(({ product, balance, own: newest }) => {
      const lacking = lackingKeys(parameters, product, now);
      const borrowed: Record<string, Json> = Object.fromEntries(
        Object.entries(newest ?? {}).filter(([key]) => lacking.includes(key)),
      );
      const shift = Object.hasOwn(rateShifts, product) ? rateShifts[product] : undefined;
      if (shift && (typeof borrowed.rate === 'string' || typeof borrowed.rate === 'number'))
        borrowed.rate = formatRate(parseRate(String(borrowed.rate)) + shift.borrowed);
      const own: Values = { ...borrowed, ...shift?.offered };
      const grows = growth && { growth: formatRate(growth.get(product) ?? 0n), since: today };
      return { product, balance, own: Object.keys(own).length > 0 ? own : null, ...grows };
    });
}

function lackingKeys(parameters: Parameters, product: string, now: Instant): string[] {
  return parameters.ownProblems(product, endOf(now), {}).map(({ path }) => String(path[0]));
}

/** Why a product cannot write new deals that are like its present ones, with the keys that would let it. */
export function lackingTerms(
  parameters: Parameters,
  product: string,
  now: Instant,
  { accounts, ownFixes }: { readonly accounts: number; readonly ownFixes: number },
): string | undefined {
  const keys = new Set(lackingKeys(parameters, product, now));
  const values = parameters.valuesOf('product', product, endOf(now));
  const fixed = values.fixed_rate === undefined ? ownFixes : accounts;
  if (2 * fixed > accounts) {
    if (values.fixed_rate === undefined) keys.add('fixed_rate');
    if (values.fixed_months === undefined && values.fixed_until === undefined) keys.add('fixed_months');
  }
  if (keys.size === 0) return undefined;
  const example = [...keys].map((key) => `${key}: …`).join(', ');
  return (
    `product ${product}: its accounts have terms of their own, and it has none for new business. ` +
    `Give ${[...keys].join(' and ')}, for every variant, at the top of the file: products: { ${product}: { ${example} } }`
  );
}

/** A day earns on its closing balance, so what is replaced at its last instant loses no interest. */
export function* topUps(
  { calendar }: BankConfig,
  levels: readonly Level[],
  from: Day,
  until: Day,
  daysApart = 1,
): Generator<ScenarioRow> {
  for (let day = from; day < until; day += daysApart) {
    const at = calendar.startOf(day + 1) - 1;
    if (calendar.dayOf(at) !== day) continue;
    for (const [index, level] of levels.entries()) {
      const { product, own } = level;
      const account = { account: nameOn(day, level, index), product, opened: day, own };
      const figures = { balance: levelOn(day, level), accrued: 0n };
      yield { kind: 'opening', at, ...account, ...figures, linkedAccount: null, name: null, topsUp: true };
    }
  }
}

/** The accounts that take what these products hold above their levels. */
export function excessAccounts(levels: readonly Level[] | null): string[] {
  return (levels ?? []).map((level, index) => excessBeside(nameOn(0, level, index)));
}

function nameOn(day: Day, { product }: Level, index: number): string {
  const label = product.length > PRODUCT_CHARACTERS ? `product-${index + 1}` : product;
  return `${NEW_BUSINESS}${label}-${formatDay(day)}`;
}

/** At the day's close. It compounds, and has grown by the whole percent on each anniversary. */
function levelOn(day: Day, { balance, growth = '0', since = day }: Level): bigint {
  const whole = Math.floor(monthsSince(since, day + 1) / 12);
  const [from, to] = [addMonths(since, 12 * whole), addMonths(since, 12 * whole + 12)];
  const factor = (1 + Number(growth) / 100) ** (whole + (day + 1 - from) / (to - from));
  return shareOf(BigInt(balance), BigInt(Math.round(factor * Number(WHOLE))));
}

export function wordGrowth({ balanceSheet }: Changes): string[] {
  if (typeof balanceSheet !== 'object') return [];
  const parts = Object.entries(balanceSheet).map(([product, growth]) => `${product} ${formatRate(growth)}%`);
  return [`growth a year: ${parts.join(', ')}, while any other product runs off`];
}
