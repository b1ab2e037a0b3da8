/** Events, and what each brought about. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { formatAmount } from '../../values/money/amount.js';
import { formatRate } from '../../values/money/rate.js';
import { shown, shownInstant } from '../../values/shown.js';
import { Approval, approvalOf } from '../events/approval.js';
import { table, type Bank } from '../bank/bank.js';
import { column } from '../driver/columns.js';
import { pageOf, type Page, type Paging } from '../bank/page.js';
import { PaymentView, readPayment } from '../ledger/payment-views.js';
import { PostingView, readPostings } from '../ledger/posting-views.js';

/** How many of a cascade's postings, continuations and settings are listed. The totals count them all. */
const LISTED = 100;

export const AnswerView = z
  .object({
    outcome: z.enum(['approved', 'rejected', 'answered', 'expired']),
    by: z.string(),
    value: z.unknown(),
  })
  .meta({ id: 'Answer', description: "A human step's" });

export const EventView = z
  .object({
    id: shown.id,
    kind: z.string(),
    at: shown.instant.nullable().describe('Null while it waits on a person'),
    parent_id: shown.id.nullable(),
    root_id: shown.id,
    status: z.enum(['pending', 'waiting', 'done', 'cancelled', 'failed']),
    raised_by: z.string(),
    approval: Approval.optional(),
    account: z.string().nullable(),
    step: z.string().nullable(),
    data: z.unknown(),
    workflow: z.string().nullable().describe('For an instance and its steps'),
    answer: AnswerView.nullable(),
  })
  .meta({ id: 'Event' });

export type EventView = z.infer<typeof EventView>;

const PostingTotal = z.object({
  product: z.string(),
  step: z.string(),
  count: z.int(),
  amount: shown.amount,
});
const ContinuationTotal = z.object({ step: z.string(), status: EventView.shape.status, count: z.int() });
const Publication = z.object({ series: z.string(), rate: shown.rate });
const Setting = z.object({ scope: z.string(), subject: z.string(), key: z.string(), value: z.unknown() });

export const Cascade = EventView.extend({
  payment: PaymentView.nullable(),
  publication: Publication.nullable(),
  settings: z.array(Setting),
  postings: z.array(PostingView).describe(`At most ${LISTED}`),
  continuations: z.array(EventView).describe(`At most ${LISTED}`),
  totals: z.object({ postings: z.array(PostingTotal), continuations: z.array(ContinuationTotal) }),
}).meta({ id: 'Cascade' });

export type Cascade = z.infer<typeof Cascade>;

const Row = EventView.extend({
  id: column.number,
  at: column.instant.nullable(),
  parent_id: column.number.nullable(),
  root_id: column.number,
  approval: Approval.nullable(),
});

export interface EventFilter extends Paging {
  readonly kind?: string | undefined;
}

/** The newest first. */
export async function listEvents(bank: Bank, filter: EventFilter): Promise<Page<EventView>> {
  const { kind, limit, after = Number.MAX_SAFE_INTEGER } = filter;
  const choice =
    kind === undefined
      ? sql.fragment`where id < ${after} order by id desc limit ${limit + 1}`
      : sql.fragment`where id = any (array(${idsOfKind(bank, kind, after)} limit ${limit + 1})) order by id desc`;
  return pageOf(await selectEvents(bank, choice), limit, ({ id }) => id);
}

/** Payments are left out of the index by kind, which would slow them; they have a table of their own. */
function idsOfKind(bank: Bank, kind: string, below: number): FragmentSqlToken {
  return kind === 'payment'
    ? sql.fragment`select cause_id from ${table(bank, 'payments')}
        where cause_id < ${below} and reverses is null order by cause_id desc`
    : sql.fragment`select id from ${table(bank, 'events')}
        where kind <> 'payment' and kind >= ${kind} and (kind, id) < (${kind}, ${below})
        order by kind desc, id desc`;
}

