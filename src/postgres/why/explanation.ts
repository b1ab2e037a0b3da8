/** Why a posting was made: its arithmetic, the rates behind it, and the events that led to it. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { formatAccrual, interestOn, YEAR } from '../../values/money/accrual.js';
import { formatAmount } from '../../values/money/amount.js';
import { formatRate } from '../../values/money/rate.js';
import type { PostingId } from '../../values/posting-id.js';
import { shown } from '../../values/shown.js';
import { idOfAccount } from '../accounts/read.js';
import { Approval, approvalOf } from '../events/approval.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, asDate, column } from '../driver/columns.js';
import { EventView, readLineage } from '../history/events.js';
import { CorrectionView, readCorrection } from '../ledger/corrections.js';
import { PaymentView, readPayment } from '../ledger/payment-views.js';
import { PostingView, readPostings } from '../ledger/posting-views.js';
import { LinkView, linkView } from '../parameters/product-views.js';
import { reasonsOf, type Reason } from './rates.js';
import { readRuns, unexplained, type Run } from './runs.js';
import { readSubject, type Explained, type Subject } from './subject.js';

/** A loan's last instalment follows from hundreds before it, which say nothing more. */
export const LONGEST_LINEAGE = 4;

const Interest = z.object({
  accrual: shown.amount.describe('Before rounding, to six decimals'),
  rounding: z.string(),
  brought_forward: shown.amount.describe('The part that accrued before the runs, or came with the account'),
  pruned_before: shown.day
    .nullable()
    .describe('Earlier days have no runs, and are in what is brought forward'),
  runs: z.array(
    z.object({
      from: shown.day,
      to: shown.day,
      days: z.int(),
      balance: shown.amount,
      rate: shown.rate,
      day_count: z.string(),
      counted_days: z.int().describe('As the day count has them'),
      year_days: z.int(),
      bands: z
        .array(z.object({ balance: shown.amount, rate: shown.rate, interest: shown.amount }))
        .optional()
        .describe("Where parts of the balance earned different rates, and the run's own is their blend"),
      interest: shown.amount,
    }),
  ),
});

const RateChain = z.object({
  rate: shown.rate,
  days: z
    .array(z.object({ from: shown.day, to: shown.day }))
    .describe('Those that earned it for this reason'),
  chain: z
    .array(LinkView.extend({ raised_by: z.string().nullable(), approval: Approval.optional() }))
    .describe('Back to what decided it'),
});

export const Explanation = PostingView.extend({
  rules: z.string(),
  basis: z.record(z.string(), z.unknown()).nullable().describe('The values that its rule recorded'),
  interest: Interest.nullable(),
  correction: CorrectionView.optional(),
  rates: z.array(RateChain),
  payment: PaymentView.nullable(),
  causes: z.array(EventView).describe(`The event that posted, its nearest parents, and last its root`),
}).meta({ id: 'Explanation' });

export type Explanation = z.infer<typeof Explanation>;

const Recorded = Explanation.pick({ rules: true, basis: true }).extend({
  id: column.number,
  event_id: column.number,
  at: column.instant,
  booked_on: column.day,
  accrual: column.bigint.nullable(),
  rounding: z.string().nullable(),
  rate: z.bigint().nullable(),
});

export type Recorded = z.infer<typeof Recorded>;

export interface Narrowing {
  readonly posting?: PostingId | undefined;
  /** Value dates, both included. */
  readonly from?: Day | undefined;
  readonly to?: Day | undefined;
  readonly limit: number;
}

export interface Explanations {
  readonly account: string;
  readonly currency: string;
  /** The latest, in posting order. */
  readonly postings: readonly Explanation[];
  /** Earlier ones were left out by the limit. */
  readonly more: boolean;
}

export async function explainPosting(bank: Bank, id: PostingId): Promise<Explanation | undefined> {
  const subject = await readSubject(
    bank,
    sql.fragment`id = (select account_id from ${table(bank, 'postings')} where id = ${numberOf(bank, id)})`,
  );
  return subject && (await explainAll(subject, { posting: id, limit: 1 })).postings[0];
}

export async function explainAccount(
  bank: Bank,
  name: string,
  narrowing: Narrowing,
): Promise<Explanations | undefined> {
  const subject = await readSubject(bank, sql.fragment`name = ${name}`);
  return subject && explainAll(subject, narrowing);
}

function numberOf(bank: Bank, id: PostingId): FragmentSqlToken {
  if (typeof id === 'number') return sql.fragment`${id}`;
  return sql.fragment`(
    select id from ${table(bank, 'postings')}
    where account_id = ${idOfAccount(bank, id.account)}
    order by id offset ${id.place - 1} limit 1)`;
}

