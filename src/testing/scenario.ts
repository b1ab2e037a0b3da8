/** A scenario as a test writes it: the file's own keys, with every list given in place. */

import { z } from 'zod';
import {
  PUBLISHED_AT,
  type OpeningRow,
  type PaymentRow,
  type PublicationRow,
  type SettingRow,
} from '../core/blueprint.js';
import { instantIn, kindsFor } from '../rules/kinds.js';
import type { Definitions } from '../rules/parameters/history.js';
import { Calendar } from '../values/calendar/calendar.js';
import type { Day, Instant } from '../values/calendar/day.js';
import { InvalidInput } from '../values/errors.js';
import { readWith } from '../values/fields.js';
import type { Json, Values } from '../values/json.js';
import { parseAccrual } from '../values/money/accrual.js';
import { currencyOf, MAX_DECIMALS, parseAmount, type Amount, type Currency } from '../values/money/amount.js';
import { parseRate } from '../values/money/rate.js';

type Decimal = string | number;

export interface TestAccount {
  readonly account: string;
  readonly product: string;
  /** `opened`, `balance`, `accrued`, `linked_account`, and the account's own parameters. */
  readonly [column: string]: Json;
}

export interface TestPayment {
  /** Left out, it is outside the bank. */
  readonly from?: string;
  readonly to?: string;
  readonly amount: Decimal;
}

export interface TestInstance {
  readonly workflow: string;
  readonly account: string;
  /** The workflow's own input. */
  readonly [key: string]: Json;
}

/** The treasury has no name, so its one key is enough to tell it by. */
type Subject =
  | { readonly product: string }
  | { readonly policy: string }
  | { readonly account: string }
  | { readonly key: 'cash_rate' };

export interface TestScenario extends Partial<Definitions> {
  readonly start: string;
  readonly currency?: string;
  readonly decimals?: number;
  readonly time_zone?: string;
  /** Each series maps a date or time to a percent. */
  readonly market?: Readonly<Record<string, Readonly<Record<string, Decimal>>>>;
  readonly accounts?: readonly TestAccount[];
  readonly payments?: readonly (TestPayment & { readonly at: string })[];
  readonly workflows?: readonly (TestInstance & { readonly at: string })[];
  readonly settings?: readonly (Subject & {
    readonly at: string;
    readonly key: string;
    readonly value: Json;
  })[];
}

export interface Scenario {
  readonly currency: Currency;
  readonly calendar: Calendar;
  readonly start: Day;
  readonly definitions: Definitions;
  readonly publications: readonly PublicationRow[];
  readonly settings: readonly SettingRow[];
  readonly openings: readonly OpeningRow[];
  readonly payments: readonly PaymentRow[];
  readonly instances: readonly { readonly at: Instant; readonly given: TestInstance }[];
}

export function readScenario(given: TestScenario): Scenario {
  const currency = currencyOf(given.currency ?? 'GBP', given.decimals);
  const calendar = new Calendar(given.time_zone ?? 'UTC');
  const { data, error } = formOf(currency, calendar).safeParse(given);
  if (error) throw InvalidInput.of(error.issues);
  const { start, market, treasury, policy, products } = data;
  return {
    currency,
    calendar,
    start,
    definitions: { treasury, policy, products },
    publications: Object.entries(market).flatMap(([series, rates]) =>
      Object.entries(rates).map(([at, rate]) => ({
        series,
        rate,
        at: calendar.parseInstant(at, PUBLISHED_AT),
      })),
    ),
    settings: data.settings.map(({ product, policy, account, ...setting }) => ({
      ...setting,
      scope: product ? 'product' : policy ? 'policy' : account ? 'account' : 'treasury',
      subject: product ?? policy ?? account ?? '',
    })),
    openings: data.accounts.map(
      ({ account, product, opened = start, balance, accrued, linked_account, name, ...own }) => ({
        at: calendar.startOf(Math.max(opened, start)),
        account,
        product,
        opened,
        balance,
        accrued,
        linkedAccount: linked_account,
        name,
        own: Object.keys(own).length > 0 ? own : null,
      }),
    ),
    payments: data.payments,
    instances: data.workflows.map(({ at, ...instance }) => ({ at, given: instance })),
  };
}

export function parsePaymentAmount(text: string, currency: Currency): Amount {
  const amount = parseAmount(text, currency);
  if (amount <= 0n) throw new RangeError(`"${text}" is not above zero`);
  return amount;
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- the schema is its own type
function formOf(currency: Currency, calendar: Calendar) {
  const kinds = kindsFor(currency);
  const at = instantIn(calendar);
  const value = z.custom<Json>();
  const values: z.ZodType<Values> = z.record(z.string(), value);
  const text = z.string().nullable().default(null);
  const name = z.string().optional();
  const account = z.object({
    account: z.string(),
    product: z.string(),
    opened: kinds.day.optional(),
    balance: kinds.amount.default(0n),
    accrued: readWith((each) => parseAccrual(each, currency)).default(0n),
    linked_account: text,
    name: text,
  });
  const amount = readWith((each) => parsePaymentAmount(each, currency));
  const setting = z
    .strictObject({ at, product: name, policy: name, account: name, key: z.string(), value })
    .refine((each) => {
      const subjects = [each.product, each.policy, each.account].filter(Boolean).length;
      return subjects === 1 || (subjects === 0 && each.key === 'cash_rate');
    }, 'a setting needs exactly one of product, policy and account');
  return z.strictObject({
    start: kinds.day,
    currency: name,
    decimals: z.int().min(0).max(MAX_DECIMALS).optional(),
    time_zone: name,
    market: z.record(z.string(), z.record(z.string(), readWith(parseRate))).default({}),
    treasury: values.default({}),
    policy: z.record(z.string(), values).default({}),
    products: z.record(z.string(), values).default({}),
    accounts: z.array(account.catchall(value)).default([]),
    payments: z.array(z.strictObject({ at, from: text, to: text, amount, reference: text })).default([]),
    workflows: z
      .array(z.object({ at, workflow: z.string(), account: z.string() }).catchall(value))
      .default([]),
    settings: z.array(setting).default([]),
  });
}
