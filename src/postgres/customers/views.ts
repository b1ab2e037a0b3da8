/** Customers as users read them, and the search for one. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Values } from '../../values/json.js';
import { table, type Bank } from '../bank/bank.js';
import { pageOf, type Page, type Paging } from '../bank/page.js';
import { arrayOf } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { folded } from './store.js';

export const CustomerView = z
  .object({
    customer: z.string(),
    name: z.string().nullable().describe('Null once erased, or where a scenario gave none'),
    metadata: z.record(z.string(), z.unknown()).nullable(),
    verified: z.boolean().describe('They have passed KYC'),
    erased: z.boolean(),
  })
  .meta({ id: 'Customer' });

export type CustomerView = z.infer<typeof CustomerView>;

const COLUMNS = sql.fragment`customer, name, metadata, verified, erased`;

export function readCustomer(bank: Bank, id: string): Promise<CustomerView | null> {
  return bank.database.pool.maybeOne(sql.type(CustomerView)`
    select ${COLUMNS} from ${table(bank, 'customers')} where customer = ${id}`);
}

export interface CustomerFilter extends Paging<string> {
  /** Any part of a name or an id, in any case. */
  readonly search?: string | undefined;
}

/** A search reads this many customers in order before it turns to the index, which is slow for what is common. */
const READ_IN_ORDER = 20_000;

/** In the order of their ids' bytes. */
export async function listCustomers(bank: Bank, filter: CustomerFilter): Promise<Page<CustomerView>> {
  const { after = '', limit } = filter;
  const part = folded(filter.search?.trim() ?? '');
  const later = sql.fragment`select * from ${table(bank, 'customers')} where customer > ${after}`;
  const among = (session: Session, candidates: FragmentSqlToken): Promise<readonly CustomerView[]> =>
    session.any(sql.type(CustomerView)`
      select ${COLUMNS} from (${candidates}) c where strpos(search, ${part}) > 0 and customer > ${after}
      order by customer limit ${limit + 1}`);
  const rows = await bank.database.pool.transaction(async (transaction) => {
    await transaction.query(sql.unsafe`
      select set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true), set_config('work_mem', '64MB', true)`);
    // A fork has no index, since building it would take longer than all the rest of forking.
    if (bank.inert || part === '') return among(transaction, later);
    const first = await among(transaction, sql.fragment`${later} order by customer limit ${READ_IN_ORDER}`);
    if (first.length > limit) return first;
    return among(
      transaction,
      sql.fragment`select * from ${table(bank, 'customers')}
        where ${table(bank, 'trigrams')}(search) @@ ${trigramQuery(part)}::text::tsquery offset 0`,
    );
  });
  return pageOf(rows, limit, ({ customer }) => customer);
}

/** Matches whatever has `part` in it, and little else. */
function trigramQuery(part: string): string {
  const characters = Array.from(part);
  const quoted = (start: number): string =>
    `'${characters
      .slice(start, start + 3)
      .join('')
      .replaceAll(/['\\]/g, '\\$&')}'`;
  if (characters.length < 3) return `${quoted(0)}:*`;
  return characters
    .slice(2)
    .map((_, start) => quoted(start))
    .join(' & ');
}

/** An array: the ids of the accounts that a customer holds. */
export function heldBy(bank: Bank, customer: string): FragmentSqlToken {
  return sql.fragment`array(select account_id from ${table(bank, 'holdings')} where customer = ${customer} and until is null)`;
}

/** Two columns for the account `a`: its `holders`, and their names as its `name`. */
export function holdersOf(bank: Bank): FragmentSqlToken {
  const held = sql.fragment`from ${table(bank, 'holdings')} h where account_id = a.id and until is null`;
  return sql.fragment`
    to_json(array(select customer ${held} order by place)) as holders,
    (select string_agg((select name from ${table(bank, 'customers')} where customer = h.customer), ' & ' order by place)
      ${held}) as name`;
}

/** Gives back to stored inputs and details the `name` of the `customer`, or the one holder, that each has. */
export async function nameFiller(
  bank: Bank,
  stored: readonly unknown[],
): Promise<<Fields>(fields: Fields) => Fields> {
  const ids = stored.map(customerIn).filter((id) => id !== undefined);
  const rows =
    ids.length === 0
      ? []
      : await bank.database.pool.any(sql.type(CustomerView.pick({ customer: true, name: true }))`
          select customer, name from ${table(bank, 'customers')} where customer = any (${arrayOf('text', ids)})`);
  const names = new Map<unknown, string | null>(rows.map(({ customer, name }) => [customer, name]));
  return (fields) => {
    const name = names.get(customerIn(fields));
    return name === undefined ? fields : { ...fields, name: (fields as Values).name ?? name };
  };
}

function customerIn(fields: unknown): string | undefined {
  const { customer, holders } = (fields ?? {}) as Values;
  const id = Array.isArray(holders) && holders.length === 1 ? (holders[0] as unknown) : customer;
  return typeof id === 'string' ? id : undefined;
}
