/** The changes that an endpoint's cursor has passed and that it has not been given: those that failed, and those behind them. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { Refusal } from '../../values/errors.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, column, selectRows } from '../driver/columns.js';
import type { Transaction } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';

export const DELIVERY_STATES = ['queued', 'failed', 'discarded'] as const;

const Undelivered = z.object({
  id: column.number,
  accounts: z.array(z.string()),
  attempts: z.number(),
  isDue: z.boolean(),
});

export type Undelivered = z.infer<typeof Undelivered>;

/** In order. */
export function readUndelivered(bank: Bank, endpoint: string): Promise<readonly Undelivered[]> {
  return bank.database.pool.any(sql.type(Undelivered)`
    select change_id as id, accounts, attempts, state = 'queued' and due_at <= now() as "isDue"
    from ${table(bank, 'deliveries')} where endpoint = ${endpoint} and state <> 'discarded' order by change_id`);
}

/** A change that is still to be delivered once a turn has ended. */
export interface Left extends Omit<Undelivered, 'isDue'> {
  /** Seconds until it may be tried. Null if it has had its last attempt. */
  readonly wait: number | null;
  readonly error: string | null;
}

/** One that a person discarded while it was being tried stays discarded. */
export function storeDeliveries(
  transaction: Transaction,
  bank: Bank,
  endpoint: string,
  delivered: readonly number[],
  left: readonly Left[],
): Promise<void> {
  const deliveries = table(bank, 'deliveries');
  const given = selectRows(left, {
    id: ['int8', ({ id }) => id],
    accounts: ['json', ({ accounts }) => JSON.stringify(accounts)],
    attempts: ['int4', ({ attempts }) => attempts],
    wait: ['int4', ({ wait }) => wait],
    error: ['text', ({ error }) => error],
  });
  // The jitter spreads out changes that failed together.
  return writeTogether(transaction, [
    sql.fragment`
      delete from ${deliveries} where endpoint = ${endpoint} and change_id = any (${arrayOf('int8', delivered)})`,
    sql.fragment`
      insert into ${deliveries} as stored (endpoint, change_id, accounts, state, attempts, due_at, error)
      select ${endpoint}, id, array(select json_array_elements_text(accounts)),
        case when wait is null then 'failed' else 'queued' end, attempts,
        now() + make_interval(secs => coalesce(wait, 0) * (1 + random() / 5)), error
      from (${given}) given
      on conflict (endpoint, change_id) do update
      set state = excluded.state, attempts = excluded.attempts, due_at = excluded.due_at, error = excluded.error
      where stored.state <> 'discarded'`,
  ]);
}

export async function clearDeliveries(transaction: Transaction, bank: Bank, endpoint: string): Promise<void> {
  await transaction.query(sql.unsafe`delete from ${table(bank, 'deliveries')} where endpoint = ${endpoint}`);
}

export interface Handling {
  readonly endpoint: string;
  /** With none: every one that has failed, and for a redelivery, every one that waits for a retry too. */
  readonly change: number | undefined;
  readonly state: 'queued' | 'discarded';
  readonly by: string;
}

/** A person's word on undelivered changes: send them now, under the same ids, or give them up. Returns how many. */
export async function handleDeliveries(
  transaction: Transaction,
  bank: Bank,
  handling: Handling,
): Promise<number> {
  const { endpoint, change, state, by } = handling;
  const { rowCount } = await transaction.query(sql.unsafe`
    update ${table(bank, 'deliveries')}
    set state = ${state}, handled_by = ${by}, due_at = now(),
      attempts = case when ${state === 'queued'} then 0 else attempts end
    where endpoint = ${endpoint} and state <> 'discarded' and ${chosenBy(handling)}`);
  if (rowCount > 0) return rowCount;
  const what = change === undefined ? 'no change that has failed' : `no undelivered change ${change}`;
  throw new Refusal('not_failed', `The endpoint ${endpoint} has ${what}`);
}

function chosenBy({ change, state }: Handling): FragmentSqlToken {
  if (change !== undefined) return sql.fragment`change_id = ${change}`;
  return state === 'queued' ? sql.fragment`attempts > 0` : sql.fragment`state = 'failed'`;
}