async function explainAll(subject: Subject, { posting, from, to, limit }: Narrowing): Promise<Explanations> {
  const { bank, id } = subject;
  const conditions = [
    // As a range on the pair, one posting would cost a scan of all the account's earlier ones.
    posting === undefined
      ? sql.fragment`(account_id, id) >= (${id}, 0) and (account_id, id) <= (${id}, ${Number.MAX_SAFE_INTEGER}::int8)`
      : sql.fragment`account_id = ${id} and id = ${numberOf(bank, posting)}`,
    ...(from === undefined ? [] : [sql.fragment`value_date >= ${asDate(from)}`]),
    ...(to === undefined ? [] : [sql.fragment`value_date <= ${asDate(to)}`]),
  ];
  const found = await bank.database.pool.any(sql.type(Recorded)`
    select id, event_id, at, booked_on, rules, basis, accrual, rounding, rate from ${table(bank, 'postings')}
    where ${sql.join(conditions, sql.fragment` and `)} order by account_id desc, id desc limit ${limit + 1}`);
  const records = new Map(found.slice(0, limit).map((record) => [record.id, record]));
  const postings: Explanation[] = [];
  for (const view of await readPostings(
    bank,
    sql.fragment`where id = any (${arrayOf('int8', [...records.keys()])})`,
  )) {
    const record = records.get(view.id);
    if (record) postings.push(await explain(subject, view, record));
  }
  return { account: subject.name, currency: bank.currency.code, postings, more: found.length > limit };
}

async function explain(subject: Subject, view: PostingView, record: Recorded): Promise<Explanation> {
  const { bank } = subject;
  const { rules, basis } = record;
  const correction = await readCorrection(bank, subject.id, view.cause_id);
  // A correction is no sum of days' interest, but the difference between two.
  const accrual = correction ? null : record.accrual;
  const runs = accrual === null ? [] : await readRuns(subject, { ...record, accrual });
  return {
    ...view,
    rules,
    basis,
    interest: accrual === null ? null : interestOf(subject, { ...record, accrual }, runs),
    ...(correction && { correction }),
    rates: await readChains(subject, reasonsOf(subject, record, runs)),
    payment: (await readPayment(bank, view.cause_id)) ?? null,
    causes: await readLineage(bank, record.event_id, LONGEST_LINEAGE),
  };
}

export function interestOf(
  { bank: { currency }, prunedBefore }: Explained,
  record: Recorded & { accrual: bigint },
  runs: readonly Run[],
): z.infer<typeof Interest> {
  const isCut = prunedBefore !== null && (runs[0]?.from ?? record.booked_on) <= prunedBefore;
  return {
    pruned_before: isCut ? formatDay(prunedBefore) : null,
    accrual: formatAccrual(record.accrual, currency),
    rounding: record.rounding ?? '',
    brought_forward: formatAccrual(unexplained(record, runs), currency),
    runs: runs.map(({ from, to, balance, rate, dayCount, counted, yearDays, bands = [], interest }) => ({
      from: formatDay(from),
      to: formatDay(to),
      days: to - from + 1,
      balance: formatAmount(balance, currency),
      rate: formatRate(rate),
      day_count: dayCount,
      counted_days: counted,
      year_days: yearDays,
      ...(bands.length > 1 && {
        bands: bands.map((band) => ({
          balance: formatAmount(band.balance, currency),
          rate: formatRate(band.rate),
          interest: formatAccrual(
            interestOn(band.balance, band.rate, (YEAR / BigInt(yearDays)) * BigInt(counted)),
            currency,
          ),
        })),
      }),
      interest: formatAccrual(interest, currency),
    })),
  };
}

async function readChains(subject: Subject, chains: readonly Reason[]): Promise<Explanation['rates']> {
  if (chains.length === 0) return [];
  const causes = chains.flatMap(({ links }) => links.flatMap(({ cause }) => cause ?? []));
  const roots = await subject.bank.database.pool.any(sql.type(
    z.object({ id: column.number, raised_by: z.string(), approval: Approval.nullable() }),
  )`
    select id, raised_by, ${approvalOf(subject.bank)} as approval
    from ${table(subject.bank, 'events')} where id = any (${arrayOf('int8', causes)})`);
  const originOf = (cause: number | null): { raised_by: string | null; approval?: Approval } => {
    const { raised_by = null, approval } = roots.find(({ id }) => id === cause) ?? {};
    return { raised_by, ...(approval && { approval }) };
  };
  return chains.map(({ rate, days, links }) => ({
    rate,
    days,
    chain: links.map((link) => ({ ...linkView(link), ...originOf(link.cause) })),
  }));
}
