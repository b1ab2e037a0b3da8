/** Pairs a statement's lines with the bank's postings. Each step is one pass over both, through a map. */

import type { OutsideLine } from '../../scenario/outside-statement.js';
import type { Day } from '../../values/calendar/day.js';
import { totalOf, type Amount } from '../../values/money/amount.js';

export interface Booked {
  readonly cause: number;
  readonly account: string;
  readonly bookedOn: Day;
  readonly valueDate: Day;
  /** Positive for money that comes in. */
  readonly amount: Amount;
  readonly externalId: string | null;
  /** For a reversal, the `external_id` of the payment that it returns, which a statement may quote. */
  readonly returnedId: string | null;
  readonly reference: string | null;
}

export interface Matching {
  /** How many lines found their postings in each way. */
  readonly byId: number;
  readonly byAmountAndDay: number;
  /** These share an id, and come to different amounts. */
  readonly differing: readonly {
    readonly lines: readonly OutsideLine[];
    readonly postings: readonly Booked[];
  }[];
  readonly lines: readonly OutsideLine[];
  readonly postings: readonly Booked[];
}

/** An item whose key is null takes no part. */
type KeyOf<Item> = (item: Item) => string | null;

function groupBy<Item>(items: Iterable<Item>, keyOf: KeyOf<Item>): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== null && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

function key(...parts: readonly (string | number | bigint | null)[]): string | null {
  return parts.includes(null) ? null : parts.join(' ');
}

/** `isDue` says whether the statement should have a posting. One that is not due is there only to be found. */
export function match(
  allLines: readonly OutsideLine[],
  allPostings: readonly Booked[],
  isDue: (posting: Booked) => boolean,
): Matching {
  const lines = new Set(allLines);
  const postings = new Set([...allPostings.filter(isDue), ...allPostings.filter((each) => !isDue(each))]);

  /** Takes away each line with the first unit that has its key. A unit is a posting, or a payment's legs together. */
  const pair = (lineKey: KeyOf<OutsideLine>, units: Iterable<Booked[]>, unitKey: KeyOf<Booked>): void => {
    const waiting = groupBy([...units].reverse(), (unit) =>
      unit[0] ? unitKey({ ...unit[0], amount: totalOf(unit) }) : null,
    );
    for (const line of lines) {
      const unit = waiting.get(lineKey(line) ?? '')?.pop();
      if (!unit) continue;
      lines.delete(line);
      for (const posting of unit) postings.delete(posting);
    }
  };
  const singly = (): Booked[][] => [...postings].map((posting) => [posting]);
  const byPayment = (): Iterable<Booked[]> => groupBy(postings, ({ cause }) => String(cause)).values();

  const idOfPosting: KeyOf<Booked> = ({ externalId, returnedId }) => externalId ?? returnedId;
  const known = new Set(allPostings.map(idOfPosting));
  // Many statements have no column of ids, and carry the id as the reference.
  const idOfLine: KeyOf<OutsideLine> = ({ externalId, reference }) =>
    externalId ?? (known.has(reference) ? reference : null);

  for (const units of [singly, byPayment]) {
    pair(
      (line) => key(line.amount, idOfLine(line)),
      units(),
      (posting) => key(posting.amount, idOfPosting(posting)),
    );
  }
  const differing = [];
  const leftById = groupBy(postings, idOfPosting);
  for (const [id, own] of groupBy(lines, idOfLine)) {
    const all = leftById.get(id) ?? [];
    const theirs = all.some(isDue) ? all.filter(isDue) : all;
    if (theirs.length === 0) continue;
    if (totalOf(own) !== totalOf(theirs)) differing.push({ lines: own, postings: theirs });
    for (const line of own) lines.delete(line);
    for (const posting of theirs) postings.delete(posting);
  }
  const unmatchedById = lines.size;

  // Two that have different ids are different payments, whatever their amounts. So a line with an id chooses first,
  // among the postings that have none.
  for (const needsNoId of [true, false]) {
    for (const units of [singly, byPayment]) {
      for (const day of ['valueDate', 'bookedOn'] as const) {
        pair(
          (line) => ((idOfLine(line) !== null) === needsNoId ? key(line.amount, line.day) : null),
          units(),
          (posting) => (needsNoId && posting.externalId !== null ? null : key(posting.amount, posting[day])),
        );
      }
    }
  }
  return {
    byId: allLines.length - unmatchedById - differing.reduce((sum, each) => sum + each.lines.length, 0),
    byAmountAndDay: unmatchedById - lines.size,
    differing,
    lines: [...lines],
    postings: [...postings].filter(isDue),
  };
}
