/** Writing the changes that no posting shows. Triggers write those of gates; see 010_changes_breaking.sql. */

import { sql, type IdentifierSqlToken } from 'slonik';
import type { RecordedRulebook } from '../../core/bank.js';
import { ordinalOf } from '../../core/ordinal.js';
import type { Announcement, Posting } from '../../core/runner/effects.js';
import { rateChanges, type RateChange } from '../../core/runner/rate-changes.js';
import { comparePoints, endOf, type Point } from '../../rules/parameters/history.js';
import type { Terms } from '../../rules/product.js';
import { table, type Bank } from '../bank/bank.js';
import { commas, insertRows, selectRows, type Columns, type Write } from '../driver/columns.js';
import { named } from '../driver/together.js';
import type { SweptRow } from '../events/swept.js';
import { insertPostings, lastPostingId, POSTING_ROW } from '../ledger/postings.js';

const COLUMNS: Columns<Omit<Announcement, 'postingsBefore'>> = {
  cause_id: ['int8', ({ cause }) => cause],
  at: ['instant', ({ at }) => at],
  type: ['text', ({ type }) => type],
  account: ['text', ({ account }) => account],
  data: ['json', ({ data }) => JSON.stringify(data)],
};

/** Writes, for one statement, that number postings and announcements in the order in which they were decided. */
export function insertInOrder(
  bank: Bank,
  postings: readonly Posting[],
  announcements: readonly Announcement[],
): (Write | null)[] {
  if (announcements.length === 0) return [insertPostings(bank, postings)];
  const announced = announcements.map(({ postingsBefore }, index) => postingsBefore + index + 1);
  const places = Array.from({ length: postings.length + announced.length }, (_, index) => index + 1);
  const taken = new Set(announced);
  const posted = places.filter((place) => !taken.has(place));
  const ids = sql.fragment`
    select array_agg(nextval(${`${bank.schema}.postings_id_seq`})) as ids from generate_series(1, ${places.length})`;
  return [
    named('new_ids', ids),
    insertAtPlaces(table(bank, 'postings'), postings, POSTING_ROW, posted),
    insertAtPlaces(table(bank, 'announcements'), announcements, COLUMNS, announced),
  ];
}

/** Each row takes the id that is at its place among `new_ids`, counted from 1. */
function insertAtPlaces<Row>(
  into: IdentifierSqlToken,
  rows: readonly Row[],
  columns: Columns<Row>,
  places: readonly number[],
): Write | null {
  if (rows.length === 0) return null;
  const names = commas(Object.keys(columns).map((name) => sql.identifier([name])));
  const given = selectRows(rows, { place: ['int4', (_row, index) => places[index] ?? null], ...columns });
  return sql.fragment`
    insert into ${into} (id, ${names}) overriding system value
    select (select ids from new_ids)[place], ${names} from (${given}) given`;
}

/** The rates that a cascade's event moved. One that blocked accounts have stalled comes here again, and adds nothing. */
export function announceRates(bank: Bank, rulebook: RecordedRulebook, event: SweptRow): Write | null {
  const rows = [...seriesChanges(rulebook, event), ...productChanges(rulebook, event)].map((data) => {
    return { type: 'rate.changed', account: null, cause: event.root_id, at: event.at, data } as const;
  });
  if (rows.length === 0) return null;
  return sql.fragment`
    insert into ${table(bank, 'announcements')} ${insertRows(rows, {
      ...COLUMNS,
      source: ['text', ({ data }) => [event.id, data.scope, data.subject, data.key].join(' ')],
    })}
    on conflict do nothing`;
}

function seriesChanges({ publications }: RecordedRulebook, event: SweptRow): RateChange[] {
  return publications
    .filter(({ cause }) => cause === event.id)
    .flatMap(({ series, rate }) => {
      const last = publications.findLast((each) => each.series === series && comparePoints(each, event) < 0);
      return rateChanges('series', series, { rate: last?.rate }, { rate });
    });
}

/** A lag ends before anything else at its instant, so the instant's first cascade tells of it, whichever that is. */
function pointBefore({ settings, publications }: RecordedRulebook, { at, ordinal }: Point): Point {
  const followsAnother =
    ordinal > ordinalOf('lag') ||
    [...settings, ...publications].some((each) => each.at === at && each.ordinal < ordinal);
  return followsAnother ? { at, ordinal: ordinal - 1 } : endOf(at - 1);
}

function productChanges(rulebook: RecordedRulebook, after: Point): RateChange[] {
  const [{ parameters }, before] = [rulebook, pointBefore(rulebook, after)];
  const termsOf = (product: string, point: Point): Terms =>
    parameters.rulesOf(product, point, null) === undefined ? {} : parameters.productTerms(product, point);
  return parameters.products(after).flatMap((product) => {
    try {
      return rateChanges('product', product, termsOf(product, before), termsOf(product, after));
    } catch {
      // Terms that this build cannot work out block the product's accounts, and must not stop the bank.
      return [];
    }
  });
}

/** For a fork that has just been filled. What was copied from its source is none of its changes. */
export function startChanges(fork: Bank): Write {
  return sql.fragment`insert into ${table(fork, 'changes_start')} (id) values (${lastPostingId(fork)})`;
}
