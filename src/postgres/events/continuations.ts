/** Continuations as rows: parked, read back when due, and cancelled. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { BatchChanges } from '../../core/batch/changes.js';
import type { Rolling } from '../../core/orders/order.js';
import type { DueEvent } from '../../core/record.js';
import type { Parked } from '../../core/runner/effects.js';
import { isOwnStep, type Cancellation } from '../../core/runner/effects.js';
import { ROLLED } from '../../rules/rolling.js';
import type { Answer } from '../../rules/workflow.js';
import type { Instant } from '../../values/calendar/day.js';
import type { Json } from '../../values/json.js';
import { table, type Bank } from '../bank/bank.js';
import {
  arrayOf,
  asTimestamp,
  column,
  insertRows,
  selectRows,
  type Columns,
  type Write,
} from '../driver/columns.js';
import type { Session } from '../driver/pool.js';

export const PARKED_COLUMNS: Columns<Parked> = {
  account: ['text', (row) => row.account],
  at: ['instant', (row) => row.at],
  ordinal: ['int8', (row) => row.ordinal],
  step: ['text', (row) => row.step],
  data: ['json', (row) => row.data],
  depth: ['int2', (row) => row.depth],
  status: ['text', (row) => row.status],
};

export function insertContinuations(bank: Bank, rows: readonly Parked[]): Write | null {
  if (rows.length === 0) return null;
  return sql.fragment`insert into ${table(bank, 'events')} ${insertRows(rows, {
    ...PARKED_COLUMNS,
    kind: ['text', () => 'continuation'],
    raised_by: ['text', () => 'rules'],
    workflow: ['text', (row) => row.workflow],
    waiting_on: ['text', ({ question }) => question?.person ?? question?.role ?? null],
    root_id: ['int8', (row) => row.context.cause],
    parent_id: ['int8', (row) => row.context.event],
  })}`;
}

export function postponeContinuations(bank: Bank, postponed: BatchChanges['postponed']): Write | null {
  if (postponed.length === 0) return null;
  const rows = selectRows(postponed, {
    id: ['int8', ({ event }) => event.id],
    at: ['instant', ({ at }) => at],
  });
  return sql.fragment`
    update ${table(bank, 'events')} parked set at = later.at from (${rows}) later
    where parked.id = later.id and parked.id = any (${arrayOf(
      'int8',
      postponed.map(({ event }) => event.id),
    )})`;
}

/** Cancels stored continuations, and returns the roots that they were under. */
export async function cancelContinuations(
  session: Session,
  bank: Bank,
  cancellations: readonly Cancellation[],
): Promise<readonly number[]> {
  const ofProducts = cancellations.filter(({ instance }) => instance === null);
  const ofWorkflows = cancellations.filter(
    ({ instance, step }) => !isOwnStep(step) && (instance !== null || step === null),
  );
  const own = cancellations.filter(({ step }) => isOwnStep(step));
  return [
    ...(await cancelForProducts(session, bank, ofProducts)),
    ...(await cancelSteps(session, bank, ofWorkflows)),
    ...(await cancelOwnSteps(session, bank, own)),
  ];
}

/** A hold's or an order's are found by their root, since a busy account has many parked. */
async function cancelOwnSteps(
  session: Session,
  bank: Bank,
  cancellations: readonly Cancellation[],
): Promise<readonly number[]> {
  if (cancellations.length === 0) return [];
  const wanted = selectRows(cancellations, {
    step: ['text', (each) => each.step],
    root: ['int8', (each) => each.instance],
  });
  const match = sql.fragment`
    root_id = wanted.root and root_id <> id
    and starts_with(step || '.', wanted.step || '.')`;
  return cancelMatching(session, bank, wanted, match);
}

/** An instance cancels only its own steps. A closing cancels those of every instance on the account. */
async function cancelSteps(
  session: Session,
  bank: Bank,
  cancellations: readonly Cancellation[],
): Promise<readonly number[]> {
  if (cancellations.length === 0) return [];
  const wanted = selectRows(cancellations, {
    account: ['text', (each) => each.account],
    step: ['text', (each) => each.step],
    instance: ['int8', (each) => each.instance],
  });
  const match = sql.fragment`
    account = wanted.account and parent_id is not null
    and workflow is not null and root_id = coalesce(wanted.instance, root_id)
    and (wanted.step is null or step = wanted.step or starts_with(step, wanted.step || '.'))`;
  return cancelMatching(session, bank, wanted, match);
}

/** Cancels the unfinished events that match a row of `wanted`, and gives the root of each. */
function cancelMatching(
  session: Session,
  bank: Bank,
  wanted: FragmentSqlToken,
  match: FragmentSqlToken,
): Promise<readonly number[]> {
  return session.anyFirst(sql.type(z.object({ root_id: column.number }))`
    update ${table(bank, 'events')} set status = 'cancelled', done_at = now()
    where id = any (array(
      select parked.id from (${wanted}) wanted, lateral (
        select id from ${table(bank, 'events')} where status in ('pending', 'waiting') and ${match} offset 0
      ) parked))
    returning root_id`);
}

async function cancelForProducts(
  session: Session,
  bank: Bank,
  cancellations: readonly Cancellation[],
): Promise<readonly number[]> {
  if (cancellations.length === 0) return [];
  const accounts = cancellations.map(({ account }) => account);
  const steps = cancellations.map(({ step }) => step);
  return session.anyFirst(sql.type(z.object({ root: column.number }))`
    select unnest(${table(bank, 'cancel_continuations')}(${arrayOf('text', accounts)}, ${arrayOf('text', steps)})) as root`);
}

const DueRow = z.object({
  id: column.number,
  root_id: column.number,
  kind: z.enum(['continuation', 'setting', 'deadline', 'staff']),
  at: column.instant,
  ordinal: column.number,
  account: z.string(),
  step: z.string().nullable(),
  data: z.custom<Json>(),
  depth: z.number(),
  workflow: z.string().nullable(),
  answer: z.custom<Answer | null>(),
});

/** In the order that they run, leaving out blocked accounts. Root ids are given out by one writer. */
export function readDueEvents(
  session: Session,
  bank: Bank,
  by: Instant,
  limit: number,
): Promise<readonly DueEvent[]> {
  return session.any(sql.type(DueRow)`
    select id, root_id, kind, at, ordinal, account, step, data, depth, workflow, answer
    from ${table(bank, 'events')} e
    where ${isRunnable(bank)} and at <= ${asTimestamp(by)}
    order by at, ordinal, account, root_id, step
    limit ${limit}`);
}

/** Those that roll to a business day, and are due at any of these instants, which have spaces between. */
export async function readRolling(session: Session, bank: Bank, instants: string): Promise<Rolling[]> {
  const wanted = selectRows(instants.split(' '), { at: ['instant', Number] });
  const rows = await session.any(sql.type(z.object({ id: column.number, data: z.custom<Json>() }))`
    select id, data from (${wanted}) wanted, lateral (
      select id, data from ${table(bank, 'events')}
      where status = 'pending' and not swept and at = wanted.at and strpos(data::text, ${ROLLED}) > 0 offset 0
    ) e`);
  return rows.map(({ id, data }) => ({ event: { id }, data }));
}

/** Of an event `e`: the sequence may run it when its instant comes. */
export function isRunnable(bank: Bank): ReturnType<typeof sql.fragment> {
  return sql.fragment`e.status = 'pending' and not e.swept
    and coalesce((select false from ${table(bank, 'blocks')} where account = e.account), true)`;
}
