/** Settings as they were decided, whether in force, still ahead or withdrawn. */

import { sql } from 'slonik';
import { z } from 'zod';
import { formatInstant } from '../../calendar/day.js';
import { column } from '../../db/columns.js';
import { table, type Bank } from '../bank.js';
import { shown } from './shown.js';

export const SettingView = z.object({
  cause_id: shown.id.nullable(),
  at: shown.instant,
  scope: z.string(),
  subject: z.string(),
  key: z.string(),
  value: z.unknown(),
  status: z.enum(['effective', 'upcoming', 'withdrawn']),
  decided_at: shown.instant,
  decided_by: z.string(),
});

export type SettingView = z.infer<typeof SettingView>;

const instant = column.instant.transform(formatInstant);
const Row = SettingView.extend({ cause_id: column.number.nullable(), at: instant, decided_at: instant });

export interface SettingFilter {
  /** One account's own, in place of those that accounts share. */
  readonly account?: string | undefined;
  /** Only those that can still be withdrawn, accounts' own among them. */
  readonly upcoming?: boolean | undefined;
  readonly limit: number;
}

/** The latest, in the order that they take effect. */
export async function listSettings(
  bank: Bank,
  { account, upcoming = false, limit }: SettingFilter,
): Promise<SettingView[]> {
  const whose =
    account === undefined
      ? sql.fragment`(${upcoming} or scope <> 'account')`
      : sql.fragment`scope = 'account' and subject = ${account}`;
  const rows = await bank.database.pool.any(sql.type(Row)`
    select cause_id, effective_at as at, scope, subject, key, value, status, decided_at, decided_by from (
      select s.*, case
        when (select status from ${table(bank, 'events')} where id = s.cause_id) = 'cancelled' then 'withdrawn'
        when effective_at > now then 'upcoming' else 'effective' end as status
      from ${table(bank, 'settings')} s, ${table(bank, 'clock')} where ${whose} and (not ${upcoming} or effective_at > now)
    ) s where not ${upcoming} or status = 'upcoming' order by effective_at desc, ordinal desc, id desc limit ${limit}`);
  return rows.toReversed();
}