/** A root with everything under it; or a continuation, with what it did itself. The totals stop at `counted` rows. */
export async function readCascade(bank: Bank, id: number, counted?: number): Promise<Cascade | undefined> {
  const [event] = await selectEvents(bank, sql.fragment`where id = ${id}`);
  if (!event) return undefined;
  const isRoot = event.parent_id === null;
  const posted = sql.fragment`where cause_id = ${event.root_id} and (${isRoot} or event_id = ${id})`;
  const parked = sql.fragment`where root_id = ${event.root_id} and parent_id is not null
    and (${isRoot} or parent_id = ${id})`;
  const continuations = await selectEvents(
    bank,
    sql.fragment`${parked} order by account, step limit ${LISTED}`,
  );
  const first = (where: FragmentSqlToken, account: FragmentSqlToken): FragmentSqlToken =>
    counted === undefined ? where : sql.fragment`${where} order by ${account}, step limit ${counted}`;
  return {
    ...event,
    payment: (await readPayment(bank, id)) ?? null,
    ...(await readDecisions(bank, id)),
    postings: await readPostings(bank, sql.fragment`${posted} order by account_id, step limit ${LISTED}`),
    continuations: continuations.sort((a, b) => a.id - b.id),
    totals: await readTotals(
      bank,
      first(posted, sql.fragment`account_id`),
      first(parked, sql.fragment`account`),
    ),
  };
}

/** An event, then each that led to it, ending with its root. A long chain keeps its start and its root. */
export async function readLineage(bank: Bank, id: number, longest: number): Promise<EventView[]> {
  const events = table(bank, 'events');
  return selectEvents(
    bank,
    sql.fragment`where id = any (array(
      with recursive up (id, place) as (
        select ${id}::int8, 1
        union all
        select (select parent_id from ${events} where id = up.id), place + 1 from up where place < ${longest - 1}
      )
      select id from up union select root_id from ${events} where id = ${id})) order by id desc`,
  );
}

async function readDecisions(bank: Bank, id: number): Promise<Pick<Cascade, 'publication' | 'settings'>> {
  const { pool } = bank.database;
  const publication = await pool.maybeOne(
    sql.type(Publication.extend({ rate: z.bigint().transform(formatRate) }))`
      select series, rate from ${table(bank, 'publications')} where cause_id = ${id}`,
  );
  const settings = await pool.any(sql.type(Setting)`
    select scope, subject, key, value
    from (select * from ${table(bank, 'settings')} where cause_id = ${id} offset 0) s order by id limit ${LISTED}`);
  return { publication, settings: [...settings] };
}

/** Numbered steps count together, so that a book of loans is a line and not a line for each month. */
async function readTotals(
  bank: Bank,
  posted: FragmentSqlToken,
  parked: FragmentSqlToken,
): Promise<Cascade['totals']> {
  const { pool } = bank.database;
  const amount = column.bigint.transform((sum) => formatAmount(sum, bank.currency));
  const postings = await pool.any(sql.type(PostingTotal.extend({ count: column.number, amount }))`
    select product, split_part(step, '.', 1) as step, count(*), sum(amount) as amount
    from (select product, step, amount from ${table(bank, 'postings')} ${posted}) p group by 1, 2 order by 1, 2`);
  const continuations = await pool.any(sql.type(ContinuationTotal.extend({ count: column.number }))`
    select split_part(step, '.', 1) as step, status, count(*)
    from (select step, status from ${table(bank, 'events')} ${parked}) e group by 1, 2 order by 1, 2`);
  return { postings: [...postings], continuations: [...continuations] };
}

/** `choice` is what follows `from events`. */
export async function selectEvents(bank: Bank, choice: FragmentSqlToken): Promise<EventView[]> {
  const rows = await bank.database.pool.any(sql.type(Row)`
    select id, kind, at, parent_id, root_id, raised_by, account, step, data, workflow, answer,
      coalesce((select 'failed' from ${table(bank, 'refusals')} where payment_id = id), status) as status,
      ${approvalOf(bank)} as approval
    from ${table(bank, 'events')} ${choice}`);
  return rows.map(({ approval, ...row }) => ({
    ...row,
    ...(approval && { approval }),
    at: shownInstant(row.at),
  }));
}
