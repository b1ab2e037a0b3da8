/** Rows added to the feed of a bank that already exists. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { ScenarioRow } from '../../core/blueprint.js';
import { ordinalOf } from '../../core/ordinal.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { column } from '../../postgres/driver/columns.js';
import type { Transaction } from '../../postgres/driver/pool.js';
import { stage } from '../../postgres/events/staged-rows.js';
import { inChunks } from '../../scenario/sources.js';

/**
 * Their serials go on from the kind's last, so a bank run in stages has the roots of one run straight through. Returns
 * the serial of the last of them.
 */
export async function stageMore(
  transaction: Transaction,
  bank: Bank,
  rows: Iterable<ScenarioRow>,
): Promise<number> {
  let serial: number | undefined;
  for (const chunk of inChunks(rows)) {
    serial ??= (await lastSerial(transaction, bank, (chunk[0] as ScenarioRow).kind)) + 1;
    await stage(transaction, bank, chunk, serial);
    serial += chunk.length;
  }
  return (serial ?? 1) - 1;
}

/** A fork's feed lacks the rows that ran before it, though it may carry their roots. */
function lastSerial(transaction: Transaction, bank: Bank, kind: ScenarioRow['kind']): Promise<number> {
  return transaction.oneFirst(sql.type(z.object({ serial: column.number }))`
    select coalesce(greatest(
      (select max(ordinal) - ${ordinalOf(kind)}::int8 from ${table(bank, 'feed')} where kind = ${kind}),
      (select max(split_part(source, ':', 2)::int8) from ${table(bank, 'events')}
        where ${bank.inert} and source like ${`${kind}:%`})), 0) as serial`);
}
