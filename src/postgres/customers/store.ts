/** The tables `customers` and `holdings`: what a batch asks of them, and writes to them. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Batch } from '../../core/batch/batch.js';
import type {
  CustomerChange,
  CustomerDetails,
  CustomerStanding,
  Holdings,
} from '../../core/customers/customer.js';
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

/** What is typed in place of each, where that is more than leaving off an accent. */
const PLAIN: Readonly<Record<string, string>> = { ς: 'σ', ı: 'i', ø: 'o', ł: 'l', đ: 'd', ß: 'ss' };

/** Text as a search compares it. It is done here, since a database's collation may know no case beyond ASCII. */
export function folded(text: string): string {
  return text
    .toLowerCase()
    .normalize('NFKD')
    .replaceAll(/[\u0300-\u036f]/g, '')
    .normalize()
    .replaceAll(/ {2,}/g, ' ')
    .replaceAll(/[‘’ʼ]/g, "'")
    .replaceAll(/[ςıøłđß]/g, (letter) => PLAIN[letter] ?? letter);
}

const DETAILS: Columns<CustomerDetails> = {
  customer: ['text', ({ customer }) => customer],
  name: ['text', ({ name }) => name ?? null],
  search: ['text', ({ customer, name }) => folded(name === undefined ? customer : `${customer}\n${name}`)],
};

export async function readStandings(
  session: Session,
  bank: Bank,
  ids: readonly string[],
): Promise<Map<string, CustomerStanding>> {
  const rows = await session.any(sql.type(
    z.object({ id: z.string(), verified: z.boolean(), erased: z.boolean() }),
  )`
    select id, c.* from unnest(${arrayOf('text', ids)}) id,
      lateral (select verified, erased from ${table(bank, 'customers')} where customer = id offset 0) c`);
  return new Map(rows.map(({ id, ...standing }) => [id, standing]));
}

export function readHolders(session: Session, bank: Bank, account: string): Promise<readonly string[]> {
  return session.anyFirst(sql.type(z.object({ customer: z.string() }))`
    select customer from ${table(bank, 'holdings')}
    where account_id = (select id from ${table(bank, 'accounts')} where name = ${account}) and until is null
    order by place`);
}

/** A customer who has never held an account is left out. */
export async function readHoldings(
  session: Session,
  bank: Bank,
  ids: readonly string[],
): Promise<Map<string, Holdings>> {
  const Row = z.object({
    id: z.string(),
    open: z.array(z.string()).nullable(),
    closed: column.day.nullable(),
    left: column.instant.nullable(),
  });
  const rows = await session.any(sql.type(Row)`
    select id, json_agg(name order by name collate "C") filter (where until is null and last_day is null) as open,
      max(last_day) filter (where until is null) as closed, max(until) as "left"
    from unnest(${arrayOf('text', ids)}) id,
      lateral (select account_id, until from ${table(bank, 'holdings')} where customer = id offset 0) h,
      lateral (select name, last_day from ${table(bank, 'accounts')} a where a.id = h.account_id offset 0) a
    group by id`);
  return new Map(
    rows.map(({ id, open, closed, left }) => {
      const days = [closed, left === null ? null : bank.calendar.dayOf(left)].filter((day) => day !== null);
      return [id, { open: open ?? [], lastDay: days.length > 0 ? Math.max(...days) : null }];
    }),
  );
}

/** Those that a scenario's rows give. The first name stands. */
export function introduceCustomers(bank: Bank, customers: readonly CustomerDetails[]): Write | null {
  if (customers.length === 0) return null;
  const firsts = new Map<string, CustomerDetails>();
  for (const each of customers)
    if (firsts.get(each.customer)?.name === undefined) firsts.set(each.customer, each);
  return sql.fragment`
    insert into ${table(bank, 'customers')} as c ${insertRows([...firsts.values()], DETAILS)}
    on conflict (customer) do update set name = excluded.name, search = excluded.search
    where c.name is null and not c.erased and excluded.name is not null`;
}

/** Builds the index for searches after `load`, which is several times faster than keeping it up row by row. */
export async function indexingAfter(session: Session, bank: Bank, load: () => Promise<void>): Promise<void> {
  await session.query(sql.unsafe`drop index ${table(bank, 'customers_by_trigram')}`);
  await load();
  await session.query(sql.unsafe`select ${table(bank, 'index_customers')}()`);
}

/** All that a batch did to customers and holders, but for what `eraseCustomers` does afterwards. */
export function customerWrites(bank: Bank, batch: Batch): (Write | null)[] {
  return [upsertCustomers(bank, [...batch.customers.changed.values()]), ...holdingWrites(bank, batch)];
}

function upsertCustomers(bank: Bank, changes: readonly CustomerChange[]): Write | null {
  if (changes.length === 0) return null;
  return sql.fragment`
    insert into ${table(bank, 'customers')} as c ${insertRows(changes, {
      ...DETAILS,
      metadata: ['json', ({ metadata }) => (metadata ? JSON.stringify(metadata) : null)],
      verified: ['bool', ({ verified }) => verified],
      erased: ['bool', ({ erased }) => erased],
    })}
    on conflict (customer) do update
    set name = coalesce(excluded.name, c.name), metadata = coalesce(excluded.metadata, c.metadata),
      search = case when excluded.name is null then c.search else excluded.search end,
      verified = excluded.verified, erased = excluded.erased`;
}

function holdingWrites(bank: Bank, { changes: { opened, holders: changed }, now }: Batch): (Write | null)[] {
  const holdings = table(bank, 'holdings');
  const rows = [...opened, ...changed].flatMap((each) => {
    const cause = 'isFirst' in each && !each.isFirst ? each.cause : 0;
    return each.holders.map((customer, place) => ({ id: each.account.id, customer, place, cause }));
  });
  if (rows.length === 0) return [];
  const added = selectRows(rows, {
    id: ['int4', ({ id }) => id],
    place: ['int4', ({ place }) => place],
    customer: ['text', ({ customer }) => customer],
    cause: ['int8', ({ cause }) => cause],
  });
  return [
    sql.fragment`
      insert into ${holdings} (account_id, place, customer, since_cause, since)
      select *, case when cause = 0 then '-infinity' else ${asTimestamp(now)} end from (${added}) added`,
    ...changed.map(
      ({ account, cause }) => sql.fragment`
        update ${holdings} set until = ${asTimestamp(now)}, until_cause = ${cause}
        where account_id = ${account.id} and until is null`,
    ),
  ];
}

/** Takes the details of those that the batch has erased out of the bank and all its forks. */
export async function eraseCustomers(session: Session, bank: Bank, { customers }: Batch): Promise<void> {
  for (const { customer, erased } of customers.changed.values())
    if (erased)
      await session.query(sql.unsafe`select ${table(bank, 'erase_customer')}(${customer}, ${bank.id})`);
}
