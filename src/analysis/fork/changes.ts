/** What a fork does differently from its source: a scenario fragment, effective at the fork. */

import { z } from 'zod';
import type { BankConfig } from '../../core/bank.js';
import type { OpeningRow, PaymentRow, PublicationRow } from '../../core/blueprint.js';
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
import { isValues } from '../../values/json.js';
import { parseRate, type Rate } from '../../values/money/rate.js';
import { BalanceSheet } from './origin.js';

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
];

/** Of accounts, and of payments: a fork's own are held in memory. */
const MAX_ADDED_ROWS = 1_000_000;

export type SeriesChange = { readonly series: string; readonly place: string } & (
  | { readonly shift: Rate }
  | { readonly publications: readonly PublicationRow[] }
);

export interface Changes extends Fragment {
  readonly market: readonly SeriesChange[];
  readonly accounts: readonly OpeningRow[];
  readonly payments: readonly PaymentRow[];
  readonly paymentsPerDay: number | undefined;
  readonly balanceSheet: BalanceSheet | undefined;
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
  notes: [],
};

const SHIFT = z.strictObject({ shift: readWith(parseRate) });

/** Throws InvalidInput. Whether the changes fit the bank's terms is known only once it has been copied. */
export async function readChanges(document: Document, source: Bank, now: Instant): Promise<Changes> {
  const { rulebook } = await readPresent(source.database.pool, source);
  return readChangesWith(document, source, now, rulebook.parameters);
}

/** The same, given the source's parameters, for a source that may not be stored. */
export async function readChangesWith(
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
    market: await readMarketChanges(reading),
    settings: (await readSettings(reading, 'optional')).map(({ row: _row, ...setting }) => setting),
    accounts: await readAdded(reading, 'accounts', (rows) => accounts.read(rows)),
    payments: await readAdded(reading, 'payments', (rows) =>
      readPayments(reading, rows, calendar.startOf(calendar.dayOf(now))),
    ),
    paymentsPerDay: section(reading, ['generate'], generate.optional())?.payments_per_day,
    balanceSheet: section(reading, ['balance_sheet'], BalanceSheet.optional()),
  };
  findings.throwIfFailed();
  return { ...changes, definitions, notes: [...findings.notes] };
}

async function readMarketChanges(reading: Reading): Promise<SeriesChange[]> {
  const market = section(reading, ['market'], MARKET) ?? {};
  const changes: SeriesChange[] = [];
  for (const series of Object.keys(market).sort()) {
    const [given, path] = [market[series], ['market', series]];
    const change =
      isValues(given) && Object.hasOwn(given, 'shift')
        ? section(reading, path, SHIFT)
        : { publications: await readSeries(reading, series, given) };
    if (change) changes.push({ series, place: reading.document.placeOf(path), ...change });
  }
  return changes;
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
