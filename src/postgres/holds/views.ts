/** Holds as they stand at the present. One whose instant has come reads as expired, even before its expiry has run. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { HOLD_STATUSES, shownHold, type HoldStatus } from '../../core/holds/hold.js';
import { HOLD_EXPIRY } from '../../core/runner/effects.js';
import { shown } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { pageOf, type Page, type Paging } from '../bank/page.js';
import { asTimestamp } from '../driver/columns.js';
import { selectHolds } from './holds.js';

const { fragment } = sql;

export const HoldView = z
  .object({
    id: shown.id,
    account: z.string(),
    to: z.string().nullable().describe('Null is outside the bank'),
    status: z.enum(HOLD_STATUSES),
    amount: shown.amount,
    captured: shown.amount,
    remaining: shown.amount.describe('What it still reserves'),
    expires_at: shown.instant,
    reference: z.string().nullable(),
  })
  .meta({ id: 'Hold' });

export type HoldView = z.infer<typeof HoldView>;

export interface HoldFilter extends Paging {
  readonly account?: string | undefined;
  readonly status?: HoldStatus | undefined;
}

/** A wall-clock bank's own clock moves only when something happens. */
function presentOf(bank: Bank): FragmentSqlToken {
  const now = fragment`(select now from ${table(bank, 'clock')})`;
  return bank.clock === 'wall' ? fragment`greatest(${now}, ${asTimestamp(bank.wall())})` : now;
}

function hasLapsed(bank: Bank): FragmentSqlToken {
  return fragment`(status = 'held' and expires_at <= ${presentOf(bank)})`;
}

/** A table of holds, each with its status at the present. `where` sees the stored rows. */
export function holdsAsTheyStand(bank: Bank, where = fragment`true`): FragmentSqlToken {
  return fragment`(
    select cause_id, account, payee, reference, amount, captured, expires_at,
      case when ${hasLapsed(bank)} then 'expired' else status end as status
    from ${table(bank, 'holds')} where ${where}) h`;
}

/** What is held at the present on an account's row `a`. */
export function heldNow(bank: Bank): FragmentSqlToken {
  return fragment`case when a.on_hold = 0 then 0 else a.on_hold - (
    select coalesce(sum((select amount - captured from ${table(bank, 'holds')} where cause_id = e.root_id)), 0)::int8
    from (
      select root_id, step, at from ${table(bank, 'events')}
      where account = a.name and parent_id is not null and status in ('pending', 'waiting') offset 0
    ) e where e.step = ${HOLD_EXPIRY} and e.at <= ${presentOf(bank)}) end`;
}

export async function readHold(bank: Bank, id: number): Promise<HoldView | undefined> {
  return (await select(bank, [fragment`cause_id = ${id}`], 1))[0];
}

/** The newest first. */
export async function listHolds(
  bank: Bank,
  { account, status, after, limit }: HoldFilter,
): Promise<Page<HoldView>> {
  const conditions = [
    after === undefined ? fragment`true` : fragment`cause_id < ${after}`,
    account === undefined ? fragment`true` : fragment`account = ${account}`,
    status === undefined ? fragment`true` : hasStatus(bank, status),
  ];
  return pageOf(await select(bank, conditions, limit + 1), limit, ({ id }) => id);
}

function hasStatus(bank: Bank, status: HoldStatus): FragmentSqlToken {
  if (status === 'held') return fragment`status = 'held' and not ${hasLapsed(bank)}`;
  return status === 'expired'
    ? fragment`(status = 'expired' or ${hasLapsed(bank)})`
    : fragment`status = ${status}`;
}

async function select(
  bank: Bank,
  conditions: readonly FragmentSqlToken[],
  limit: number,
): Promise<HoldView[]> {
  const rows = holdsAsTheyStand(bank, fragment`${sql.join(conditions, fragment` and `)}`);
  const holds = await selectHolds(
    bank.database.pool,
    fragment`${rows} order by cause_id desc limit ${limit}`,
  );
  return holds.map((hold) => shownHold(hold, bank.currency));
}
