/** The staged rows: a scenario's publications, openings, payments and instances, waiting for their instants. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import {
  ordinalOfRow,
  type CommandRow,
  type InstanceRow,
  type OpeningRow,
  type PublicationRow,
  type ScenarioRow,
  type StagedRow,
} from '../../core/blueprint.js';
import { withoutName, type CustomerDetails } from '../../core/customers/customer.js';
import type { Point } from '../../rules/parameters/history.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { toJsonText, type Values } from '../../values/json.js';
import { table, type Bank } from '../bank/bank.js';
import { introduceCustomers } from '../customers/store.js';
import { asTimestamp, insertRows, millisecondsOf, packed, unpack } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';

/** An opening's other fields, in the `details` column. */
type OpeningFields = [
  product: string,
  opened: number,
  accrued: string,
  linked: string | null,
  customer: string | null,
  own: Values | null,
  topsUp?: true,
];

/**
 * Stages rows of one kind. `firstSerial` numbers the first, and the rest follow: at one instant they run in
 * that order, and the number is their root's source, so it must not be used twice for the kind.
 */
export async function stage(
  session: Session,
  bank: Bank,
  given: readonly ScenarioRow[],
  firstSerial: number,
): Promise<void> {
  if (given.length === 0) return;
  const customers: CustomerDetails[] = [];
  const introduce = (customer: CustomerDetails): void => void customers.push(customer);
  const rows = given.map((row) => withoutName(bank, row, introduce));
  await writeTogether(session, [
    introduceCustomers(bank, customers),
    sql.fragment`insert into ${table(bank, 'feed')} ${insertRows(rows, {
      at: ['instant', (row) => row.at],
      ordinal: ['int8', (row, index) => ordinalOfRow(row, firstSerial + index)],
      kind: ['text', (row) => row.kind],
      amount: ['int8', amountOf],
      generated: ['bool', (row) => 'generated' in row || 'topsUp' in row],
      subject: ['text', subjectOf],
      payee: ['text', (row) => (row.kind === 'payment' ? row.to : null)],
      reference: ['text', (row) => (row.kind === 'payment' ? row.reference : null)],
      details: ['json', detailsOf],
    })}`,
  ]);
}

function subjectOf(row: ScenarioRow): string | null {
  if (row.kind === 'payment') return row.from;
  return row.kind === 'publication' ? row.series : row.kind === 'command' ? row.command : row.account;
}

function detailsOf(row: ScenarioRow): string | null {
  if (row.kind === 'command') return JSON.stringify({ input: row.input, earlier: row.earlier });
  if (row.kind === 'instance') return JSON.stringify({ workflow: row.workflow, input: row.input });
  if (row.kind === 'publication' && row.raisedBy) return JSON.stringify({ raisedBy: row.raisedBy });
  return row.kind === 'opening' ? openingText(row) : null;
}

function amountOf(row: ScenarioRow): bigint {
  if (row.kind === 'instance' || row.kind === 'command') return 0n;
  return row.kind === 'payment' ? row.amount : row.kind === 'opening' ? row.balance : row.rate;
}

function openingText({ product, opened, accrued, linkedAccount, customer, own, topsUp }: OpeningRow): string {
  const fields: OpeningFields = [product, opened, String(accrued), linkedAccount, customer ?? null, own];
  return toJsonText(topsUp ? [...fields, topsUp] : fields);
}

/** The rows that have not run, in order; to be narrowed with `and`. */
export function stagedAhead(bank: Bank, after?: Point): FragmentSqlToken {
  const clock = table(bank, 'clock');
  const cursor = after
    ? sql.fragment`${asTimestamp(after.at)}, ${after.ordinal}::int8`
    : sql.fragment`(select feed_at from ${clock}), (select feed_ordinal from ${clock})`;
  return sql.fragment`${table(bank, 'feed')} where (at, ordinal) > (${cursor})`;
}

const Stored = z.record(
  z.enum(['ats', 'ordinals', 'kinds', 'amounts', 'subjects', 'payees', 'refs', 'details']),
  z.string().nullable(),
);

/** The next rows that are due by an instant: those after the clock's cursor, or after a point beyond it. */
export async function readStagedRows(
  session: Session,
  bank: Bank,
  by: Instant,
  limit: number,
  after?: Point,
): Promise<StagedRow[]> {
  const { fragment } = sql;
  const stored = await session.one(sql.type(Stored)`
    select ${packed(millisecondsOf(fragment`at`))} as ats, ${packed(fragment`ordinal`)} as ordinals,
      ${packed(fragment`kind`)} as kinds, ${packed(fragment`amount`)} as amounts,
      ${packed(fragment`subject`)} as subjects, ${packed(fragment`payee`)} as payees,
      ${packed(fragment`reference`)} as refs, ${packed(fragment`details`)} as details
    from (select * from ${stagedAhead(bank, after)} and at <= ${asTimestamp(by)} order by at, ordinal limit ${limit}) f`);
  const [ats, ordinals, amounts] = [unpack(stored.ats), unpack(stored.ordinals), unpack(stored.amounts)];
  const [subjects, payees] = [unpack(stored.subjects), unpack(stored.payees)];
  const [references, details] = [unpack(stored.refs), unpack(stored.details)];
  return unpack(stored.kinds).map((kind, index): StagedRow => {
    const [at, ordinal, amount] = [Number(ats[index]), Number(ordinals[index]), BigInt(amounts[index] ?? 0)];
    const subject = subjects[index] ?? '';
    if (kind === 'publication') {
      const origin = JSON.parse(details[index] || '{}') as Pick<PublicationRow, 'raisedBy'>;
      return { kind: 'publication', at, ordinal, series: subject, rate: amount, ...origin };
    }
    if (kind === 'opening') return { at, ordinal, ...openingOf(subject, amount, details[index] ?? '') };
    if (kind === 'command') {
      const given = JSON.parse(details[index] ?? '') as Pick<CommandRow, 'input' | 'earlier'>;
      return { kind: 'command', at, ordinal, command: subject, ...given };
    }
    if (kind === 'instance') {
      const instance = JSON.parse(details[index] ?? '') as Pick<InstanceRow, 'workflow' | 'input'>;
      return { kind: 'instance', at, ordinal, account: subject, ...instance };
    }
    const [from, to, reference] = [subject || null, payees[index] || null, references[index] || null];
    return { kind: 'payment', at, ordinal, from, to, amount, reference };
  });
}

export async function readBlockedOpening(
  session: Session,
  bank: Bank,
  name: string,
  today: Day,
): Promise<(OpeningRow & Point) | null> {
  const [next] = await readStagedRows(session, bank, bank.calendar.startOf(today + 1) - 1, 1);
  if (next?.kind !== 'opening' || next.account !== name) return null;
  return (await session.exists(sql.unsafe`select from ${table(bank, 'blocks')} where account = ${name}`))
    ? next
    : null;
}

function openingOf(
  account: string,
  balance: bigint,
  text: string,
): Omit<OpeningRow, 'at'> & { kind: 'opening' } {
  const [product, opened, accrued, linkedAccount, customer, own, topsUp] = JSON.parse(text) as OpeningFields;
  return {
    kind: 'opening',
    account,
    product,
    opened,
    balance,
    accrued: BigInt(accrued),
    linkedAccount,
    name: null,
    customer: customer ?? undefined,
    own,
    topsUp,
  };
}
