/**
 * Postings and announcements take their ids from one sequence, before they commit. So a feed goes only as far as the
 * horizon: an id at or below which every row has either reached the disk or been abandoned.
 */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { Refusal } from '../../values/errors.js';
import { table, type Bank } from '../bank/bank.js';
import { noticeMove } from '../clock/version.js';
import { arrayOf, column } from '../driver/columns.js';
import { pause } from '../driver/pause.js';
import { lastPostingId } from './postings.js';

/** After this long, a writer that has not finished leaves the horizon where it was. */
const PATIENCE_MS = 500;
const POLL_MS = 5;

/** The horizon for a reader who wants up to `span` ids after a cursor. Throws CursorLost. */
export async function horizonFor(bank: Bank, cursor: number, span: number): Promise<number> {
  await bank.database.pool.query(sql.unsafe`select ${noticeMove(bank)}`);
  await refuseLostCursor(bank, cursor);
  return advanceHorizon(bank, cursor + span);
}

/** A subquery: the lowest or highest id that is in use, of those for which `where` holds. Null if there is none. */
export function usedId(bank: Bank, end: 'first' | 'last', where: FragmentSqlToken): FragmentSqlToken {
  const order = end === 'first' ? sql.fragment`id` : sql.fragment`id desc`;
  const of = (name: string): FragmentSqlToken =>
    sql.fragment`(select id from ${table(bank, name)} where ${where} order by ${order} limit 1)`;
  return sql.fragment`(select id from (${of('postings')} union all ${of('announcements')}) used order by ${order} limit 1)`;
}

/** The cursor is from a future that a restore or a failover lost. */
export class CursorLost extends Refusal {
  readonly resumeAfter: string;

  constructor(cursor: number, resumeAfter: number) {
    super(
      'cursor_lost',
      `The bank has no posting or change ${cursor}, as happens after a restore or a failover. ` +
        `Discard what you read after ${resumeAfter}, and go on from there`,
    );
    this.resumeAfter = String(resumeAfter);
  }
}

/**
 * A cursor is a row's id, so it is lost if that row is missing from ids that a move passed over, or that have
 * not been given. Nothing was lost up to the horizon at the move, nor in the unbroken run of ids that follows it.
 */
export async function refuseLostCursor(bank: Bank, cursor: number): Promise<void> {
  const { pool } = bank.database;
  const kept = await pool.maybeOneFirst(sql.type(z.object({ kept: column.number.nullable() }))`
    select coalesce(
      (select min(postings_kept) from ${table(bank, 'locations')} where postings_kept < ${cursor} and ${cursor} < id_floor),
      (select coalesce(max(id), 0) from ${table(bank, 'postings_horizon')} having ${cursor} > ${lastPostingId(bank)})
    ) as kept
    where ${usedId(bank, 'first', sql.fragment`id = ${cursor}`)} is null`);
  if (kept === null) return;
  const resumeAfter = await pool.oneFirst(sql.type(z.object({ id: column.number }))`
    with recursive run (reached) as (
      select ${kept}::int8
      union all select reached + 1 from run where ${usedId(bank, 'first', sql.fragment`id = reached + 1`)} is not null)
    select max(reached) as id from run`);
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

/** A transaction locks its table before it takes an id, and lets go only once its commit can be seen. */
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
      and relation in (${`${bank.schema}.postings`}::regclass, ${`${bank.schema}.announcements`}::regclass)
      and mode = 'RowExclusiveLock'
      ${among ? sql.fragment`and virtualtransaction = any (${arrayOf('text', among)})` : sql.fragment``}`);
}
