/** What a fork does differently from its source: a scenario fragment, effective at the fork. */

import { z } from 'zod';
import type { BankConfig } from '../../core/bank.js';
import type { OpeningRow, PaymentRow, PublicationRow } from '../../core/blueprint.js';
import type { OwnShift } from '../../core/runner/behaviour.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import { kindsFor } from '../../rules/kinds.js';
import { endOf, type Definitions } from '../../rules/parameters/history.js';
import type { Parameters } from '../../rules/parameters/parameters.js';
import { Accounts } from '../../scenario/accounts.js';
import { rejectUnknownKeys, section, type Document } from '../../scenario/document.js';
import type { Stream } from '../../scenario/eager.js';
import { Findings } from '../../scenario/files/findings.js';
import type { Fragment } from '../../scenario/fragment.js';
import { MAX_PAYMENTS_PER_DAY } from '../../scenario/generate.js';
import { MARKET, readSeries } from '../../scenario/market.js';
import { readPayments } from '../../scenario/payments.js';
import { readSettings } from '../../scenario/settings.js';
import { sourceAt, type Reading, type Source } from '../../scenario/sources.js';
import { readDefinitions } from '../../scenario/terms.js';
import type { Instant } from '../../values/calendar/day.js';
import { readWith } from '../../values/fields.js';
import { isValues, type Values } from '../../values/json.js';
import { parseRate, type Rate } from '../../values/money/rate.js';
import { after, duration } from './advance.js';
import { sheetSchema, type GivenBalanceSheet } from './balance-sheet.js';
import { BEHAVIOUR, type Habits } from './behaviour.js';
import { definedWith, PASS_THROUGH, seriesFor, type PassThrough } from './pass-through.js';

const KEYS = [
  'market',
  'policy',
  'products',
  'treasury',
  'settings',
  'accounts',
  'payments',
  'generate',
  'balance_sheet',
  'pass_through',
  'behaviour',
];

/** Of accounts, and of payments: a fork's own are held in memory. */
const MAX_ADDED_ROWS = 1_000_000;

/** A ramp takes an equal part of its shift at each of its `steps`. */
export interface Shift {
  readonly shift: Rate;
  readonly steps?: readonly Instant[];
}

/** How a shock moves the literal rates that no product's value gives. */
export interface RateShift {
  /** Of each account that has a `rate` of its own. */
  readonly own: OwnShift | null;
  /** Of the rate that new business borrows from the newest account. */
  readonly borrowed: Rate;
  /** Values for new business alone. */
  readonly offered: Values;
}

export type SeriesChange = { readonly series: string; readonly place: string } & (
  | Shift
  | { readonly publications: readonly PublicationRow[] }
);

export interface Changes extends Fragment {
  readonly market: readonly SeriesChange[];
  readonly accounts: readonly OpeningRow[];
  readonly payments: readonly PaymentRow[];
  readonly paymentsPerDay: number | undefined;
  readonly balanceSheet: GivenBalanceSheet | undefined;
  /** These three are by product. A pass-through is already in the `definitions`. */
  readonly passThrough: Readonly<Record<string, PassThrough>>;
  readonly behaviour: Readonly<Record<string, Habits>>;
  readonly rateShifts: Readonly<Record<string, RateShift>>;
  /** A product's key whose value is only the first to be tried. */
  readonly sought?: { readonly product: string; readonly key: string };
  /** What was passed over, such as a file's unknown column. */
  readonly notes: readonly string[];
}

export const NO_CHANGES: Changes = {
  market: [],
  definitions: { treasury: {}, policy: {}, products: {} },
  settings: [],
  accounts: [],
  payments: [],
  paymentsPerDay: undefined,
  balanceSheet: undefined,
  passThrough: {},
  behaviour: {},
  rateShifts: {},
  notes: [],
};

const SHIFT = z.strictObject({
  shift: readWith(parseRate),
  over: duration
    .refine(
      ({ months }) => months > 0,
      'must be in months or years, such as 12m, since a ramp has monthly steps',
    )
    .optional(),
});

/** Throws InvalidInput. Whether the changes fit the bank's terms is known only once it has been copied. */
export async function readForkChanges(document: Document, source: Bank, now: Instant): Promise<Changes> {
  const { rulebook } = await readPresent(source.database.pool, source);
  return readForkChangesWith(document, source, now, rulebook.parameters);
}

