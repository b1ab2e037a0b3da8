/** Holds as rows. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Reply } from '../../core/batch/keys.js';
import { HOLD_STATUSES, holdReply, type Hold, type HoldChange } from '../../core/holds/hold.js';
import { parseAmount } from '../../values/money/amount.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, column, insertRows, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';

export function upsertHolds(bank: Bank, holds: ReadonlyMap<number, Hold>): Write | null {
  if (holds.size === 0) return null;
  return sql.fragment`
    insert into ${table(bank, 'holds')} ${insertRows([...holds.values()], {
      cause_id: ['int8', (hold) => hold.id],
      account: ['text', (hold) => hold.account],
      payee: ['text', (hold) => hold.to],
      reference: ['text', (hold) => hold.reference],
      amount: ['int8', (hold) => hold.amount],
      captured: ['int8', (hold) => hold.captured],
      status: ['text', (hold) => hold.status],
      expires_at: ['instant', (hold) => hold.expiresAt],
    })}
    on conflict (cause_id) do update
    set amount = excluded.amount, captured = excluded.captured, status = excluded.status`;
}

export function insertHoldChanges(bank: Bank, changes: readonly HoldChange[]): Write | null {
  if (changes.length === 0) return null;
  return sql.fragment`insert into ${table(bank, 'hold_changes')} ${insertRows(changes, {
    hold_id: ['int8', ({ hold }) => hold],
    cause_id: ['int8', ({ cause }) => cause],
  })}`;
}

const Row = z.object({
  id: column.number,
  account: z.string(),
  to: z.string().nullable(),
  reference: z.string().nullable(),
  amount: z.bigint(),
  captured: z.bigint(),
  status: z.enum(HOLD_STATUSES),
  expiresAt: column.instant,
});

/** `rows` is what follows `from`. */
export function selectHolds(session: Session, rows: FragmentSqlToken): Promise<readonly Hold[]> {
  return session.any(sql.type(Row)`
    select cause_id as id, account, payee as "to", reference, amount, captured, status, expires_at as "expiresAt"
    from ${rows}`);
}

export async function readHolds(
  session: Session,
  bank: Bank,
  ids: readonly number[],
): Promise<Map<number, Hold>> {
  const holds = await selectHolds(
    session,
    sql.fragment`unnest(${arrayOf('int8', ids)}) wanted,
      lateral (select * from ${table(bank, 'holds')} where cause_id = wanted offset 0) h`,
  );
  return new Map(holds.map((hold) => [hold.id, hold]));
}

/** The first reply to the commands that placed these holds. The first adjustment has the amount that one was for. */
export async function readPlacings(
  session: Session,
  bank: Bank,
  ids: readonly number[],
): Promise<Map<number, Reply>> {
  const holds = await readHolds(session, bank, ids);
  const placings = await session.any(sql.type(
    z.object({ id: column.number, at: column.instant, amount: z.string().nullable() }),
  )`
    select id, at, (
      select e.data ->> 'before'
      from ${table(bank, 'hold_changes')} c, lateral (select * from ${table(bank, 'events')} where id = c.cause_id offset 0) e
      where c.hold_id = root.id and e.kind = 'hold_adjustment' order by c.cause_id limit 1) as amount
    from ${table(bank, 'events')} root where id = any (${arrayOf('int8', ids)})`);
  return new Map(
    placings.map((root) => {
      const hold = holds.get(root.id) as Hold;
      const amount = root.amount === null ? hold.amount : parseAmount(root.amount, bank.currency);
      return [root.id, holdReply({ ...hold, amount, captured: 0n, status: 'held' }, bank.currency, root)];
    }),
  );
}

export function readLiveHolds(session: Session, bank: Bank, account: string): Promise<readonly Hold[]> {
  return selectHolds(
    session,
    sql.fragment`${table(bank, 'holds')} where account = ${account} and status = 'held' order by cause_id`,
  );
}
