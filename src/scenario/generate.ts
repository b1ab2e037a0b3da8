/** The `generate` section, read into the generator's plan. */

import { z } from 'zod';
import type { OpeningRow } from '../core/blueprint.js';
import type { Day } from '../values/calendar/day.js';
import { kindsFor } from '../rules/kinds.js';
import { endOf } from '../rules/parameters/history.js';
import type { Parameters } from '../rules/parameters/parameters.js';
import { anyCanPay, canPay, roleOf, type Group, type Payer, type Plan } from './generator/plan.js';
import { MAX_ACCOUNTS } from './accounts.js';
import { section } from './document.js';
import { ready, visitWhile, type Steps, type Stream } from './eager.js';
import { bytesOf } from './fingerprint.js';
import type { Reading, Source } from './sources.js';

export const MAX_PAYMENTS_PER_DAY = 1_000_000;
export const MAX_GENERATED_PAYMENTS = 100_000_000;

/** How many given accounts make the generated payments, where no generated account can. */
export const MAX_GIVEN_PAYERS = 5000;

export const NEEDS_PAYERS = 'needs accounts that can make payments, such as savings or current accounts';

export interface Book {
  readonly start: Day;
  /** The day after the last whose payments are loaded with the bank. */
  readonly until: Day;
  readonly products: readonly string[];
  /** Absent where the products are in error. */
  readonly parameters: Parameters | undefined;
  readonly accounts: Source;
  openings(): Stream<readonly OpeningRow[]>;
}

export function* readPlan(reading: Reading, book: Book): Steps<Plan | undefined> {
  const { start, until, parameters } = book;
  const asked = section(reading, ['generate'], schemaFor(reading, book));
  if (!asked || !parameters) return undefined;
  const point = endOf(reading.calendar.startOf(start));
  const rulesOf = (product: string): string => parameters.rulesOf(product, point, null) ?? '';
  let first = 1;
  const groups = Object.keys(asked.accounts)
    .sort()
    .map((product): Group => {
      const count = asked.accounts[product] ?? 0;
      const { term_months: months } = parameters.productTerms(product, point);
      for (const { path } of count > 0 ? parameters.ownProblems(product, point, {}) : []) {
        const place = reading.document.placeOf(['generate', 'accounts', product]);
        reading.findings.error(place, `needs ${path.join('.')} on the product`);
      }
      const group = { product, role: roleOf(rulesOf(product)), first, count };
      first += count;
      return { ...group, term_months: typeof months === 'number' ? months : null };
    });
  const needsPayers = asked.payments_per_day > 0 && !anyCanPay(groups);
  const payers = needsPayers
    ? yield* givenPayers(book, (row) => row.at === point.at && canPay(roleOf(rulesOf(row.product))))
    : [];
  if (needsPayers && payers.length === 0 && !reading.findings.failed) {
    const place = reading.document.placeOf(['generate', 'payments_per_day']);
    reading.findings.error(place, NEEDS_PAYERS);
  }
  const prefix = first > 1 ? yield* unusedPrefix(book.accounts) : '';
  return { prefix, start, until, groups, payers, payments_per_day: asked.payments_per_day };
}

function schemaFor(
  { currency }: Reading,
  { start, until, products }: Book,
): z.ZodType<{ accounts: Record<string, number>; payments_per_day: number } | undefined> {
  const kinds = kindsFor(currency);
  const product = z
    .string()
    .refine((name) => products.includes(name), `is not a product; there are ${products.join(', ')}`);
  const total = (counts: Record<string, number>): number => Object.values(counts).reduce((a, b) => a + b, 0);
  return z
    .strictObject({
      accounts: z
        .record(product, kinds.count(0, MAX_ACCOUNTS))
        .refine((counts) => total(counts) <= MAX_ACCOUNTS, `is past the limit of ${MAX_ACCOUNTS} accounts`)
        .default({}),
      payments_per_day: kinds
        .count(0, MAX_PAYMENTS_PER_DAY)
        .refine(
          (count) => count * (until - start) <= MAX_GENERATED_PAYMENTS,
          `is past the limit of ${MAX_GENERATED_PAYMENTS} payments in all`,
        )
        .default(0),
    })
    .optional();
}

function* givenPayers(book: Book, mayPay: (row: OpeningRow) => boolean): Steps<Payer[]> {
  const payers: Payer[] = [];
  const add = ({ account, balance }: OpeningRow): boolean =>
    payers.push({ account, balance: Number(balance) }) < MAX_GIVEN_PAYERS;
  yield* ready(visitWhile(book.openings(), (rows) => rows.filter(mayPay).every(add)));
  return payers;
}

/** `gen-`, or `gen2-` and so on if the given accounts hold that anywhere. Searching bytes needs no parsing. */
function* unusedPrefix(accounts: Source): Steps<string> {
  const pieces: Stream<Buffer> =
    'list' in accounts
      ? [Buffer.from(JSON.stringify(accounts.list))]
      : bytesOf(...('file' in accounts ? [accounts.file] : accounts.files).map(({ path }) => path));
  let highest = 0;
  let tail = '';
  const search = (piece: Buffer): true => {
    // Without its zero bytes, UTF-16 spells these characters as every other encoding does.
    const text = tail + piece.toString('latin1').replaceAll('\0', '');
    for (const [, number] of text.matchAll(/gen(\d{0,9})-[^\n]{1,250}?-\d/g))
      highest = Math.max(highest, Number(number || 1));
    tail = text.slice(-300);
    return true;
  };
  yield* ready(visitWhile(pieces, search));
  return highest === 0 ? 'gen-' : `gen${highest + 1}-`;
}
