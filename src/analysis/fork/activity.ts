/** The generated rows of a fork: its source's, unless its changes say otherwise. */

import { sql } from 'slonik';
import { z } from 'zod';
import { table, type Bank } from '../../postgres/bank/bank.js';
import type { Instant } from '../../values/calendar/day.js';
import { arrayOf, asDate, asTimestamp, column } from '../../postgres/driver/columns.js';
import type { Transaction } from '../../postgres/driver/pool.js';
import { writeTogether } from '../../postgres/driver/together.js';
import { InvalidInput } from '../../values/errors.js';
import { anyCanPay, canPay, planIn, roleOf, type Payer, type Plan } from '../../scenario/generator/plan.js';
import { MAX_GIVEN_PAYERS, NEEDS_PAYERS } from '../../scenario/generate.js';

/** A wall-clock bank generates nothing once it is loaded, so neither does its fork, unless asked. */
export async function planFor(
  transaction: Transaction,
  source: Bank,
  fork: Bank,
  paymentsPerDay: number | undefined,
): Promise<Plan | undefined> {
  const known = planIn(source.simulation);
  const payments_per_day = paymentsPerDay ?? (source.clock === 'wall' ? 0 : (known?.payments_per_day ?? 0));
  const hasPayers = known && (known.payers.length > 0 || anyCanPay(known.groups));
  if (hasPayers || payments_per_day === 0) return known && { ...known, payments_per_day };
  const payers = await readPayers(transaction, fork);
  if (payers.length === 0) throw new InvalidInput(`generate.payments_per_day: ${NEEDS_PAYERS}`);
  return { prefix: '', start: fork.start, until: fork.start, groups: [], payers, payments_per_day };
}

async function readPayers(transaction: Transaction, fork: Bank): Promise<Payer[]> {
  const accounts = table(fork, 'accounts');
  const versions = await transaction.anyFirst(
    sql.type(z.object({ rules: z.string() }))`select distinct rules from ${accounts}`,
  );
  const paying = versions.filter((rules) => canPay(roleOf(rules)));
  const payers = await transaction.any(sql.type(z.object({ account: z.string(), balance: column.number }))`
    select name as account, coalesce((
      select balance from ${table(fork, 'positions')} where day = ${asDate(fork.start)} and account_id = a.id), 0) as balance
    from ${accounts} a where status = 'open' and rules = any (${arrayOf('text', paying)})
    order by id limit ${MAX_GIVEN_PAYERS}`);
  return [...payers];
}

/** Takes the source's generated rows out of the fork's future, so that its next advance makes its own. */
export function forgetGenerated(transaction: Transaction, fork: Bank, now: Instant): Promise<void> {
  return writeTogether(transaction, [
    sql.fragment`delete from ${table(fork, 'feed')} where generated and at > ${asTimestamp(now)}`,
    sql.fragment`update ${table(fork, 'clock')} set generated_until = today`,
  ]);
}
