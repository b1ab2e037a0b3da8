/** Compares an outside statement with what the bank has booked to a ledger account. It only reads. */

import { sql } from 'slonik';
import { z } from 'zod';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { asDate, asTimestamp, column } from '../../postgres/driver/columns.js';
import { inSnapshot } from '../../postgres/driver/snapshot.js';
import { WORKED_OUT_AT_CLOSE } from '../../postgres/ledger/ledger-lines.js';
import { ledgerPostings } from '../../postgres/ledger/ledger-statement.js';
import type { OutsideLine } from '../../scenario/outside-statement.js';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { formatAmount, totalOf } from '../../values/money/amount.js';
import { match, type Booked } from './match.js';

export interface Break {
  readonly kind: 'differs' | 'only_in_statement' | 'only_in_bank';
  readonly day: string;
  readonly external_id: string | null;
  /** Each side's amount, positive for money that comes in. */
  readonly statement: string | null;
  readonly bank: string | null;
  readonly line: number | null;
  readonly cause_id: number | null;
  readonly account: string | null;
  readonly reference: string | null;
}

export interface Reconciliation {
  readonly ledger_account: string;
  readonly currency: string;
  readonly from: string;
  readonly to: string;
  readonly lines: number;
  /** The file's lines that are outside the days asked for. */
  readonly left_out: number;
  readonly matched_by_id: number;
  readonly matched_by_amount_and_day: number;
  readonly breaks: readonly Break[];
  readonly reconciled: boolean;
}

/** How long before the statement's first day a payment may have been booked, and still be found by its id. */
const SETTLEMENT_DAYS = 31;

const Row = z.object({
  cause: column.number,
  account: z.string(),
  bookedOn: column.day,
  valueDate: column.day,
  amount: z.bigint(),
  externalId: z.string().nullable(),
  returnedId: z.string().nullable(),
  reference: z.string().nullable(),
});

/** The postings of the period, and any near it that have one of the ids. A balance that was brought in moved no money. */
function readBooked(bank: Bank, name: string, from: Day, to: Day, ids: string[]): Promise<readonly Booked[]> {
  const payments = table(bank, 'payments');
  const period = sql.fragment`between ${asDate(from)} and ${asDate(to)}`;
  return inSnapshot(bank.database.pool, (snapshot) =>
    snapshot.any(sql.type(Row)`
      select cause, account, "bookedOn", "valueDate", amount, "externalId", "returnedId", reference from (
        select p.id, p.cause_id as cause, a.name as account, booked_on as "bookedOn", value_date as "valueDate", p.amount,
          paid.details ->> 'external_id' as "externalId", returned.details ->> 'external_id' as "returnedId", paid.reference
        from (select * from ${ledgerPostings(bank, name, Math.max(from - SETTLEMENT_DAYS, bank.start))}) p
          join ${table(bank, 'accounts')} a on a.id = p.account_id
          left join ${payments} paid on paid.cause_id = p.cause_id
          left join ${payments} returned on returned.cause_id = paid.reverses
        where not (p.step = 'open' and (a.opened < booked_on or p.at <= ${asTimestamp(bank.calendar.startOf(bank.founded))}))
      ) booked left join unnest(${sql.array(ids, 'text')}) quoted on quoted = coalesce("externalId", "returnedId")
      where "bookedOn" ${period} or "valueDate" ${period} or quoted is not null order by id`),
  );
}

/** The days default to those of the file's first and last lines. */
export async function reconcile(
  bank: Bank,
  name: string,
  file: readonly OutsideLine[],
  days: { readonly from?: Day | undefined; readonly to?: Day | undefined },
): Promise<Reconciliation> {
  if (WORKED_OUT_AT_CLOSE.includes(name))
    throw new InvalidInput(`${name} is worked out at each close, and has no payments to match`);
  const from = days.from ?? file.reduce((first, { day }) => Math.min(first, day), days.to ?? Infinity);
  const to = days.to ?? file.reduce((last, { day }) => Math.max(last, day), days.from ?? -Infinity);
  if (!Number.isFinite(from)) throw new InvalidInput('The statement has no lines, so give --from and --to');
  if (to < from) throw new InvalidInput('--to: is before --from');
  const lines = file.filter(({ day }) => day >= from && day <= to);
  const ids = new Set(lines.flatMap(({ externalId, reference }) => externalId ?? reference ?? []));
  const postings = await readBooked(bank, name, from, to, [...ids]);
  const found = match(lines, postings, ({ valueDate }) => valueDate >= from && valueDate <= to);
  const breaks = [
    ...found.differing.map((each) => breakOf(bank, each.lines, each.postings)),
    ...found.lines.map((line) => breakOf(bank, [line], [])),
    ...found.postings.map((posting) => breakOf(bank, [], [posting])),
  ];
  return {
    ledger_account: name,
    currency: bank.currency.code,
    from: formatDay(from),
    to: formatDay(to),
    lines: lines.length,
    left_out: file.length - lines.length,
    matched_by_id: found.byId,
    matched_by_amount_and_day: found.byAmountAndDay,
    breaks,
    reconciled: breaks.length === 0,
  };
}

function breakOf({ currency }: Bank, lines: readonly OutsideLine[], postings: readonly Booked[]): Break {
  const [[line], [posting]] = [lines, postings];
  return {
    kind: line && posting ? 'differs' : line ? 'only_in_statement' : 'only_in_bank',
    day: formatDay(line?.day ?? posting?.valueDate ?? 0),
    external_id: line?.externalId ?? posting?.externalId ?? posting?.returnedId ?? null,
    statement: line ? formatAmount(totalOf(lines), currency) : null,
    bank: posting ? formatAmount(totalOf(postings), currency) : null,
    line: line?.line ?? null,
    cause_id: posting?.cause ?? null,
    account: posting?.account ?? null,
    reference: line?.reference ?? posting?.reference ?? null,
  };
}
