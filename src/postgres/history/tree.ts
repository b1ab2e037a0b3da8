/** A root as a tree: each event with the postings that it made and the continuations that it parked. */

import { sql } from 'slonik';
import { z } from 'zod';
import { arrayOf, column } from '../driver/columns.js';
import { table, type Bank } from '../bank/bank.js';
import { selectEvents, type EventView } from './events.js';
import { isFruitlessRetry, withHeadlines, type Headline } from './headlines.js';
import { readPostings, type PostingView } from '../ledger/posting-views.js';

/** How many of a root's continuations, and of its postings, are looked at. */
const LOOKED_AT = 2000;

/** The latest continuations. */
const BRANCHES = 40;

/** An event that made more than this is summarised. */
const POSTINGS_EACH = 10;

export interface Branch {
  readonly event: Headline;
  /** Null where there are too many to list. */
  readonly postings: readonly PostingView[] | null;
  readonly branches: Branch[];
}

export interface Tree extends Branch {
  /** Earlier continuations were left out, and what followed from them hangs from the root. */
  readonly is_cut: boolean;
}

/** `asked` is in the tree, however long ago it ran. */
export async function readTree(bank: Bank, root: EventView, asked = root): Promise<Tree> {
  const latest = await selectEvents(
    bank,
    sql.fragment`where id = any (array(
      select id from (
        select id, root_id, account, step, status from ${table(bank, 'events')} where root_id = ${root.id} and parent_id is not null
        order by account, step limit ${LOOKED_AT}
      ) e where not ${isFruitlessRetry(bank)} order by id desc limit ${BRANCHES + 1})) order by id`,
  );
  const byId = new Map([root, asked, ...latest.slice(-BRANCHES)].map((event) => [event.id, event]));
  const events = await withHeadlines(
    bank,
    [...byId.values()].sort((a, b) => a.id - b.id),
  );
  const postings = await readPostingsByEvent(bank, root.id, events);
  const branches = new Map<number | null, Branch>();
  for (const event of events) {
    const own = postings.get(event.id);
    const branch = { event, postings: own === undefined ? [] : own, branches: [] };
    (branches.get(event.parent_id) ?? branches.get(root.id))?.branches.push(branch);
    branches.set(event.id, branch);
  }
  return { ...(branches.get(root.id) as Branch), is_cut: latest.length > BRANCHES };
}

/** Past the postings that are looked at, a continuation's are still found by its account. */
async function readPostingsByEvent(
  bank: Bank,
  root: number,
  events: readonly EventView[],
): Promise<Map<number, PostingView[] | null>> {
  const Made = z.object({ event_id: column.number, ids: z.array(z.number()).nullable() });
  const caused = sql.fragment`select id, event_id from ${table(bank, 'postings')} where cause_id = ${root}`;
  const accounts = arrayOf('text', [...new Set(events.flatMap(({ account }) => account ?? []))]);
  const eventIds = events.map(({ id }) => id);
  const made = await bank.database.pool.any(sql.type(Made)`
    select event_id, case when count(*) <= ${POSTINGS_EACH} then json_agg(id) end as ids from (
      (${caused} order by account_id, step limit ${LOOKED_AT})
      union
      select own.* from ${table(bank, 'accounts')} a,
        lateral (${caused} and account_id = a.id order by account_id, step limit ${LOOKED_AT}) own
      where a.name = any (${accounts})
    ) p where event_id = any (${arrayOf('int8', eventIds)}) group by event_id`);
  const listed = arrayOf(
    'int8',
    made.flatMap(({ ids }) => ids ?? []),
  );
  const postings = await readPostings(bank, sql.fragment`where id = any (${listed})`);
  return new Map(
    made.map(({ event_id, ids }) => [event_id, ids && postings.filter(({ id }) => ids.includes(id))]),
  );
}
