/** What has happened to an account since a kept position, for a value date. It is read under the bank's lock. */

import { sql } from 'slonik';
import { z } from 'zod';
import { LEDGER, ownerOf } from '../../core/runner/effects.js';
import { historyAsked, type History, type PastAct, type PastPosting } from '../../core/history.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { table, type Bank } from '../bank/bank.js';
import { asDate, asTimestamp, column, millisecondsOf } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { keptFrom } from './kept-positions.js';

const Start = z.object({
  id: z.number(),
  cause: column.number,
  first_day: column.day,
  accrued_in: column.bigint,
  opened_at: column.instant.nullable(),
  approved_at: column.instant.nullable(),
  forked_at: column.instant.nullable(),
  source: z.string().nullable(),
  day: column.day.nullable(),
  balance: column.bigint.nullable(),
  accrued: column.bigint.nullable(),
  arrears: column.bigint.nullable(),
  state: z.string().nullable(),
});

type Start = z.infer<typeof Start>;

export async function readHistory(session: Session, bank: Bank, key: string): Promise<History | null> {
  const { day, name } = historyAsked(key);
  const columns = sql.fragment`day, balance, accrued, arrears, state`;
  const row = await session.maybeOne(sql.type(Start)`
    select a.id, cause_id as cause, first_day, accrued_in, e.at as opened_at, source, ${columns},
      (select max(at) from ${table(bank, 'announcements')}
        where account = ${name} and type = 'account.status_changed' and data ->> 'before' = 'pending') as approved_at,
      (select at from ${table(bank, 'events')} where kind = 'fork' order by id desc limit 1) as forked_at
    from ${table(bank, 'accounts')} a left join ${table(bank, 'events')} e on e.id = cause_id and kind <> 'fork'
      left join lateral (
        select ${columns} from ${table(bank, 'positions')}
        where day = ${asDate(day - 1)} and account_id = a.id and day >= ${keptFrom(bank)}
        union all
        select ${columns} from ${table(bank, 'month_end_positions')}
        where day = date_trunc('month', ${asDate(day)})::date - 1 and account_id = a.id
        order by day desc limit 1
      ) p on true
    where name = ${name}`);
  // A fork may have part of the day that it began on. A projection has none of it, and the two must agree.
  if (!row || (row.forked_at !== null && day <= bank.calendar.dayOf(row.forked_at))) return null;
  const start = startOf(bank, row);
  if (!start) return null;
  const from = 'day' in start ? start.day + 1 : row.first_day;
  const postings = await readPostings(session, bank, row, name, from);
  const parked = 'day' in start ? await readParked(session, bank, row, name, from, postings) : [];
  const acts = await readActs(session, bank, name, from);
  return { start, parked, postings, acts, approvedAt: row.approved_at ?? undefined };
}

const Act = z.object({ cause: column.number, at: column.instant, kind: z.string(), data: z.string() });

function readActs(session: Session, bank: Bank, name: string, from: Day): Promise<readonly PastAct[]> {
  return session.any(sql.type(Act)`
    select id as cause, at, kind, data::text from ${table(bank, 'events')}
    where account = ${name} and kind in ('action', 'link') and at >= ${asTimestamp(bank.calendar.startOf(from))}
    order by id`);
}

/** A fork has neither the openings nor the positions from before its start. */
function startOf({ start, calendar, inert }: Bank, row: Start): History['start'] | null {
  const { day, balance, accrued, arrears, state, cause, first_day, opened_at, source } = row;
  if (day !== null)
    return { day, balance: balance ?? 0n, accrued: accrued ?? 0n, arrears: arrears ?? 0n, state };
  if (first_day < start || (inert && opened_at === null)) return null;
  const at = Math.max(opened_at ?? -Infinity, calendar.startOf(first_day));
  return { cause, at, accrued: row.accrued_in, isFromScenario: source?.startsWith('opening:') ?? false };
}

type Line = [
  number,
  number,
  Instant,
  Day,
  string,
  string,
  string,
  string | null,
  boolean,
  boolean,
  ...OfPayment,
];
type OfPayment = [type: string | null, reference: string | null, reverses: number | null];