/** The same, given the source's parameters, for a source that may not be stored. */
export async function readForkChangesWith(
  document: Document,
  { currency, calendar, catalogue }: BankConfig,
  now: Instant,
  parameters: Parameters,
): Promise<Changes> {
  const findings = new Findings();
  const reading = { document, findings, currency, calendar, catalogue };
  rejectUnknownKeys(document, KEYS, findings);
  const generate = z.strictObject({ payments_per_day: kindsFor(currency).count(0, MAX_PAYMENTS_PER_DAY) });
  const definitions = readDefinitions(reading);
  if (!definitions) throw findings.failure();
  const accounts = accountsReader(reading, parameters, now, definitions);
  const changes = {
    market: await readMarketChanges(reading, now),
    settings: (await readSettings(reading, 'optional')).map(({ row: _row, ...setting }) => setting),
    accounts: await readAdded(reading, 'accounts', (rows) => accounts.read(rows)),
    payments: await readAdded(reading, 'payments', (rows) =>
      readPayments(reading, rows, calendar.startOf(calendar.dayOf(now))),
    ),
    paymentsPerDay: section(reading, ['generate'], generate.optional())?.payments_per_day,
    balanceSheet: section(reading, ['balance_sheet'], sheetSchema(document.values.balance_sheet)),
    passThrough: section(reading, ['pass_through'], PASS_THROUGH) ?? {},
    behaviour: section(reading, ['behaviour'], BEHAVIOUR) ?? {},
  };
  const products = [...new Set([...parameters.products(endOf(now)), ...Object.keys(definitions.products)])];
  const { balanceSheet: growth, passThrough, behaviour } = changes;
  for (const [key, named] of Object.entries({ balance_sheet: growth, pass_through: passThrough, behaviour }))
    for (const name of typeof named === 'object' ? Object.keys(named) : [])
      if (!products.includes(name))
        findings.error(
          document.placeOf([key, name]),
          `there is no such product; there are ${products.join(', ')}`,
        );
  findings.throwIfFailed();
  const whole = { ...changes, definitions, rateShifts: {}, notes: [...findings.notes] };
  const passed = withPassThrough(reading, whole, parameters, now);
  findings.throwIfFailed();
  return passed;
}

/** Settles which series each pass-through follows, and adds it to the definitions. */
function withPassThrough(
  { document, findings }: Reading,
  changes: Changes,
  parameters: Parameters,
  now: Instant,
): Changes {
  const standing = new Map(parameters.series(endOf(now)));
  for (const change of changes.market) {
    if (!('publications' in change) || standing.has(change.series)) continue;
    const present = change.publications.findLast(({ at }) => at <= now) ?? change.publications[0];
    if (present) standing.set(change.series, present.rate);
  }
  let { definitions, passThrough } = changes;
  for (const [product, passing] of Object.entries(passThrough)) {
    try {
      const terms = { parameters, definitions, now };
      const series = seriesFor(terms, product, passing.series, [...standing.keys()]);
      definitions = definedWith(terms, product, passing, series, standing.get(series) ?? 0n);
      passThrough = { ...passThrough, [product]: { ...passing, series } };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      findings.error(document.placeOf(['pass_through', product]), error.message);
    }
  }
  return { ...changes, definitions, passThrough };
}

async function readMarketChanges(reading: Reading, now: Instant): Promise<SeriesChange[]> {
  const market = section(reading, ['market'], MARKET) ?? {};
  const changes: SeriesChange[] = [];
  for (const series of Object.keys(market).sort()) {
    const [given, path] = [market[series], ['market', series]];
    const change =
      isValues(given) && (Object.hasOwn(given, 'shift') || Object.hasOwn(given, 'over'))
        ? readShift(reading, path, now)
        : { publications: await readSeries(reading, series, given) };
    if (change) changes.push({ series, place: reading.document.placeOf(path), ...change });
  }
  return changes;
}

function readShift(reading: Reading, path: string[], now: Instant): Shift | undefined {
  const given = section(reading, path, SHIFT);
  if (!given?.over) return given && { shift: given.shift };
  const steps = Array.from({ length: given.over.months }, (_, index) =>
    after(reading.calendar, now, { months: index + 1, days: 0 }),
  );
  return { shift: given.shift, steps };
}

/** It knows the products as the source has them. Accounts' own values are checked once the fork has its terms. */
function accountsReader(
  reading: Reading,
  parameters: Parameters,
  start: Instant,
  given: Definitions,
): Accounts {
  const names = [...parameters.products(endOf(start)), ...Object.keys(given.products)];
  const definitions = { ...given, products: Object.fromEntries(names.map((name) => [name, {}])) };
  return new Accounts(reading, { start, definitions, publications: [], settings: [] }, undefined, parameters);
}

async function readAdded<Row>(
  reading: Reading,
  key: string,
  read: (source: Source) => Stream<Row[]>,
): Promise<Row[]> {
  const { document, findings } = reading;
  const added: Row[] = [];
  for await (const rows of read(await sourceAt(reading, [key], document.values[key]))) {
    if (added.push(...rows) <= MAX_ADDED_ROWS) continue;
    findings.error(document.placeOf([key]), `is past the limit of ${MAX_ADDED_ROWS} rows`);
    break;
  }
  return added;
}
