/** Settings as they were decided, whether in force, still ahead or withdrawn. */

import { sql } from 'slonik';
import { z } from 'zod';
import { shown } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { column } from '../driver/columns.js';
import { pageOf, type Page, type Paging } from '../bank/page.js';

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

const Row = SettingView.extend({
  id: column.number,
  cause_id: column.number.nullable(),
  at: column.instantText,
  decided_at: column.instantText,
});

export interface SettingFilter extends Paging {
  /** One account's own, in place of those that accounts share. */
  readonly account?: string | undefined;
  /** Of those that accounts share: one product's, or with null, those of no product. */
  readonly product?: string | null | undefined;
  /** Only those that can still be withdrawn, accounts' own among them. */
  readonly upcoming?: boolean | undefined;
}

/** The latest, in the order that they take effect. */
export async function listSettings(bank: Bank, filter: SettingFilter): Promise<SettingView[]> {
  return (await pageOfSettings(bank, filter)).data.toReversed();
}

/** The last to take effect first. */
export async function pageOfSettings(
  bank: Bank,
  { account, product, upcoming = false, after, limit }: SettingFilter,
): Promise<Page<SettingView>> {
  const settings = table(bank, 'settings');
  const isOnPage =
    after === undefined
      ? sql.fragment`true`
      : sql.fragment`(effective_at, ordinal, id) < (select effective_at, ordinal, id from ${settings} where id = ${after})`;
  const whose =
    account === undefined
      ? sql.fragment`(${upcoming} or scope <> 'account')`
      : sql.fragment`scope = 'account' and subject = ${account}`;
  const isOfProduct =
    product === undefined
      ? sql.fragment`true`
      : sql.fragment`case when scope = 'product' then subject end is not distinct from ${product}::text`;
  const rows = await bank.database.pool.any(sql.type(Row)`
    select id, cause_id, effective_at as at, scope, subject, key, value, status, decided_at, decided_by from (
      select s.*, case
        when (select status from ${table(bank, 'events')} where id = s.cause_id) = 'cancelled' then 'withdrawn'
        when effective_at > now then 'upcoming' else 'effective' end as status
      from ${settings} s, ${table(bank, 'clock')} where ${whose} and ${isOfProduct}
        and (not ${upcoming} or effective_at > now)
    ) s where (not ${upcoming} or status = 'upcoming') and ${isOnPage}
    order by effective_at desc, ordinal desc, id desc limit ${limit + 1}`);
  const { data, next } = pageOf(rows, limit, ({ id }) => id);
  return { data: data.map((row) => SettingView.parse(row)), next };
}