/** As one value, since the driver's rows would take longer than both runs of the account. */
async function readPostings(
  session: Session,
  bank: Bank,
  { id, cause }: Start,
  name: string,
  from: Day,
): Promise<PastPosting[]> {
  const [events, payments, accounts] = [
    table(bank, 'events'),
    table(bank, 'payments'),
    table(bank, 'accounts'),
  ];
  const text = await session.oneFirst(sql.type(z.object({ lines: z.string().nullable() }))`
    select json_agg(json_build_array(cause_id, event_id, ${millisecondsOf(sql.fragment`at`)}, value_date - date '1970-01-01',
      step, amount::text, ledger_account,
      case when other is not null then (select name from ${accounts} where id = other) end,
      is_by_rules, id is null, details ->> 'type', reference, reverses) order by id, cause_id)::text as lines
    from (
      select p.id, p.cause_id, event_id, case when is_by_rules then e.at else p.at end as at, value_date, p.step, p.amount,
        ledger_account, counterparty_id as other, coalesce(is_by_rules, false) as is_by_rules, details, reference, reverses
      from ${table(bank, 'postings')} p left join lateral (
        select at, swept, (event_id = ${cause} and kind <> 'reversal')
          or (kind in ('continuation', 'setting', 'action', 'link') and account = ${name} and workflow is null) as is_by_rules
        from ${events} where id = event_id and p.step <> 'payment' offset 0
      ) e on true left join lateral (
        select details, reference, reverses from ${payments} where cause_id = p.cause_id offset 0
      ) paid on true
      where account_id = ${id} and booked_on >= ${asDate(from)} and accrual is null and swept is not true
        and p.id > coalesce((select id from ${table(bank, 'postings_before')} where day = ${asDate(from)}), 0)
      union all
      select null, cause_id, cause_id, at, timezone(${bank.calendar.timeZone}, at)::date, 'payment', -amount,
        coalesce(details ->> 'to_ledger', ${LEDGER.cash}), payee_id, false, details, reference, null
      from ${payments}, lateral (select at from ${events} where id = cause_id offset 0) root
      where deferred and payer_id = ${id} and at >= ${asTimestamp(bank.calendar.startOf(from))}
    ) lines`);
  return (JSON.parse(text ?? '[]') as Line[]).map(postingOf);
}

function postingOf(line: Line): PastPosting {
  const [cause, event, at, valueDate, step, amount, ledgerAccount, counterparty, ...rest] = line;
  const [isByRules, isDeferred, type, reference, reverses] = rest;
  return {
    cause,
    event,
    at,
    valueDate,
    step,
    amount: BigInt(amount),
    ledgerAccount,
    counterparty,
    isByRules,
    isDeferred,
    type,
    reference,
    reverses,
  };
}

const Parked = z.object({
  root_id: column.number,
  at: column.instant,
  ordinal: column.number,
  step: z.string(),
  data: z.string().nullable(),
  depth: z.number(),
  workflow: z.null(),
});

/** Finished continuations have no index by account, so they are found under the roots that have touched it. */
async function readParked(
  session: Session,
  bank: Bank,
  { id, cause }: Start,
  name: string,
  from: Day,
  postings: readonly PastPosting[],
): Promise<History['parked']> {
  const [events, start] = [table(bank, 'events'), asTimestamp(bank.calendar.startOf(from))];
  const roots = [cause, ...postings.filter(({ isByRules }) => isByRules).map((each) => each.cause)];
  const rows = await session.any(sql.type(Parked)`
    select e.root_id, at, ordinal, step, data::text, depth, workflow from (
      select unnest(${sql.array(roots, 'int8')}) as root
      union select cause_id from ${table(bank, 'payments')} where deferred and payer_id = ${id}
      union select cause_id from ${table(bank, 'corrections')} where account_id = ${id}
      union select cause_id from ${table(bank, 'postings')} where account_id = ${id} and booked_on >= ${asDate(from)} and event_id <> cause_id
      union select root_id from ${events} where account = ${name} and parent_id is not null and status in ('pending', 'waiting')
    ) roots, lateral (
      select * from ${events} where root_id = root and account = ${name} and parent_id is not null offset 0
    ) e
    where kind = 'continuation' and workflow is null and status <> 'cancelled' and at >= ${start}
      and not exists (select from ${events} parent where parent.id = e.parent_id and parent.at >= ${start} and parent.kind <> 'fork')`);
  return rows.filter((row) => ownerOf(row, row.root_id) === null);
}
