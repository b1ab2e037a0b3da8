/** Lists, a page at a time. A cursor is the last row's key, so a late page costs what the first does. */

import { z } from 'zod';

export interface Paging<Key = number> {
  /** The `next` of the page before. */
  readonly after?: Key | undefined;
  readonly limit: number;
}

export interface Page<Row> {
  readonly data: Row[];
  readonly next: string | null;
}

export function pageSchema<Row>(row: z.ZodType<Row>): z.ZodType<Page<Row>> {
  return z.object({
    data: z.array(row),
    next: z.string().nullable().describe('Give it as `after` for the next page. Null on the last'),
  });
}

/** From rows read with a limit of one more than the page's. */
export function pageOf<Row>(
  rows: readonly Row[],
  limit: number,
  keyOf: (row: Row) => string | number,
): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { data: rows.slice(0, limit), next: last === undefined ? null : String(keyOf(last)) };
}
