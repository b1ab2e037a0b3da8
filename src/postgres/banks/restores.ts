/**
 * A restored dump, or a replica that was behind, has lost what came after it, and the outside may remember that
 * future's ids. The bank's routines notice such a move and take its ids past them; see 007_restores.sql.
 */

import { sql } from 'slonik';
import { z } from 'zod';
import { table, type Bank } from '../bank/bank.js';
import type { Warning } from '../bank/warning.js';
import { lockBank } from '../clock/version.js';
import { column } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { maySend } from '../gates/gate.js';

export const Restored = z.object({ bank: z.string(), ids_above: column.number, sends: z.boolean() });

/** For a restore that cannot be detected, and for confirming any. Without a name to confirm it, the bank sends nothing. */
export function recordRestore(bank: Bank, confirmedBy: string | null): Promise<z.infer<typeof Restored>> {
  const locations = table(bank, 'locations');
  return bank.database.pool.transaction(async (transaction) => {
    await lockBank(transaction, bank);
    await transaction.query(sql.unsafe`select ${table(bank, 'record_move')}(false)`);
    return transaction.one(sql.type(Restored)`
      update ${locations} set may_send = ${confirmedBy !== null}, confirmed_by = ${confirmedBy}
      where id_floor = (select max(id_floor) from ${locations})
      returning ${bank.name}::text as bank, id_floor as ids_above, may_send as sends`);
  });
}

/** A copy that has nothing to send needs no confirming. */
export async function readRestoreWarnings(session: Session, bank: Bank): Promise<Warning[]> {
  const isWaiting =
    !bank.inert &&
    (await session.exists(sql.unsafe`
      select where not ${maySend(bank)} and (
        exists (select from ${table(bank, 'outbox')} where state in ('queued', 'sending'))
        or exists (select from ${table(bank, 'subscriptions')} where cursor is not null))`));
  if (!isWaiting) return [];
  return [
    {
      code: 'restore_unconfirmed',
      message: 'This database was restored or copied, so its messages are not being sent.',
      next: 'If it is now the bank, and the original has stopped, run daybook restored --confirm.',
    },
  ];
}
