/** What gates and the outbox add to a bank's health. Each is read from the record, so it outlives any restart. */

import { sql } from 'slonik';
import { z } from 'zod';
import { table, type Bank } from '../bank/bank.js';
import type { Warning } from '../bank/warning.js';
import { column } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { listDisabled } from '../gates/endpoint-pauses.js';

const DOUBTS_LISTED = 100;

export async function readGateWarnings(session: Session, bank: Bank): Promise<Warning[]> {
  return [
    ...(await readDoubts(session, bank)),
    ...(await listDisabled(session, bank)).map(disabledWarning),
    ...(await readUndelivered(session, bank)),
  ];
}

function disabledWarning(endpoint: string): Warning {
  return {
    code: 'delivery_failed',
    message: `The endpoint ${endpoint} answered 410 Gone, so nothing more is sent to it. Its messages stay queued.`,
    next: `Put its address right, then run daybook outbox enable ${endpoint}.`,
  };
}

async function readDoubts(session: Session, bank: Bank): Promise<Warning[]> {
  const doubts = await session.any(sql.type(z.object({ id: column.number, title: z.string() }))`
    select id, title from ${table(bank, 'gates')}
    where outcome = 'in_doubt' and acknowledged_by is null order by id limit ${DOUBTS_LISTED}`);
  return doubts.map(({ id, title }) => ({
    code: 'gate_in_doubt',
    message: `The outside call of gate ${id} (${title}) may or may not have been made. It will not be run again.`,
    next: `Ask the receiver, then run daybook gates acknowledge ${id}.`,
  }));
}

/** A gate in doubt speaks for its messages, until it is acknowledged and some turn out never to have been sent. */
async function readUndelivered(session: Session, bank: Bank): Promise<Warning[]> {
  const failures = await session.any(sql.type(z.object({ endpoint: z.string(), count: column.number }))`
    select endpoint, count(*) from ${table(bank, 'outbox')} m
    where state in ('failed', 'in_doubt') and (
      select true from ${table(bank, 'gates')} where id = m.gate_id and outcome = 'in_doubt' and m.handled_by is null
        and (acknowledged_by is null or m.state = 'in_doubt')) is null
    group by endpoint order by endpoint`);
  return failures.map(({ endpoint, count }) => ({
    code: 'delivery_failed',
    message: `Delivery to ${endpoint} has failed or is in doubt for ${count === 1 ? 'a message' : `${count} messages`}.`,
    next: 'daybook outbox list --state failed (or in_doubt) shows which. Then redeliver or discard each.',
  }));
}
