/** What-ifs as they are stored: each has a name, and can be listed, followed, cancelled and deleted. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { column } from '../../postgres/driver/columns.js';
import { Database } from '../../postgres/driver/database.js';
import { inRegistry } from '../../postgres/driver/migrations.js';
import { Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';

export const WHAT_IFS = inRegistry('what_ifs');
export const VARIANTS = inRegistry('what_if_variants');
export const PIECES = inRegistry('what_if_pieces');
export const WHAT_IF_RUNS = inRegistry('what_if_runs');

const Projection = z.object({
  id: z.number(),
  name: z.string(),
  source: z.string(),
  /** Null for a scenario. */
  sourceId: z.number().nullable(),
  fingerprint: z.string(),
  status: z.enum(['running', 'done', 'failed', 'cancelled']),
  /** It names the variant, and the account if a rule failed. */
  error: z.string().nullable(),
  /** The snapshot's instant, and the horizon. */
  at: column.instant,
  until: column.instant,
  createdAt: column.instant,
  variants: z.array(z.string()),
  /** Whatever its maker wanted kept with it. */
  details: z.custom<Values>(),
  /** How many of its runs have ended, and how many there are. */
  done: column.number,
  total: column.number,
});

export type Projection = z.infer<typeof Projection>;

/** A risk pack is stored as a what-if, so the two share their names. */
export function isRisk({ details }: Projection): boolean {
  return details.risk !== undefined;
}

function selectWhatIfs({ pool }: Database, where: FragmentSqlToken): Promise<readonly Projection[]> {
  return pool.any(sql.type(Projection)`
    select id, name, source, source_id as "sourceId", fingerprint, at, until, created_at as "createdAt", details, done, total,
      case when done = total then 'done' else coalesce(stopped, 'running') end as status,
      case when done < total then error end as error,
      (select json_agg(name order by variant) from ${VARIANTS} where what_if_id = w.id and not is_trial) as variants
    from ${WHAT_IFS} w, lateral (
      select count(totals) as done, count(*) as total from ${WHAT_IF_RUNS} where what_if_id = w.id) runs
    where ${where} order by name`);
}

export function listWhatIfs(database: Database): Promise<readonly Projection[]> {
  return selectWhatIfs(database, sql.fragment`true`);
}

export async function findWhatIf(database: Database, name: string): Promise<Projection | null> {
  return (await selectWhatIfs(database, sql.fragment`name = ${name}`))[0] ?? null;
}

/** As it stands now. Refuses one that has since been deleted or replaced. */
export async function readAgain(
  database: Database,
  { id, name }: Pick<Projection, 'id' | 'name'>,
): Promise<Projection> {
  const [found] = await selectWhatIfs(database, sql.fragment`id = ${id}`);
  if (!found) throw new Refusal('unknown_what_if', `The what-if ${name} has been deleted`);
  return found;
}

/** Only one that is running changes. The runs that have ended are kept, for when it is resumed. */
export async function cancelWhatIf({ pool }: Database, { id }: Pick<Projection, 'id'>): Promise<void> {
  await pool.query(
    sql.unsafe`update ${WHAT_IFS} set stopped = 'cancelled' where id = ${id} and stopped is null`,
  );
}

export async function failWhatIf({ pool }: Database, id: number, error: string): Promise<void> {
  await pool.query(
    sql.unsafe`update ${WHAT_IFS} set stopped = 'failed', error = ${error} where id = ${id} and stopped is null`,
  );
}

export async function deleteWhatIf({ pool }: Database, { id }: Pick<Projection, 'id'>): Promise<void> {
  await pool.query(sql.unsafe`delete from ${WHAT_IFS} where id = ${id}`);
}
