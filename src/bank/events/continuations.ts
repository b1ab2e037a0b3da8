/** Continuations as rows: parked, read back when due, and cancelled. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Instant } from '../../calendar/day.js';
import { arrayOf, asTimestamp, column, insertRows, type Columns, type Write } from '../../db/columns.js';
import type { Session } from '../../db/pool.js';
import type { Json } from '../../rules/json.js';
import { table, type Bank } from '../bank.js';
import { cancels, ownerOf, type Cancellation, type Effects, type Parked } from '../runner/effects.js';

export interface ParkedRow extends Parked {
  readonly status: 'pending' | 'waiting' | 'cancelled';
}

export const PARKED_COLUMNS: Columns<ParkedRow> = {
  account: ['text', (row) => row.account],
  at: ['instant', (row) => row.at],
  ordinal: ['int8', (row) => row.ordinal],
  step: ['text', (row) => row.step],
  data: ['json', (row) => row.data],
  depth: ['int2', (row) => row.depth],
  status: ['text', (row) => row.status],
};

/** The continuations to store. One that a later intent cancelled is stored as cancelled. */
export function parkedRows({ parked, cancellations }: Effects): ParkedRow[] {
  const byAccount = new Map<string, Cancellation[]>();
  for (const each of cancellations)
    byAccount.set(each.account, [...(byAccount.get(each.account) ?? []), each]);
  return parked.map((row, index) => {
    const later = byAccount
      .get(row.account)
      ?.some((each) => index < each.parkedBefore && cancels(each, row.step, ownerOf(row)));
    return { ...row, status: later ? 'cancelled' : row.at === null ? 'waiting' : 'pending' };
  });
}

export function insertContinuations(bank: Bank, rows: readonly ParkedRow[]): Write | null {
  if (rows.length === 0) return null;
  return sql.fragment`insert into ${table(bank, 'events')} ${insertRows(rows, {
    ...PARKED_COLUMNS,
    kind: ['text', () => 'continuation'],
    raised_by: ['text', () => 'rules'],
    workflow: ['text', (row) => row.workflow],
    root_id: ['int8', (row) => row.occasion.cause],
    parent_id: ['int8', (row) => row.occasion.event],
  })}`;
}

/** Cancels stored continuations, and returns the roots that they were under. */
export function cancelContinuations(
  session: Session,
  bank: Bank,
  cancellations: readonly Cancellation[],
): Promise<readonly number[]> {
  const accounts = cancellations.map(({ account }) => account);
  const steps = cancellations.map(({ step }) => step);
  return session.anyFirst(sql.type(z.object({ root: column.number }))`
    select unnest(${table(bank, 'cancel_continuations')}(${arrayOf('text', accounts)}, ${arrayOf('text', steps)})) as root`);
}

const DueEvent = z.object({
  id: column.number,
  root_id: column.number,
  kind: z.enum(['continuation', 'setting', 'deadline']),
  at: column.instant,
  ordinal: column.number,
  account: z.string(),
  step: z.string().nullable(),
  data: z.custom<Json>(),
  depth: z.number(),
  workflow: z.string().nullable(),
});

/** A pending event that the sequence runs: a continuation, or a setting for one account. */
export type DueEvent = z.infer<typeof DueEvent>;

/** In the order that they run, leaving out blocked accounts. Root ids are given out by one writer. */
export function readDueEvents(
  session: Session,
  bank: Bank,
  by: Instant,
  limit: number,
): Promise<readonly DueEvent[]> {
  return session.any(sql.type(DueEvent)`
    select id, root_id, kind, at, ordinal, account, step, data, depth, workflow
    from ${table(bank, 'events')} e
    where ${isRunnable(bank)} and at <= ${asTimestamp(by)}
    order by at, ordinal, account, root_id, step
    limit ${limit}`);
}

/** Of an event `e`: the sequence may run it when its instant comes. */
export function isRunnable(bank: Bank): ReturnType<typeof sql.fragment> {
  return sql.fragment`e.status = 'pending' and not e.swept
    and coalesce((select false from ${table(bank, 'blocks')} where account = e.account), true)`;
}
