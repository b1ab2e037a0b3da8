/**
 * Every posting, once, in order of id. A posting takes its id before it commits, so the feed goes only as far
 * as the horizon: an id at or below which every posting has either reached the disk or been abandoned.
 */

import { sql } from 'slonik';
import { z } from 'zod';
import { Refusal } from '../../values/errors.js';
import { table, type Bank } from '../bank/bank.js';
import { noticeMove } from '../clock/version.js';
import { arrayOf, column } from '../driver/columns.js';
import { pause } from '../driver/listener.js';
import { lastPostingId } from './postings.js';
import type { Paging } from '../bank/page.js';
import { PostingView, readPostings } from './posting-views.js';

export const FeedPage = z.object({
  data: z.array(PostingView),
  next: z.string().describe('Give it as `after` for what follows, now or later. The feed has no last page'),
});

/** After this long, a writer that has not finished leaves the horizon where it was. */
const PATIENCE_MS = 500;
const POLL_MS = 5;

export async function readPostingFeed(
  bank: Bank,
  { after = 0, limit }: Paging,
): Promise<z.infer<typeof FeedPage>> {
  await bank.database.pool.query(sql.unsafe`select ${noticeMove(bank)}`);
  await refuseLostCursor(bank, after);
  const horizon = await advanceHorizon(bank, after + limit);
  const data = await readPostings(
    bank,
    sql.fragment`where id > ${after} and id <= ${horizon} order by id limit ${limit}`,
  );
  return { data, next: String(data.at(-1)?.id ?? after) };
}

/** The cursor is from a future that a restore or a failover lost. */
export class CursorLost extends Refusal {
  readonly resumeAfter: string;

  constructor(cursor: number, resumeAfter: number) {
    super(
      'cursor_lost',
      `The bank has no posting ${cursor}, as happens after a restore or a failover. ` +
        `Discard the postings that you read after ${resumeAfter}, and go on from there`,
    );
    this.resumeAfter = String(resumeAfter);
  }
}

/**
 * A cursor is a posting's id, so it is lost if that posting is missing from ids that a move passed over, or that have
 * not been given. Nothing was lost up to the horizon at the move, nor in the unbroken run of ids that follows it.
 */
async function refuseLostCursor(bank: Bank, cursor: number): Promise<void> {
  const { pool } = bank.database;
  const postings = table(bank, 'postings');
  const kept = await pool.maybeOneFirst(sql.type(z.object({ kept: column.number.nullable() }))`
    select coalesce(
      (select min(postings_kept) from ${table(bank, 'locations')} where postings_kept < ${cursor} and ${cursor} < id_floor),
      (select coalesce(max(id), 0) from ${table(bank, 'postings_horizon')} having ${cursor} > ${lastPostingId(bank)})
    ) as kept
    where not exists (select from ${postings} where id = ${cursor})`);
  if (kept === null) return;
  const resumeAfter = await pool.oneFirst(sql.type(z.object({ id: column.number }))`
    with recursive run (id) as (select ${kept}::int8 union all select p.id from run join ${postings} p on p.id = run.id + 1)
    select max(id) as id from run`);
  throw new CursorLost(cursor, resumeAfter);
}

const Marks = z.object({ horizon: column.number, issued: column.number, has_page: z.boolean() });

async function advanceHorizon(bank: Bank, wanted: number): Promise<number> {
  const { pool } = bank.database;
  const stored = table(bank, 'postings_horizon');
  const { horizon, issued, has_page } = await pool.one(sql.type(Marks)`
    select horizon, ${lastPostingId(bank)} as issued,
      (select id from ${table(bank, 'postings')} where id > ${wanted} order by id limit 1) <= horizon is true
        as has_page
    from (select coalesce(max(id), 0) as horizon from ${stored}) h`);
  if (issued <= horizon || has_page || !(await outwaitWriters(bank))) return horizon;
  // This commit is synchronous, and so puts on disk every asynchronous one before it.
  return pool.oneFirst(sql.type(z.object({ id: column.number }))`
    insert into ${stored} as stored (id) values (${issued})
    on conflict (singleton) do update set id = greatest(stored.id, excluded.id) returning id`);
}

/** A transaction locks `postings` before it takes an id, and lets go only once its commit can be seen. */
async function outwaitWriters(bank: Bank): Promise<boolean> {
  const deadline = performance.now() + PATIENCE_MS;
  let writers = await readWriters(bank);
  while (writers.length > 0 && performance.now() < deadline) {
    await pause(POLL_MS);
    writers = await readWriters(bank, writers);
  }
  return writers.length === 0;
}

function readWriters(bank: Bank, among?: readonly string[]): Promise<readonly string[]> {
  return bank.database.pool.anyFirst(sql.type(z.object({ virtualtransaction: z.string() }))`
    select virtualtransaction from pg_locks
    where database = (select oid from pg_database where datname = current_database())
      and relation = ${`${bank.schema}.postings`}::regclass and mode = 'RowExclusiveLock'
      ${among ? sql.fragment`and virtualtransaction = any (${arrayOf('text', among)})` : sql.fragment``}`);
}
